# Finds MPI, parallel HDF5 and xxHash. Their headers say what they are; their packages may not.
set(library_alone "To build only the library: -DRANDGRID_PROGRAM=OFF")

# Sets `result` to the value of a macro in the first of `folders` that has `header`, or to "".
function(randgrid_macro_value result macro header folders)
  set(${result} "" PARENT_SCOPE)
  foreach(folder IN LISTS folders)
    if(EXISTS ${folder}/${header})
      file(STRINGS ${folder}/${header} line REGEX "^#[ ]*define[ \t]+${macro}[ \t]" LIMIT_COUNT 1)
      string(REGEX REPLACE ".*${macro}[ \t]+([0-9]+).*" "\\1" value "${line}")
      set(${result} "${value}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
endfunction()

find_package(MPI COMPONENTS C)
if(NOT MPI_C_FOUND)
  message(FATAL_ERROR "MPI was not found. Load an MPI module, or install libopenmpi-dev. "
                      ${library_alone})
endif()

# To CMake, HDF5_DIR is the folder of HDF5's package file. Modules set it to the prefix.
foreach(place IN ITEMS "${HDF5_DIR}" "$ENV{HDF5_DIR}")
  if(place AND EXISTS ${place}/include/hdf5.h AND NOT HDF5_ROOT AND NOT DEFINED ENV{HDF5_ROOT})
    set(HDF5_ROOT ${place} CACHE PATH "The prefix of a parallel HDF5")
  endif()
endforeach()
if(HDF5_DIR AND NOT EXISTS ${HDF5_DIR}/include/hdf5.h AND NOT EXISTS ${HDF5_DIR}/hdf5-config.cmake
   AND NOT EXISTS ${HDF5_DIR}/HDF5Config.cmake)
  message(FATAL_ERROR "HDF5_DIR is ${HDF5_DIR}, which has neither hdf5-config.cmake nor "
                      "include/hdf5.h")
endif()

# No version is asked for, since HDF5's package accepts only its own major and minor numbers.
set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 COMPONENTS C)
if(NOT HDF5_FOUND OR HDF5_VERSION VERSION_LESS 1.10)
  message(FATAL_ERROR "HDF5 1.10 or later was not found. Load a parallel HDF5 module, set "
                      "HDF5_ROOT, or install libhdf5-openmpi-dev. " ${library_alone})
endif()
randgrid_macro_value(has_mpi H5_HAVE_PARALLEL H5pubconf.h "${HDF5_INCLUDE_DIRS}")
if(NOT has_mpi AND NOT HDF5_IS_PARALLEL) # Fedora's H5pubconf.h only includes another header
  message(FATAL_ERROR "The HDF5 in ${HDF5_INCLUDE_DIRS} is serial, and randgrid needs one built "
                      "with MPI. Load a parallel HDF5 module, set HDF5_ROOT, or install "
                      "libhdf5-openmpi-dev; then configure a new build folder. " ${library_alone})
endif()

find_path(XXHASH_INCLUDE_DIR xxhash.h)
find_library(XXHASH_LIBRARY xxhash)
if(NOT XXHASH_INCLUDE_DIR OR NOT XXHASH_LIBRARY)
  message(FATAL_ERROR "xxHash 0.8 or later was not found. Load its module, add its prefix to "
                      "CMAKE_PREFIX_PATH, or install libxxhash-dev. " ${library_alone})
endif()
randgrid_macro_value(major XXH_VERSION_MAJOR xxhash.h ${XXHASH_INCLUDE_DIR})
randgrid_macro_value(minor XXH_VERSION_MINOR xxhash.h ${XXHASH_INCLUDE_DIR})
if("${major}.${minor}" VERSION_LESS 0.8)
  message(FATAL_ERROR "The xxHash in ${XXHASH_INCLUDE_DIR} is ${major}.${minor}, which gives other "
                      "checksums: randgrid needs 0.8 or later. " ${library_alone})
endif()
include(CheckSymbolExists)
set(CMAKE_REQUIRED_INCLUDES ${XXHASH_INCLUDE_DIR})
set(CMAKE_REQUIRED_LIBRARIES ${XXHASH_LIBRARY})
check_symbol_exists(XXH3_64bits_dispatch xxh_x86dispatch.h RANDGRID_XXHASH_DISPATCH)
unset(CMAKE_REQUIRED_INCLUDES)
unset(CMAKE_REQUIRED_LIBRARIES)
