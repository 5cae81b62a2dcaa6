cmake_minimum_required(VERSION 3.21)

file(STRINGS include/randgrid/randgrid.h version_line REGEX "^#define RANDGRID_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(randgrid VERSION ${version} LANGUAGES C
        DESCRIPTION "Large, reproducible random datasets for HPC Monte Carlo")

option(RANDGRID_PROGRAM "Build the randgrid program, which needs MPI, parallel HDF5 and xxHash" ON)
set(RANDGRID_CUDA AUTO CACHE STRING "Build the GPU back end: ON, OFF, or AUTO if nvcc is found")
set(RANDGRID_FORTRAN AUTO CACHE STRING "Build the Fortran module: ON, OFF, or AUTO")
option(RANDGRID_TESTS "Build the tests and examples" OFF)
option(RANDGRID_BENCH "Build the benchmarks" OFF)
option(RANDGRID_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/Languages.cmake)
include(cmake/Flags.cmake)
include(cmake/Library.cmake)
if(RANDGRID_PROGRAM)
  include(cmake/Program.cmake)
endif()
include(cmake/Install.cmake)

if(RANDGRID_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(RANDGRID_BENCH)
  add_subdirectory(bench)
endif()
