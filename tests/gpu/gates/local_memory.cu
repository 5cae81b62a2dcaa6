// A planted fault for the spill gate: an array that cannot stay in registers.
__global__ void in_local_memory(unsigned *x) {
    unsigned counts[256] = {};
    for (unsigned k = 1; k < x[0]; k++)
        counts[x[k] % 256]++;
    x[0] = counts[x[1] % 256];
}
