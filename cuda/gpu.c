#include "cuda/gpu.h"

#include <cuda.h>
#include <stdio.h>

#include "cuda/mrg_kernels.h"
#include "cuda/runtime.h"

randgrid_status rg_gpu_count(int *count) {
    *count = 0;
    if (RG_CUDA_STATUS(cudaGetDeviceCount(count)) != RANDGRID_OK)
        return RANDGRID_NO_DEVICE;
    return *count > 0 ? RANDGRID_OK : RG_FAIL(RANDGRID_NO_DEVICE, "no GPU is visible");
}

// Writes the UUID as nvidia-smi prints it.
static void write_uuid(const cudaUUID_t *uuid, char *text) {
    text += sprintf(text, "GPU");
    for (int k = 0; k < 16; k++) {
        const bool starts_group = k == 0 || (k >= 4 && k <= 10 && k % 2 == 0);
        text += sprintf(text, "%s%02x", starts_group ? "-" : "", (unsigned char)uuid->bytes[k]);
    }
}

void rg_gpu_make_current(int ordinal) {
    int current;
    if (cudaGetDevice(&current) == cudaSuccess && current != ordinal)
        (void)cudaSetDevice(ordinal);
}

rg_gpu_context rg_gpu_save_context(void) {
    CUresult (*get_current)(CUcontext *) = rg_driver_function("cuCtxGetCurrent");
    CUcontext context = NULL;
    const bool is_known = get_current && get_current(&context) == CUDA_SUCCESS;
    return (rg_gpu_context){is_known, context};
}

void rg_gpu_restore_context(rg_gpu_context saved) {
    CUresult (*set_current)(CUcontext) =
        saved.is_known ? rg_driver_function("cuCtxSetCurrent") : NULL;
    if (set_current)
        (void)set_current(saved.context);
}

randgrid_status rg_gpu_select(int ordinal, rg_gpu *gpu) {
    RG_BESIDE_CAPTURES;
    struct cudaDeviceProp properties;
    *gpu = (rg_gpu){.ordinal = ordinal};
    RG_CUDA(cudaSetDevice(ordinal));
    RG_CUDA(cudaGetDeviceProperties(&properties, ordinal));
    snprintf(gpu->name, sizeof gpu->name, "%s", properties.name);
    write_uuid(&properties.uuid, gpu->uuid);
    // Asking about a kernel loads it, which fails on a GPU older than every architecture built.
    const rg_transform words = {.kind = RANDGRID_BITS, .precision = RG_WORD};
    int blocks = 0;
    const cudaError_t error = rg_mrg_resident_blocks(&words, false, &blocks);
    if (error != cudaSuccess)
        return RG_FAIL(RANDGRID_NO_DEVICE, "%s (compute capability %d.%d) cannot load kernels: %s",
                       gpu->name, properties.major, properties.minor, cudaGetErrorString(error));
    return RANDGRID_OK;
}
