// A kernel that draws its own values: each thread sums a path, and nothing is stored. These are
// the paths of
//
//     randgrid print --seed 7 --distribution normal --nb 2 --nt 4 --np 100
#include <cstdio>
#include <cstdlib>

#include <randgrid/device.cuh>

enum { BLOCKS = 2, THREADS = 4, PATHS = BLOCKS * THREADS };

static __global__ void sum_paths(const randgrid_device_plan plan, double *sums) {
    const uint64_t number = threadIdx.x + plan.nt * blockIdx.x;
    randgrid_path path = randgrid_path_open(&plan, number, 0);
    double sum = 0;
    for (uint64_t point = 0; point < plan.np; point++)
        sum += randgrid_next_float64(&plan, &path);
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
    randgrid_recipe_init(&recipe, RANDGRID_MRG32K3A, RANDGRID_NORMAL);
    recipe.seed = 7;
    recipe.nb = BLOCKS;
    recipe.nt = THREADS;
    recipe.np = 100;
    randgrid_device_plan plan;
    if (randgrid_device_plan_init(&plan, &recipe) != RANDGRID_OK) {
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
    for (const double sum : sums)
        printf("%.17g\n", sum);
}
