# The randgrid program, which adds MPI, parallel HDF5 and xxHash to the library.
include(${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)

# The jobs, with the rooms that only they need.
file(GLOB job_sources CONFIGURE_DEPENDS mpi/*.c io/*.c io/file/*.c src/job/*.c)
add_library(randgrid_jobs STATIC ${job_sources})
target_include_directories(randgrid_jobs SYSTEM PUBLIC ${HDF5_INCLUDE_DIRS} ${XXHASH_INCLUDE_DIR})
target_compile_definitions(randgrid_jobs PRIVATE
  $<$<BOOL:${RANDGRID_XXHASH_DISPATCH}>:RG_XXHASH_DISPATCH>)
target_link_libraries(randgrid_jobs PUBLIC randgrid_flags randgrid_text
  ${HDF5_C_LIBRARIES} MPI::MPI_C ${XXHASH_LIBRARY} m pthread)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
add_library(randgrid_cli OBJECT ${cli_sources})
target_link_libraries(randgrid_cli PUBLIC randgrid_jobs)

add_executable(randgrid_program)
target_link_libraries(randgrid_program PRIVATE randgrid_cli randgrid_jobs randgrid_static)
# The installed program finds a module's MPI and HDF5 where the built one did.
set_target_properties(randgrid_program PROPERTIES
  OUTPUT_NAME randgrid LINKER_LANGUAGE C INSTALL_RPATH_USE_LINK_PATH ON)
