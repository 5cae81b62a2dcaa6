enable_language(CXX)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)
find_library(MPFR_LIBRARY mpfr REQUIRED)
find_library(MD_LIBRARY md REQUIRED)
if(NOT RANDGRID_PROGRAM)
  message(FATAL_ERROR "RANDGRID_TESTS needs RANDGRID_PROGRAM")
endif()

add_library(test_support STATIC support/boxes.c support/cases.c support/reference.c support/truth.c)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC randgrid_flags ${CMOCKA_LIBRARY} m)

# A program that exits with 77 has said why it is skipped.
function(randgrid_test name)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

function(library_test name source)
  add_executable(${name} library/${source})
  target_link_libraries(${name} PRIVATE test_support ${ARGN})
  randgrid_test(${name} ${name})
  set_tests_properties(${name} PROPERTIES LABELS library)
endfunction()

library_test(test_accuracy test_accuracy.c randgrid_static ${MPFR_LIBRARY})
library_test(test_api test_api.c randgrid)
library_test(test_bindings test_bindings.c randgrid)
library_test(test_boxes test_boxes.c randgrid_static)
library_test(test_draws test_draws.c randgrid_static)
library_test(test_jumps test_jumps.c randgrid_static)
library_test(test_known_draws test_known_draws.c randgrid_static ${MD_LIBRARY})
library_test(test_laws test_laws.c randgrid_static ${MPFR_LIBRARY})
target_sources(test_laws PRIVATE support/tails.c)
library_test(test_lists test_lists.c randgrid_jobs randgrid_static)
library_test(test_paths test_paths.c randgrid_static)
library_test(test_properties test_properties.c randgrid_static)
library_test(test_quantiles test_quantiles.c randgrid_static ${MPFR_LIBRARY})
target_sources(test_quantiles PRIVATE support/tails.c)
library_test(test_round_size test_round_size.c randgrid_jobs randgrid_static)
library_test(test_stack test_stack.c randgrid_static)
library_test(test_streams test_streams.c randgrid_static)
library_test(test_threads test_threads.c randgrid_static)
library_test(test_std_mt19937 test_std_mt19937.cpp randgrid)
library_test(pinned_bits pinned_bits.c randgrid_jobs randgrid_static)

add_executable(jobs_as_library library/jobs_as_library.c)
target_link_libraries(jobs_as_library PRIVATE randgrid_jobs randgrid_static)

add_executable(guest library/guest.c)
target_link_libraries(guest PRIVATE randgrid_flags randgrid_hdf5)

add_executable(draw_digest library/draw_digest.c)
target_link_libraries(draw_digest PRIVATE test_support)

add_executable(all_draws library/all_draws.c)
target_link_libraries(all_draws PRIVATE test_support randgrid_static)

if(randgrid_has_cuda)
  if(TARGET CUDA::curand)
    library_test(test_curand test_curand.c randgrid CUDA::curand)
  else()
    randgrid_test(test_curand sh -c "echo 'skipped: the toolkit has no cuRAND' && exit 77")
  endif()
  add_subdirectory(gpu)
else()
  randgrid_test(cuda sh -c "echo 'skipped: built without the CUDA Toolkit' && exit 77")
endif()

add_library(faults MODULE support/faults.c)
target_link_libraries(faults PRIVATE randgrid_flags ${CMAKE_DL_LIBS})

# The program and the installed product are tested from Python, a CTest for each file.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
if(randgrid_has_cuda)
  string(REPLACE ";" "," architectures "${CMAKE_CUDA_ARCHITECTURES}")
  set(cuda_settings RANDGRID_NVCC=${CMAKE_CUDA_COMPILER} RANDGRID_ARCHITECTURES=${architectures}
      RANDGRID_REGISTER_GATE=${randgrid_register_gate})
endif()
foreach(folder cli product python)
  file(GLOB scripts CONFIGURE_DEPENDS ${folder}/test_*.py)
  foreach(script IN LISTS scripts)
    get_filename_component(name ${script} NAME_WE)
    string(REPLACE test_ ${folder}_ name ${name})
    randgrid_test(${name} ${Python3_EXECUTABLE} -m pytest ${script})
    set_tests_properties(${name} PROPERTIES
      LABELS ${folder} ENVIRONMENT "RANDGRID_BUILD=${PROJECT_BINARY_DIR};${cuda_settings}")
  endforeach()
endforeach()
# `tests/run.sh --quick` leaves these out. They build the project again, start a cluster, or repeat
# one job under many faults.
set_property(TEST cli_disk_faults cli_embedded cli_io_errors cli_standin_gpu product_cluster
                  product_compilers product_draw_header product_install product_site product_slurm
                  python_pip
             APPEND PROPERTY LABELS slow)
set_tests_properties(cli_real_gpu python_gpu_arrays PROPERTIES LABELS gpu)
# The longest start first, so that no core is idle at the end.
set_tests_properties(product_cluster product_compilers product_install product_site product_slurm
                     PROPERTIES COST 100)
