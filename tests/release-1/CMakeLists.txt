# Programs as users built them with release 1, whose headers are kept unchanged in include/, run
# against the present library. tests/product/test_release_1.py checks what they print.
function(release_1_program name library)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} BEFORE PRIVATE include)
  target_link_libraries(${name} PRIVATE ${library})
endfunction()

release_1_program(release_1_c randgrid program.c)
if(randgrid_has_fortran)
  release_1_program(release_1_fortran randgrid include/randgrid/randgrid.f90 program.f90)
endif()
if(randgrid_has_cuda)
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.1) # 12.0 rejects those headers
    release_1_program(gpu_release_1 randgrid kernel.cu)
  endif()
  release_1_program(standin_release_1 randgrid_standin)
  standin_sources(standin_release_1 ${CMAKE_CURRENT_SOURCE_DIR}/kernel.cu)
endif()
