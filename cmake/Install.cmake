# What `cmake --install` lays out.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/randgrid)

install(TARGETS randgrid randgrid_draw randgrid_nag EXPORT randgrid_shared)
install(TARGETS randgrid_static EXPORT randgrid_static)
install(DIRECTORY include/randgrid TYPE INCLUDE)
install(DIRECTORY src/maths DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/randgrid
        FILES_MATCHING PATTERN "*.h" PATTERN __pycache__ EXCLUDE)
if(randgrid_has_fortran)
  install(TARGETS randgrid_fortran EXPORT randgrid_shared)
  install(FILES ${PROJECT_BINARY_DIR}/fortran/randgrid.mod
          DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/randgrid/fortran)
endif()
install(FILES README.md CHANGELOG.md CITATION.cff LICENSE NOTICE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/randgrid)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/randgrid PATTERN randgrid.1 EXCLUDE)
install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/randgrid USE_SOURCE_PERMISSIONS
        PATTERN __pycache__ EXCLUDE)

if(RANDGRID_PROGRAM)
  install(TARGETS randgrid_program)
  install(TARGETS randgrid_hdf5 EXPORT randgrid_shared)
  install(FILES docs/randgrid.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES src/cli/completion.bash RENAME randgrid
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  install(DIRECTORY jobs DESTINATION ${CMAKE_INSTALL_DATADIR}/randgrid USE_SOURCE_PERMISSIONS
          FILES_MATCHING PATTERN "*.sbatch" PATTERN "hostfile*")
endif()

if(TARGET randgrid_hdf5_fortran)
  install(TARGETS randgrid_hdf5_fortran EXPORT randgrid_shared)
  install(FILES ${PROJECT_BINARY_DIR}/fortran/randgrid_hdf5.mod
          DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/randgrid/fortran)
endif()

install(EXPORT randgrid_shared NAMESPACE randgrid:: DESTINATION ${package_folder})
install(EXPORT randgrid_static NAMESPACE randgrid:: DESTINATION ${package_folder})
configure_package_config_file(cmake/randgridConfig.cmake.in randgridConfig.cmake
                              INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(randgridConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/randgridConfig.cmake
              ${PROJECT_BINARY_DIR}/randgridConfigVersion.cmake DESTINATION ${package_folder})

# Paths in a .pc file are relative to it, so that an unpacked package works anywhere. The flags of MPI
# and HDF5 are the user's to give, as h5pcc does.
file(RELATIVE_PATH pc_includes ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
function(randgrid_pkg_config pc_library)
  cmake_parse_arguments(PARSE_ARGV 1 pc "" "REQUIRES;CFLAGS;LIBS;PRIVATE" "")
  string(REPLACE _ - pc_name ${pc_library})
  if(TARGET ${pc_library})
    configure_file(cmake/randgrid.pc.in ${pc_name}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${pc_name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
  endif()
endfunction()
if(randgrid_has_cuda)
  set(pc_cuda "-L${CUDAToolkit_LIBRARY_DIR} -lcudart_static -ldl -lrt")
endif()
# nvcc knows -Xlinker but not -Wl. The other packages get the path through this one.
randgrid_pkg_config(randgrid CFLAGS [[-I${includedir}]] LIBS [[-Xlinker -rpath=${libdir}]]
                    PRIVATE "${pc_cuda} -lm -lpthread")
randgrid_pkg_config(randgrid_hdf5 REQUIRES randgrid)
randgrid_pkg_config(randgrid_fortran REQUIRES randgrid CFLAGS [[-I${includedir}/randgrid/fortran]])
randgrid_pkg_config(randgrid_hdf5_fortran REQUIRES "randgrid-fortran randgrid-hdf5")
