# The randgrid program and librandgrid_hdf5, which add MPI, parallel HDF5 and xxHash to the library.
include(${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Rpath.cmake)

# The jobs, with the modules that only they need.
file(GLOB job_sources CONFIGURE_DEPENDS mpi/*.c io/*.c io/file/*.c src/job/*.c
  src/stats/*.c)
add_library(randgrid_jobs STATIC ${job_sources})
target_include_directories(randgrid_jobs SYSTEM PUBLIC ${HDF5_INCLUDE_DIRS} ${XXHASH_INCLUDE_DIR})
target_compile_definitions(randgrid_jobs PRIVATE
  $<$<BOOL:${RANDGRID_XXHASH_DISPATCH}>:RG_XXHASH_DISPATCH>)
target_link_libraries(randgrid_jobs PUBLIC randgrid_flags
  ${HDF5_C_LIBRARIES} MPI::MPI_C ${XXHASH_LIBRARY} m pthread)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
add_library(randgrid_cli OBJECT ${cli_sources})
target_link_libraries(randgrid_cli PUBLIC randgrid_jobs)

add_executable(randgrid_program)
target_link_libraries(randgrid_program PRIVATE randgrid_cli randgrid_jobs randgrid_static)
set_target_properties(randgrid_program PROPERTIES OUTPUT_NAME randgrid LINKER_LANGUAGE C)
randgrid_set_rpath(randgrid_program)

# librandgrid exports none of its parts, so this has its own copy of them. The shared one comes first,
# for the messages to reach the caller's randgrid_last_error().
add_library(randgrid_hdf5 SHARED src/hdf5_api/hdf5.c)
add_library(randgrid::hdf5 ALIAS randgrid_hdf5)
target_link_libraries(randgrid_hdf5 PUBLIC randgrid PRIVATE randgrid_jobs randgrid_static)
target_link_libraries(randgrid_hdf5 INTERFACE
  "$<BUILD_INTERFACE:MPI::MPI_C>" "$<BUILD_INTERFACE:${HDF5_C_LIBRARIES}>")
target_include_directories(randgrid_hdf5 SYSTEM INTERFACE "$<BUILD_INTERFACE:${HDF5_INCLUDE_DIRS}>")
target_link_options(randgrid_hdf5 PRIVATE
  LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map LINKER:--no-undefined)
set_target_properties(randgrid_hdf5 PROPERTIES
  EXPORT_NAME hdf5 LINKER_LANGUAGE C VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
randgrid_set_rpath(randgrid_hdf5 $ORIGIN)

if(randgrid_has_fortran)
  find_package(MPI COMPONENTS Fortran)
endif()
if(randgrid_has_fortran AND MPI_Fortran_HAVE_F08_MODULE)
  add_library(randgrid_hdf5_fortran STATIC include/randgrid/randgrid_hdf5.f90)
  add_library(randgrid::hdf5_fortran ALIAS randgrid_hdf5_fortran)
  set_target_properties(randgrid_hdf5_fortran PROPERTIES
    EXPORT_NAME hdf5_fortran Fortran_MODULE_DIRECTORY ${PROJECT_BINARY_DIR}/fortran)
  target_link_libraries(randgrid_hdf5_fortran
    PUBLIC randgrid_fortran randgrid_hdf5 "$<BUILD_INTERFACE:MPI::MPI_Fortran>")
elseif(randgrid_has_fortran)
  message(STATUS "randgrid: no Fortran module for librandgrid_hdf5 (MPI has no mpi_f08)")
endif()
