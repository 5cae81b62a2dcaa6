// The kernel for rows, which is the quickest way to make many short paths that lie end to end (nt =
// 1). It serves Philox and Sobol.
//
// A path is cut into columns, each as wide as one vector store. A thread keeps one column for its
// whole life and walks across the paths, so whatever depends only on the column is worked out once.
// The threads of a thread block form teams. A team makes one tile at a time, which is some whole
// paths: RG_PATHS_PER_THREAD for each of its rows of threads.
#pragma once

#include <cuda_runtime_api.h>

#include "cuda/divisor.h"
#include "cuda/sobol_kernels.h"
#include "maths/bridge.h"
#include "maths/philox.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    RG_PATHS_PER_THREAD = 4,
    RG_SMALLEST_TEAM = 64,
    RG_COLUMN_BYTES = 16,
    RG_ROWS_MAX_BRIDGED_STEPS = 1024
};

// How a tile's values reach global memory.
typedef enum {
    RG_ROWS_DIRECT, // Each thread stores its own vectors. Every path must start at an aligned
                    // address.
    RG_ROWS_TILED,  // The tile is put together in shared memory first, so its paths may have any
                    // length.
    RG_ROWS_STAGED, // The same, and the bridge and the correlation are applied there.
} rg_rows_method;

// The threads in a block. A kernel with tiles needs more than the 64 registers that would let 1,024
// threads share a multiprocessor.
#define RG_ROWS_THREADS(method) ((method) == RG_ROWS_DIRECT ? 512U : 768U)

typedef struct {
    rg_mapping mapping;
    rg_stage stage;
    rg_rows_method method;
    bool is_sobol;
    uint32_t shared_bytes; // the most that a thread block can have

    // The first path of tile 0 is Philox's substream `first_substream`, or else Sobol's path 0. The
    // counters must not carry into their high words, and Sobol's first point must be a multiple of
    // four.
    rg_philox_keys keys;
    uint64_t first_substream, first_block;
    rg_sobol_source sobol;

    void *values;
    // A vector that starts below `whole_vectors_below` lies wholly within the `count` values.
    uint32_t count, whole_vectors_below;
    uint32_t origin; // where tile 0 starts among the values, modulo 2^32. That address is aligned.
    uint32_t np;
    uint32_t team_threads, team_rows;
    uint32_t tiles, tiles_per_team;
    rg_divisor columns, factors;
} rg_rows_launch;

// Returns whether there is a kernel for a launch, and finds the shared memory that each of its
// thread blocks takes. The launch needs only its first five members.
bool rg_rows_has_kernel(const rg_rows_launch *launch, size_t *shared_bytes);
cudaError_t rg_rows_launch_kernel(rg_rows_launch *launch, unsigned blocks, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
