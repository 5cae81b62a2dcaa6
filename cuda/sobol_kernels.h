// The Sobol kernel and its arguments.
//
// The threads cover a span of whole blocks in storage order, and all move on by that span at each
// step. So a thread keeps its dimensions, and its point moves by a fixed number of paths.
#pragma once

#include <cuda_runtime_api.h>

#include "maths/sobol.h"
#include "maths/table.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { RG_SOBOL_THREADS = 512, RG_SOBOL_VECTOR_BYTES = 16 };

typedef struct {
    rg_sobol_grid grid;
    const uint32_t *table;
} rg_sobol_source;

typedef struct {
    rg_mapping mapping;
    rg_sobol_source source;
    void *values;
    uint64_t count, span; // in values
    uint32_t nt, block_values;
    // The first path of the first value's block, and that value's place within the block.
    uint32_t first_path, first_within;
    uint32_t span_paths;
    // If the step is a power of two, this has the bit of the column that every step changes.
    uint32_t steady_column;
    bool is_by_vectors;  // Each thread makes as many dimensions as fill one vector store.
    uint32_t table_room; // the bytes of shared memory that a table may take
} rg_sobol_launch;

cudaError_t rg_sobol_launch_kernel(rg_sobol_launch *launch, unsigned blocks, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
