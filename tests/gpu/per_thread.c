// A part of test_programs.c that is built as nvcc's --default-stream per-thread would build it.
#define CUDA_API_PER_THREAD_DEFAULT_STREAM 1
#include <randgrid/randgrid.h>

randgrid_status fill_in_default_stream(const randgrid_prepared *prepared, uint64_t count,
                                       void *values) {
    return randgrid_prepared_fill(prepared, 0, count, values, NULL);
}
