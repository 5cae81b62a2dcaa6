# The randgrid program, which adds MPI, parallel HDF5, OpenMP and xxHash to the library.
set(library_alone "To build only the library: -DRANDGRID_PROGRAM=OFF")

find_package(MPI COMPONENTS C)
if(NOT MPI_C_FOUND)
  message(FATAL_ERROR "MPI was not found. Load an Open MPI module, or install libopenmpi-dev. "
                      ${library_alone})
endif()

set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 1.10 COMPONENTS C)
if(NOT HDF5_FOUND)
  message(FATAL_ERROR "HDF5 1.10 or later was not found. Load a parallel HDF5 module, set "
                      "HDF5_ROOT, or install libhdf5-openmpi-dev. " ${library_alone})
elseif(NOT HDF5_IS_PARALLEL)
  message(FATAL_ERROR "The HDF5 in ${HDF5_INCLUDE_DIRS} is serial, and randgrid needs one built "
                      "with MPI. Load a parallel HDF5 module, set HDF5_ROOT, or install "
                      "libhdf5-openmpi-dev; then configure a new build folder. " ${library_alone})
endif()

find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)

find_path(XXHASH_INCLUDE_DIR xxhash.h)
find_library(XXHASH_LIBRARY xxhash)
if(NOT XXHASH_INCLUDE_DIR OR NOT XXHASH_LIBRARY)
  message(FATAL_ERROR "xxHash 0.8 or later was not found. Load its module, add its prefix to "
                      "CMAKE_PREFIX_PATH, or install libxxhash-dev. " ${library_alone})
endif()
include(CheckSymbolExists)
set(CMAKE_REQUIRED_INCLUDES ${XXHASH_INCLUDE_DIR})
set(CMAKE_REQUIRED_LIBRARIES ${XXHASH_LIBRARY})
check_symbol_exists(XXH3_64bits_dispatch xxh_x86dispatch.h RANDGRID_XXHASH_DISPATCH)
unset(CMAKE_REQUIRED_INCLUDES)
unset(CMAKE_REQUIRED_LIBRARIES)

# All of the program but its main function and the library.
add_library(randgrid_commands STATIC
  src/base/run_list.c src/core/tile_stream.c src/base/units.c src/cpu/engine.c
  mpi/binding.c mpi/launcher.c mpi/stop_signal.c mpi/team.c
  io/attributes_read.c io/attributes_write.c io/file/checkpoint.c io/checksum.c io/collective.c
  io/file/plain.c io/hdf5_calls.c io/file/header.c io/file/lock.c io/file/metadata.c io/file/mpi_file.c io/file/output.c
  io/file/remaining.c io/file/space.c io/file/store.c
  src/job/repeats.c src/job/survey.c src/stats/theory.c src/job/verdict.c
  src/cli/audit.c src/cli/backend.c src/cli/commands.c src/cli/cpu_checksums.c
  src/cli/describe.c src/cli/devices.c
  src/cli/digest.c src/cli/dry_run.c src/cli/generate.c src/cli/help.c src/cli/info.c
  src/cli/json.c src/recipe/known_answers.c src/cli/options.c src/cli/parse.c src/cli/print.c
  src/cli/progress.c src/cli/recipe_options.c src/cli/roster.c src/cli/selftest.c src/cli/stats.c
  src/cli/verify.c src/cli/write_tiles.c)
target_include_directories(randgrid_commands SYSTEM PUBLIC
  ${HDF5_INCLUDE_DIRS} ${XXHASH_INCLUDE_DIR})
target_compile_definitions(randgrid_commands PRIVATE
  $<$<BOOL:${RANDGRID_XXHASH_DISPATCH}>:RG_XXHASH_DISPATCH>)
target_link_libraries(randgrid_commands PUBLIC randgrid_flags
  ${HDF5_C_LIBRARIES} MPI::MPI_C OpenMP::OpenMP_C Threads::Threads ${XXHASH_LIBRARY} m)
if(randgrid_has_cuda)
  target_sources(randgrid_commands PRIVATE cuda/engine.c cuda/twister_workers.c)
  target_include_directories(randgrid_commands SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endif()

add_executable(randgrid_program src/cli/main.c)
target_link_libraries(randgrid_program PRIVATE randgrid_commands randgrid_static)
# The installed program finds a module's MPI and HDF5 where the built one did.
set_target_properties(randgrid_program PROPERTIES
  OUTPUT_NAME randgrid LINKER_LANGUAGE C INSTALL_RPATH_USE_LINK_PATH ON)
