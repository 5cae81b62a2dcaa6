# What `cmake --install` and CPack lay out.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/randgrid)

install(TARGETS randgrid randgrid_nag EXPORT randgrid_shared)
install(TARGETS randgrid_static EXPORT randgrid_static)
install(DIRECTORY include/randgrid TYPE INCLUDE)
install(DIRECTORY src/maths DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/randgrid
        FILES_MATCHING PATTERN "*.h" PATTERN __pycache__ EXCLUDE)
if(randgrid_has_fortran)
  install(TARGETS randgrid_fortran EXPORT randgrid_shared)
  install(FILES ${PROJECT_BINARY_DIR}/fortran/randgrid.mod
          DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/randgrid/fortran)
endif()
install(FILES README.md LICENSE NOTICE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/randgrid)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/randgrid)

if(RANDGRID_PROGRAM)
  install(TARGETS randgrid_program)
  install(FILES docs/randgrid.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES src/cli/completion.bash RENAME randgrid
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  install(DIRECTORY jobs DESTINATION ${CMAKE_INSTALL_DATADIR}/randgrid USE_SOURCE_PERMISSIONS
          FILES_MATCHING PATTERN "*.sbatch" PATTERN "hostfile*")
endif()

install(EXPORT randgrid_shared NAMESPACE randgrid:: DESTINATION ${package_folder})
install(EXPORT randgrid_static NAMESPACE randgrid:: DESTINATION ${package_folder})
configure_package_config_file(cmake/randgridConfig.cmake.in randgridConfig.cmake
                              INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(randgridConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/randgridConfig.cmake
              ${PROJECT_BINARY_DIR}/randgridConfigVersion.cmake DESTINATION ${package_folder})

# Paths in randgrid.pc are relative to the file, so that an unpacked package works anywhere.
file(RELATIVE_PATH pc_includes ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(randgrid_has_cuda)
  set(pc_cuda "-L${CUDAToolkit_LIBRARY_DIR} -lcudart_static -ldl -lrt")
endif()
configure_file(cmake/randgrid.pc.in randgrid.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/randgrid.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/\\\\.git/" "^${PROJECT_SOURCE_DIR}/build")
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  include(CPack)
endif()
