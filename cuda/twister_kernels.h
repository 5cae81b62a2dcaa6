// The twisters' kernels. A thread block holds one state in shared memory.
#pragma once

#include <cuda_runtime_api.h>

#include "maths/transform.h"
#include "maths/twister.h"

#ifdef __cplusplus
extern "C" {
#endif

// Consecutive values of one sequence. The pointers are to device memory.
typedef struct {
    rg_twister twister;
    void *values;
    uint64_t count;
    uint32_t *state;        // before the first value
    const uint32_t *parent; // for a jump: the state to start from
    const uint32_t *power;  // and the polynomial to apply
} rg_twister_piece;

// `twister` gives the period, which all the pieces share.
cudaError_t rg_twister_launch_fill(const rg_transform *transform, const rg_twister *twister,
                                   const rg_twister_piece *pieces, unsigned count,
                                   cudaStream_t stream);

// Sets each piece's state, which must be zero, by its jump. `slices` thread blocks share a jump.
cudaError_t rg_twister_launch_jump(const rg_twister *twister, const rg_twister_piece *pieces,
                                   unsigned count, unsigned slices, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
