// The twisters' kernels. A thread block holds one state in shared memory.
#pragma once

#include <cuda_runtime_api.h>

#include "maths/table.h"
#include "maths/twister.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    rg_twister twister;
    uint64_t first, end; // the range of its values that the map covers
} rg_mapped_sequence;

// The states of some sequences at every 2^spacing_bits values, from which a thread block can reach
// any value. The pointers are to device memory.
typedef struct {
    const rg_mapped_sequence *sequences;
    uint32_t *states;       // [checkpoint][sequence][words]
    const uint32_t *powers; // [k - lowest_power][sequence][words]: the jump by 2^k draws
    uint32_t sequence_count, words, spacing_bits, lowest_power;
} rg_twister_map;

// A thread block makes the wanted part of one piece: 2^piece_bits values of one sequence.
typedef struct {
    rg_mapping mapping;
    rg_twister_map map;
    void *values;        // holds value `first` and onwards
    uint64_t first, end; // the values wanted
    uint32_t first_sequence, piece_bits;
} rg_twister_launch;

// `twister` gives the period, which all the sequences share.
cudaError_t rg_twister_launch_fill(rg_twister_launch *launch, const rg_twister *twister,
                                   unsigned pieces_each, unsigned sequences, cudaStream_t stream);

// Computes `count` new states, which follow those of the first `known` checkpoints, by jumping
// 2^power draws from those. The new states must start as zeros, because `slices` thread blocks each
// XOR a part of the sum into them.
cudaError_t rg_twister_launch_jump(rg_twister_map map, const rg_twister *twister, uint32_t known,
                                   uint32_t power, unsigned count, unsigned slices,
                                   cudaStream_t stream);

#ifdef __cplusplus
}
#endif
