// The same 64 exponentials through NAG's interface, in both orderings.
#include <cstdio>

#include <nag_gpu.h>

enum { COUNT = 64 };

static bool print_values(const char *title, int nb, int nt, int np, float *on_device) {
    const unsigned v1[3] = {1, 2, 3};
    const unsigned v2[3] = {4, 5, 6};
    float x[COUNT];
    nag_gpu_mrg32k3a_init(v1, v2, 0);
    nag_gpu_mrg32k3a_exponential(nb, nt, np, on_device);
    cudaMemcpy(x, on_device, sizeof x, cudaMemcpyDeviceToHost);
    if (nag_gpu_utilCheckMsg("nag_gpu_mrg32k3a_exponential"))
        return false;
    printf("%s: nb = %d, nt = %d, np = %d\n", title, nb, nt, np);
    for (int i = 0; i < COUNT; i++)
        printf("%10.6f%s", x[i], i % 8 == 7 ? "\n" : "");
    return true;
}

int main() {
    float *on_device = nullptr;
    cudaMalloc(&on_device, COUNT * sizeof(float));
    // With 8 threads of 8 points, each row of the first table is a column of the second.
    const bool printed = !nag_gpu_utilCheckMsg("cudaMalloc") &&
                         print_values("Sequential", 8, 1, 8, on_device) &&
                         print_values("Interleaved", 1, 8, 8, on_device);
    cudaFree(on_device);
    return printed ? 0 : 1;
}
