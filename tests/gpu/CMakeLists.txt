# Every GPU test is built twice: by nvcc for a real GPU, and by the C++ compiler for the stand-in.

# Adds unchanged .cu files to a target as C++.
function(standin_sources target)
  foreach(source IN LISTS ARGN)
    get_filename_component(name ${source} NAME_WE)
    set(wrapper ${CMAKE_CURRENT_BINARY_DIR}/${name}_on_standin.cpp)
    file(CONFIGURE OUTPUT ${wrapper}
         CONTENT "#include \"gpu/standin/language.h\"\n#include \"${source}\"\n")
    target_sources(${target} PRIVATE ${wrapper})
  endforeach()
  target_compile_options(${target} PRIVATE -Wno-unknown-pragmas)
endfunction()

add_library(randgrid_standin STATIC ${randgrid_host_objects}
  standin/devices.cpp standin/memory.cpp standin/streams.cpp standin/threads.cpp)
standin_sources(randgrid_standin ${randgrid_kernel_sources})
target_link_libraries(randgrid_standin PUBLIC randgrid_flags m)
target_compile_definitions(randgrid_standin INTERFACE RG_ON_STANDIN)
target_include_directories(randgrid_standin SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_include_directories(randgrid_standin PUBLIC
  ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/include/randgrid/nag)

add_executable(standin_program)
target_link_libraries(standin_program PRIVATE randgrid_cli randgrid_jobs randgrid_standin)
set_target_properties(standin_program PROPERTIES
  OUTPUT_NAME randgrid RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/standin)

add_executable(standin_guest ../library/guest.c ${PROJECT_SOURCE_DIR}/src/hdf5_api/hdf5.c)
target_link_libraries(standin_guest PRIVATE randgrid_jobs randgrid_standin)

add_executable(standin_fill test_fill.c)
target_link_libraries(standin_fill PRIVATE test_support randgrid_jobs randgrid_standin)
add_executable(gpu_fill test_fill.c)
target_link_libraries(gpu_fill PRIVATE
  test_support randgrid_jobs randgrid_static CUDA::cudart_static)

add_executable(gpu_graphs test_graphs.c)
target_link_libraries(gpu_graphs PRIVATE test_support randgrid_static CUDA::cudart_static)
randgrid_test(gpu_graphs gpu_graphs)
set_tests_properties(gpu_graphs PROPERTIES LABELS gpu)

add_executable(gpu_programs test_programs.c per_thread.c)
target_link_libraries(gpu_programs PRIVATE test_support randgrid_static CUDA::cudart_static)
randgrid_test(gpu_programs gpu_programs)
set_tests_properties(gpu_programs PROPERTIES LABELS gpu)
# Only under the late schedule does a stream stay busy.
add_executable(standin_programs test_programs.c per_thread.c)
target_link_libraries(standin_programs PRIVATE test_support randgrid_standin)
randgrid_test(standin_programs standin_programs)
set_tests_properties(standin_programs PROPERTIES LABELS standin ENVIRONMENT STANDIN_DEVICES=2)

add_executable(standin_headers)
standin_sources(standin_headers ${CMAKE_CURRENT_SOURCE_DIR}/test_headers.cu)
target_link_libraries(standin_headers PRIVATE test_support randgrid_standin)
add_executable(gpu_headers test_headers.cu)
target_include_directories(gpu_headers PRIVATE ${PROJECT_SOURCE_DIR}/include/randgrid/nag)
target_link_libraries(gpu_headers PRIVATE test_support randgrid_static)
target_compile_options(gpu_headers PRIVATE -fmad=true -ftz=true -prec-div=false -prec-sqrt=false)

add_executable(standin_draws)
standin_sources(standin_draws ${CMAKE_CURRENT_SOURCE_DIR}/test_draws.cu)
target_link_libraries(standin_draws PRIVATE test_support randgrid_standin)
randgrid_test(standin_draws standin_draws)
set_tests_properties(standin_draws PROPERTIES LABELS standin)
foreach(name gpu_draws gpu_draws_fast_math)
  add_executable(${name} test_draws.cu)
  target_link_libraries(${name} PRIVATE test_support randgrid_static)
  randgrid_test(${name} ${name})
  set_tests_properties(${name} PROPERTIES LABELS gpu)
endforeach()
target_compile_options(gpu_draws_fast_math PRIVATE --use_fast_math)

foreach(example own_kernel nag_exponential)
  add_executable(standin_${example})
  standin_sources(standin_${example} ${PROJECT_SOURCE_DIR}/examples/${example}.cu)
  target_link_libraries(standin_${example} PRIVATE randgrid_standin)
  add_executable(gpu_${example} ${PROJECT_SOURCE_DIR}/examples/${example}.cu)
  target_link_libraries(gpu_${example} PRIVATE randgrid_nag)
endforeach()

foreach(suite fill headers)
  randgrid_test(gpu_${suite} gpu_${suite})
  set_tests_properties(gpu_${suite} PROPERTIES LABELS gpu)
  foreach(schedule late eager kernels-first)
    randgrid_test(standin_${suite}_${schedule} standin_${suite})
    set_tests_properties(standin_${suite}_${schedule} PROPERTIES
      LABELS standin ENVIRONMENT STANDIN_SCHEDULE=${schedule})
  endforeach()
endforeach()
set_property(TEST standin_fill_eager standin_fill_kernels-first APPEND PROPERTY LABELS slow)

# A GPU with little shared memory takes other kernels for long fills.
randgrid_test(standin_fill_small_gpu standin_fill "long_fills_*")
set_tests_properties(standin_fill_small_gpu PROPERTIES
  LABELS standin ENVIRONMENT STANDIN_SHARED_KIB=64)
