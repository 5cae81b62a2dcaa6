// XXH3 reads its input in stripes of 64 bytes, and adds something from each stripe to eight
// accumulators. After each block of 16 stripes it scrambles the accumulators, which makes the hash
// sequential. But what a block adds does not depend on the accumulators. So a first kernel computes
// the eight sums of every block, all in parallel. A second, with a thread for each accumulator of
// each tile, adds the sums and scrambles in order, and then merges the accumulators.
//
// The last block is the one that holds the input's last byte. It adds only the whole stripes before
// that byte, and then the input's last 64 bytes, and it is not scrambled. The constants and the
// offsets in the secret are from XXH3's specification.
#include "cuda/checksum_kernels.h"

#include "cuda/outputs.cuh"

namespace {

constexpr uint32_t THREADS = 256, STRIPE_BYTES = 64, STRIPES = RG_HASHED_BLOCK_BYTES / STRIPE_BYTES;
constexpr uint32_t SCRAMBLING_SECRET = 128, LAST_STRIPES_SECRET = 121, MERGING_SECRET = 11;
constexpr uint64_t PRIME32_1 = 0x9E3779B1, PRIME64_1 = 0x9E3779B185EBCA87;

// The words of the secret that the kernels read, and the accumulators' first values. Some of the
// words start at odd offsets, so the host puts them together.
struct keys {
    uint64_t of_stripes[STRIPES + RG_BLOCK_SUMS - 1]; // Stripe n has the eight from n on.
    uint64_t scrambling[RG_BLOCK_SUMS], of_last_stripe[RG_BLOCK_SUMS], merging[RG_BLOCK_SUMS];
    uint64_t first_accumulators[RG_BLOCK_SUMS] = {
        0xC2B2AE3D,         PRIME64_1,  0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9,
        0x85EBCA77C2B2AE63, 0x85EBCA77, 0x27D4EB2F165667C5, PRIME32_1};
};

__device__ __forceinline__ uint32_t length_of(const rg_checksum_launch &launch, uint32_t tile) {
    const uint64_t left = launch.bytes - uint64_t{tile} * launch.tile_bytes;
    return left < launch.tile_bytes ? static_cast<uint32_t>(left) : launch.tile_bytes;
}

typedef rg_vector<uint64_t, 2> pair;

// Adds two words of a stripe to their two accumulators. Each word also goes, as it is, to the
// other's.
__device__ __forceinline__ void accumulate(pair words, uint64_t first_key, uint64_t second_key,
                                           pair &sums) {
    const uint64_t first = words.of[0] ^ first_key;
    const uint64_t second = words.of[1] ^ second_key;
    sums.of[0] += words.of[1] + (first & UINT32_MAX) * (first >> 32);
    sums.of[1] += words.of[0] + (second & UINT32_MAX) * (second >> 32);
}

// Four threads share a block, and each keeps two of its sums. A row of thread blocks takes one
// tile.
__global__ void __launch_bounds__(THREADS)
    sum_blocks(const rg_checksum_launch launch, const keys secret) {
    const uint32_t block = (blockIdx.x * THREADS + threadIdx.x) / 4;
    const uint32_t quarter = threadIdx.x % 4;
    const uint32_t length = length_of(launch, blockIdx.y);
    const uint32_t start = block * RG_HASHED_BLOCK_BYTES;
    if (start >= length || length <= RG_LONGEST_UNHASHED)
        return;
    const char *tile = launch.values + size_t{blockIdx.y} * launch.tile_bytes;
    const auto *words = reinterpret_cast<const pair *>(tile + start) + quarter;
    const uint64_t *own_keys = secret.of_stripes + size_t{2} * quarter;
    pair sums = {};
    if (length - start > RG_HASHED_BLOCK_BYTES) {
#pragma unroll
        for (size_t n = 0; n < STRIPES; n++)
            accumulate(words[4 * n], own_keys[n], own_keys[n + 1], sums);
    } else {
        for (size_t n = 0; n < (length - start - 1) / STRIPE_BYTES; n++)
            accumulate(words[4 * n], own_keys[n], own_keys[n + 1], sums);
        const auto *halves =
            reinterpret_cast<const uint32_t *>(tile + length - STRIPE_BYTES) + size_t{4} * quarter;
        const pair last = {
            {halves[0] | uint64_t{halves[1]} << 32, halves[2] | uint64_t{halves[3]} << 32}};
        accumulate(last, secret.of_last_stripe[size_t{2} * quarter],
                   secret.of_last_stripe[2 * quarter + 1], sums);
    }
    reinterpret_cast<pair *>(
        launch.sums)[(size_t{blockIdx.y} * launch.blocks_per_tile + block) * 4 + quarter] = sums;
}

// A thread block takes one tile. Its speed is set by the latency of the loads, so a thread has many
// under way at once.
__global__ void __launch_bounds__(RG_BLOCK_SUMS)
    finish_tiles(const rg_checksum_launch launch, const keys secret) {
    constexpr uint32_t AHEAD = 64;
    __shared__ uint64_t mixed[RG_BLOCK_SUMS];
    const uint32_t length = length_of(launch, blockIdx.x);
    if (length <= RG_LONGEST_UNHASHED)
        return;
    const uint64_t key = secret.scrambling[threadIdx.x];
    const auto scrambled = [=](uint64_t x) { return (x ^ x >> 47 ^ key) * PRIME32_1; };
    const uint64_t *sum =
        launch.sums + size_t{blockIdx.x} * launch.blocks_per_tile * RG_BLOCK_SUMS + threadIdx.x;
    uint64_t accumulator = secret.first_accumulators[threadIdx.x];
    uint32_t blocks = (length - 1) / RG_HASHED_BLOCK_BYTES; // before the last
    for (; blocks >= AHEAD; blocks -= AHEAD, sum += size_t{AHEAD} * RG_BLOCK_SUMS) {
        uint64_t loaded[AHEAD];
#pragma unroll
        for (size_t k = 0; k < AHEAD; k++)
            loaded[k] = sum[k * RG_BLOCK_SUMS];
#pragma unroll
        for (const uint64_t each : loaded)
            accumulator = scrambled(accumulator + each);
    }
#pragma unroll 16
    for (; blocks > 0; blocks--, sum += RG_BLOCK_SUMS)
        accumulator = scrambled(accumulator + *sum);
    mixed[threadIdx.x] = (accumulator + *sum) ^ secret.merging[threadIdx.x];
    __syncthreads();
    if (threadIdx.x > 0)
        return;
    uint64_t hash = length * PRIME64_1;
    for (size_t k = 0; k < RG_BLOCK_SUMS; k += 2)
        hash += mixed[k] * mixed[k + 1] ^ __umul64hi(mixed[k], mixed[k + 1]);
    hash = (hash ^ hash >> 37) * 0x165667919E3779F9;
    launch.checksums[blockIdx.x] = hash ^ hash >> 32;
}

} // namespace

cudaError_t rg_launch_checksums(rg_checksum_launch *launch, cudaStream_t stream) {
    keys secret;
    memcpy(secret.of_stripes, launch->secret, sizeof secret.of_stripes);
    memcpy(secret.scrambling, launch->secret + SCRAMBLING_SECRET, sizeof secret.scrambling);
    memcpy(secret.of_last_stripe, launch->secret + LAST_STRIPES_SECRET,
           sizeof secret.of_last_stripe);
    memcpy(secret.merging, launch->secret + MERGING_SECRET, sizeof secret.merging);
    void *arguments[] = {launch, &secret};
    const dim3 grid((4 * launch->blocks_per_tile + THREADS - 1) / THREADS, launch->tiles);
    const cudaError_t error = rg_launch(sum_blocks, grid, dim3(THREADS), arguments, stream);
    if (error != cudaSuccess)
        return error;
    return rg_launch(finish_tiles, dim3(launch->tiles), dim3(RG_BLOCK_SUMS), arguments, stream);
}
