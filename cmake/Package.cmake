# What `cpack` makes: an archive, or with -G DEB a Debian package.
set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_IGNORE_FILES "/\\\\.git/" "^${PROJECT_SOURCE_DIR}/build")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_PACKAGE_CONTACT "The randgrid authors" CACHE STRING "The packages' maintainer")
set(CPACK_PACKAGE_VENDOR "The randgrid authors")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Each MPI rank generates its share of a dataset on a GPU or a CPU, and all
write it into one HDF5 file. A value depends only on the recipe. Libraries
give the same values to C, C++, CUDA and Fortran programs.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")

# dpkg-shlibdeps finds the libraries, but not the launcher, which Open MPI needs even for one rank.
if(RANDGRID_PROGRAM)
  randgrid_macro_value(open_mpi OMPI_MAJOR_VERSION mpi.h "${MPI_C_INCLUDE_DIRS}")
  if(open_mpi)
    set(CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin)
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS libhdf5-openmpi-dev)
  else()
    set(CPACK_DEBIAN_PACKAGE_DEPENDS mpich)
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS libhdf5-mpich-dev)
  endif()
endif()
include(CPack)
