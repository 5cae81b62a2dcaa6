// Normals drawn and summed inside a kernel, beside curand_normal4. With an argument, Poisson counts
// beside curand_poisson. Prints both rates as JSON, or exits 77 if there is no GPU.
#include <curand_kernel.h>
#include <randgrid/draw.h>
#include <randgrid/philox.cuh>

#include "timing.h"

namespace {

constexpr unsigned BLOCKS = 1 << 13, THREADS = 256, POINTS = 1024;

__global__ void sum_ours(const randgrid_philox_plan plan, float *sums) {
    const unsigned number = blockIdx.x * THREADS + threadIdx.x;
    randgrid_philox_path path = randgrid_philox_open(&plan, number, 0);
    float sum = 0;
    for (unsigned point = 0; point < POINTS; point += 4) {
        const randgrid_four<float> x = randgrid_philox_next_float32<RANDGRID_NORMAL>(&plan, &path);
        sum += x.value[0] + x.value[1] + x.value[2] + x.value[3];
    }
    sums[number] = sum;
}

__global__ void sum_theirs(uint64_t seed, float *sums) {
    const unsigned number = blockIdx.x * THREADS + threadIdx.x;
    curandStatePhilox4_32_10_t state;
    curand_init(seed, number, 0, &state);
    float sum = 0;
    for (unsigned point = 0; point < POINTS; point += 4) {
        const float4 x = curand_normal4(&state);
        sum += x.x + x.y + x.z + x.w;
    }
    sums[number] = sum;
}

constexpr unsigned COUNTS = 64; // for each thread

// The means are spread from 0.01 to 10^4 on a logarithmic scale, and neighbours' are unrelated.
__device__ double mean_of(unsigned number, unsigned point) {
    unsigned hash = (number * COUNTS + point) * 0x9E3779B9U;
    hash = (hash ^ hash >> 15) * 0x85EBCA6BU;
    return 0.01F * exp2f(19.93F * 0x1p-32F * static_cast<float>(hash));
}

__global__ void count_ours(randgrid_key key, unsigned *sums) {
    const unsigned number = blockIdx.x * THREADS + threadIdx.x;
    randgrid_draws draws = randgrid_draws_of(key, number);
    unsigned sum = 0;
    for (unsigned point = 0; point < COUNTS; point++)
        sum += static_cast<unsigned>(randgrid_draw_poisson(&draws, mean_of(number, point)));
    sums[number] = sum;
}

__global__ void count_theirs(uint64_t seed, unsigned *sums) {
    const unsigned number = blockIdx.x * THREADS + threadIdx.x;
    curandStatePhilox4_32_10_t state;
    curand_init(seed, number, 0, &state);
    unsigned sum = 0;
    for (unsigned point = 0; point < COUNTS; point++)
        sum += curand_poisson(&state, mean_of(number, point));
    sums[number] = sum;
}

void queue_our_counts(void *sums) {
    const randgrid_key key = randgrid_key_of(randgrid_stream_of(1, "counts", 0), 0);
    count_ours<<<BLOCKS, THREADS>>>(key, static_cast<unsigned *>(sums));
}

void queue_their_counts(void *sums) {
    count_theirs<<<BLOCKS, THREADS>>>(1, static_cast<unsigned *>(sums));
}

randgrid_philox_plan plan;

void queue_ours(void *sums) { sum_ours<<<BLOCKS, THREADS>>>(plan, static_cast<float *>(sums)); }
void queue_theirs(void *sums) { sum_theirs<<<BLOCKS, THREADS>>>(1, static_cast<float *>(sums)); }

} // namespace

int main(int words, char **) {
    int devices = 0;
    if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0)
        return EXIT_NO_GPU;
    randgrid_recipe recipe;
    randgrid_recipe_init(&recipe, RANDGRID_PHILOX, RANDGRID_NORMAL);
    recipe.type = RANDGRID_FLOAT32;
    recipe.nb = BLOCKS;
    recipe.nt = THREADS;
    recipe.np = POINTS;
    randgrid_prepared *prepared;
    void *sums;
    CHECK(randgrid_prepare_device(&recipe, &prepared));
    CHECK(randgrid_philox_plan_init(&plan, prepared));
    CHECK(cudaMalloc(&sums, sizeof(float) * BLOCKS * THREADS));
    const bool counts = words > 1;
    const double values = double{BLOCKS} * THREADS * (counts ? COUNTS : POINTS);
    printf("{\"ours\": %.4g, ",
           values / median_seconds(true, counts ? queue_our_counts : queue_ours, sums, 3));
    printf("\"curand\": %.4g}\n",
           values / median_seconds(true, counts ? queue_their_counts : queue_theirs, sums, 3));
    randgrid_prepared_close(prepared);
    return 0;
}
