// The tiles' checksums on a GPU. They are the XXH3-64 of Yann Collet's xxHash, with no seed.
#pragma once

#include <cuda_runtime_api.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    // XXH3 has other algorithms for inputs of up to this many bytes, and the kernels leave such a
    // tile out.
    RG_LONGEST_UNHASHED = 240,
    RG_HASHED_BLOCK_BYTES = 1024,
    RG_BLOCK_SUMS = 8,
};

// The tiles lie end to end, and the last may be short. Every length must be a multiple of 4, and
// every tile must start on a multiple of 16 bytes.
typedef struct {
    const char *values;
    uint64_t bytes;
    uint32_t tile_bytes, tiles;
    uint32_t blocks_per_tile;
    uint64_t *sums;      // working space: RG_BLOCK_SUMS numbers for each block of each tile
    uint64_t *checksums; // one for each tile
    unsigned char secret[192];
} rg_checksum_launch;

cudaError_t rg_launch_checksums(rg_checksum_launch *launch, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
