// A kernel that draws its own values: each thread sums a path, and nothing is stored. These are
// the paths of
//
//     randgrid print --generator philox --seed 7 --distribution normal --nb 2 --nt 4 --np 100
#include <cstdio>
#include <cstdlib>

#include <randgrid/philox.cuh>

enum { BLOCKS = 2, THREADS = 4, PATHS = BLOCKS * THREADS };

static __global__ void sum_paths(const randgrid_philox_plan plan, double *sums) {
    const uint64_t number = threadIdx.x + plan.nt * blockIdx.x;
    randgrid_philox_path path = randgrid_philox_open(&plan, number, 0);
    double sum = 0;
    for (uint64_t point = 0; point < plan.np; point += 4) {
        const randgrid_four<double> next = randgrid_philox_next_float64(&plan, &path);
        for (const double value : next.value)
            sum += value;
    }
    sums[number] = sum;
}

static void check(cudaError_t error) {
    if (error != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
        exit(1);
    }
}

int main() {
    randgrid_recipe recipe;
    randgrid_recipe_init(&recipe, RANDGRID_PHILOX, RANDGRID_NORMAL);
    recipe.seed = 7;
    recipe.nb = BLOCKS;
    recipe.nt = THREADS;
    recipe.np = 100; // a multiple of 4, as the kernel assumes
    randgrid_prepared *prepared;
    randgrid_philox_plan plan;
    if (randgrid_prepare_device(&recipe, &prepared) != RANDGRID_OK ||
        randgrid_philox_plan_init(&plan, prepared) != RANDGRID_OK) {
        fprintf(stderr, "%s\n", randgrid_last_error());
        return 1;
    }

    double sums[PATHS];
    double *on_device;
    check(cudaMalloc(&on_device, sizeof sums));
    void *arguments[] = {&plan, &on_device};
    check(cudaLaunchKernel<decltype(sum_paths)>(sum_paths, dim3(BLOCKS), dim3(THREADS), arguments,
                                                0, nullptr));
    check(cudaMemcpy(sums, on_device, sizeof sums, cudaMemcpyDeviceToHost));
    check(cudaFree(on_device));
    randgrid_prepared_close(prepared);
    for (const double sum : sums)
        printf("%.17g\n", sum);
}
