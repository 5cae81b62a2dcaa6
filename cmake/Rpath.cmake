# Lets the installed program and libraries run with no module loaded and no LD_LIBRARY_PATH.
#
# INSTALL_RPATH_USE_LINK_PATH is not enough. It leaves out the folders in LIBRARY_PATH, which modules
# set, and knows nothing of what MPI and HDF5 themselves load. So the loader is asked, while the
# modules are there. The answers are cached, since CMake may run again after they are gone.

# The arguments after the library change the environment, as in `cmake -E env`.
function(randgrid_loaded_by result library)
  execute_process(COMMAND ${CMAKE_COMMAND} -E env ${ARGN} ldd ${library}
                  OUTPUT_VARIABLE listing ERROR_QUIET)
  string(REGEX MATCHALL "=> /[^\n]*" needs "${listing}")
  list(TRANSFORM needs REPLACE "^=> (.*) \\(0x.*" "\\1")
  set(${result} "${needs}" PARENT_SCOPE)
endfunction()

function(randgrid_ask_the_loader)
  # The loader knows the system's folders, and CUDA's stubs must never stand in for the driver.
  set(left_out "^(/usr)?/lib(64|/${CMAKE_LIBRARY_ARCHITECTURE})?$|/stubs$")
  set(folders "")
  set(hidden "")
  foreach(library IN LISTS ARGN)
    if(TARGET ${library})
      get_target_property(kind ${library} TYPE)
      if(NOT kind STREQUAL "INTERFACE_LIBRARY")
        get_target_property(library ${library} LOCATION)
      endif()
    endif()
    if(NOT IS_ABSOLUTE "${library}" OR NOT library MATCHES "\\.so[.0-9]*$")
      continue()
    endif()
    file(REAL_PATH ${library} library) # the name that is linked may be in a folder of links
    randgrid_loaded_by(needs ${library})
    randgrid_loaded_by(found_unaided ${library} --unset=LD_LIBRARY_PATH)
    foreach(loaded IN LISTS library needs)
      cmake_path(GET loaded PARENT_PATH folder)
      file(REAL_PATH ${folder} folder)
      if(NOT folder MATCHES "${left_out}")
        list(APPEND folders ${folder})
        if(loaded IN_LIST needs AND NOT loaded IN_LIST found_unaided)
          list(APPEND hidden ${loaded})
        endif()
      endif()
    endforeach()
  endforeach()
  list(REMOVE_DUPLICATES folders)
  list(REMOVE_DUPLICATES hidden)
  set(RANDGRID_RPATH "${folders}" CACHE STRING "Where MPI, HDF5, xxHash and their own needs are")
  set(randgrid_hidden_needs "${hidden}" CACHE INTERNAL "Those that only LD_LIBRARY_PATH finds")
endfunction()

if(NOT DEFINED RANDGRID_RPATH)
  randgrid_ask_the_loader(${HDF5_C_LIBRARIES} ${MPI_C_LIBRARIES} ${XXHASH_LIBRARY})
endif()

# The arguments after the target are further folders for its installed copy.
function(randgrid_set_rpath target)
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH ${ARGN} ${RANDGRID_RPATH})
  set_property(TARGET ${target} APPEND PROPERTY BUILD_RPATH ${RANDGRID_RPATH})
  if(RANDGRID_RPATH)
    # Unlike a RUNPATH, an RPATH also serves the libraries and plugins that the target loads.
    target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
  endif()
  if(RANDGRID_RPATH AND randgrid_hidden_needs)
    # But not one with a RUNPATH of its own, as MPI's often has. So the target loads its needs for it.
    list(JOIN randgrid_hidden_needs "," needs)
    target_link_libraries(${target} PRIVATE "-Wl,--push-state,--no-as-needed,${needs},--pop-state")
  endif()
endfunction()
