// A kernel that holds release 1's arithmetic, given plans by the present library. It prints the
// values of path 4 for each of release 1's distributions and precisions, and then NAG's first
// three.
#include <cstdio>
#include <cstdlib>

#include <randgrid/device.cuh>
#include <randgrid/nag_gpu.h>

enum { POINTS = 5 };

static __global__ void walk(const randgrid_device_plan plan, uint32_t type, double *values) {
    randgrid_path path = randgrid_path_open(&plan, 4, 0);
    for (uint64_t point = 0; point < plan.np; point++)
        if (type == RANDGRID_FLOAT64)
            values[point] = randgrid_next_float64(&plan, &path);
        else if (type == RANDGRID_FLOAT32)
            values[point] = randgrid_next_float32(&plan, &path);
        else
            values[point] = randgrid_next_bits(&plan, &path);
}

static void check(int failure) {
    if (failure)
        exit(1);
}

static void print(const double *on_device, size_t count) {
    double values[POINTS];
    check(cudaMemcpy(values, on_device, count * sizeof *values, cudaMemcpyDeviceToHost));
    for (size_t k = 0; k < count; k++)
        printf("%.17g\n", values[k]);
}

static void print_path(randgrid_distribution distribution, uint32_t type, uint32_t resolution,
                       double *on_device) {
    randgrid_recipe recipe;
    randgrid_recipe_init(&recipe, RANDGRID_MRG32K3A, distribution);
    recipe.nb = 2, recipe.nt = 3, recipe.np = POINTS, recipe.seed = 7;
    recipe.type = type, recipe.resolution = resolution;
    randgrid_device_plan plan;
    check(randgrid_device_plan_init(&plan, &recipe));
    void *arguments[] = {&plan, &type, &on_device};
    check(cudaLaunchKernel<decltype(walk)>(walk, dim3(1), dim3(1), arguments, 0, nullptr));
    print(on_device, POINTS);
}

int main() {
    double *on_device;
    check(cudaMalloc(&on_device, POINTS * sizeof(double)));
    for (const randgrid_distribution each :
         {RANDGRID_UNIFORM, RANDGRID_EXPONENTIAL, RANDGRID_NORMAL}) {
        print_path(each, RANDGRID_FLOAT32, 32, on_device);
        print_path(each, RANDGRID_FLOAT64, 32, on_device);
        print_path(each, RANDGRID_FLOAT64, 53, on_device);
    }
    print_path(RANDGRID_BITS, RANDGRID_UINT32, 32, on_device);
    const unsigned state[] = {1, 2, 3, 4, 5, 6};
    nag_gpu_mrg32k3a_init(state, state + 3, 0);
    nag_gpu_mrg32k3a_normal(1, 1, 3, on_device);
    check(nag_gpu_utilCheckMsg("normals"));
    print(on_device, 3);
    check(cudaFree(on_device));
}
