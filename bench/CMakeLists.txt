# The programs that bench/run.py times. MKL is a peer here, and never part of the product.
add_executable(bench_peers peers.c)
target_link_libraries(bench_peers PRIVATE randgrid_flags randgrid_static)

find_library(MKL_LIBRARY mkl_rt HINTS ${MKL_ROOT} ENV MKLROOT PATH_SUFFIXES lib lib/intel64)
find_path(MKL_INCLUDE_DIR mkl_vsl.h HINTS ${MKL_ROOT} ENV MKLROOT PATH_SUFFIXES include)
if(MKL_LIBRARY AND MKL_INCLUDE_DIR)
  add_executable(bench_mkl mkl.c)
  target_include_directories(bench_mkl SYSTEM PRIVATE ${MKL_INCLUDE_DIR})
  target_link_libraries(bench_mkl PRIVATE randgrid_flags ${MKL_LIBRARY} m ${CMAKE_DL_LIBS})
endif()

if(randgrid_has_cuda AND TARGET CUDA::curand)
  add_executable(bench_curand curand.c)
  target_link_libraries(bench_curand PRIVATE
    randgrid_flags randgrid_static CUDA::curand CUDA::cudart_static)
  add_executable(bench_in_kernel in_kernel.cu)
  target_link_libraries(bench_in_kernel PRIVATE randgrid_flags randgrid_static)
endif()
