# The Python package. Its library is loaded by ctypes, so that it needs none of Python's headers.
add_library(randgrid_python MODULE python/system.c io/file/plain.c
  ${randgrid_host_objects} ${randgrid_kernel_objects})
target_link_options(randgrid_python PRIVATE
  LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map LINKER:--no-undefined)
target_link_libraries(randgrid_python PRIVATE randgrid_flags ${randgrid_links})
set(package ${PROJECT_BINARY_DIR}/python/randgrid)
set_target_properties(randgrid_python PROPERTIES LINKER_LANGUAGE C LIBRARY_OUTPUT_DIRECTORY ${package})

if(SKBUILD)
  install(TARGETS randgrid_python DESTINATION randgrid)
else()
  # So that the build folder's python/ can be imported from.
  file(MAKE_DIRECTORY ${package})
  file(GLOB modules CONFIGURE_DEPENDS python/randgrid/*.py)
  foreach(module IN LISTS modules)
    get_filename_component(name ${module} NAME)
    file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
  endforeach()
endif()
