#include "cuda/runtime.h"

#include <string.h>

static randgrid_status status_of(cudaError_t error) {
    switch (error) {
    case cudaErrorMemoryAllocation:
        return RANDGRID_OUT_OF_MEMORY;
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary:
    case cudaErrorNoDevice:
        return RANDGRID_NO_DEVICE;
    default:
        return RANDGRID_DEVICE_FAILED;
    }
}

randgrid_status rg_cuda_status(cudaError_t error, const char *call) {
    if (error == cudaSuccess)
        return RANDGRID_OK;
    // With no driver at all, the runtime says that the driver is too old.
    int driver = -1;
    if (error == cudaErrorInsufficientDriver && cudaDriverGetVersion(&driver) == cudaSuccess) {
        if (driver == 0)
            return RG_FAIL(RANDGRID_NO_DEVICE, "no NVIDIA driver is installed");
        return RG_FAIL(RANDGRID_NO_DEVICE,
                       "the NVIDIA driver supports CUDA %d.%d, but this build needs CUDA %d",
                       driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);
    }
    return RG_FAIL(status_of(error), "%.*s failed: %s", (int)strcspn(call, "("), call,
                   cudaGetErrorString(error));
}

randgrid_status rg_cuda_multiprocessors(unsigned *count) {
    int device = 0;
    int found = 0;
    RG_CUDA(cudaGetDevice(&device));
    RG_CUDA(cudaDeviceGetAttribute(&found, cudaDevAttrMultiProcessorCount, device));
    *count = (unsigned)found;
    return RANDGRID_OK;
}

randgrid_status rg_refuse_capture(cudaStream_t stream, const char *what) {
    enum cudaStreamCaptureStatus capture;
    RG_CUDA(cudaStreamIsCapturing(stream, &capture));
    if (capture == cudaStreamCaptureStatusNone)
        return RANDGRID_OK;
    return RG_FAIL(RANDGRID_UNSUPPORTED,
                   "a fill of %s cannot be captured in a CUDA graph unless it is prepared: use "
                   "randgrid_prepared_fill()",
                   what);
}

randgrid_status rg_free_after(randgrid_status status, void *memory, cudaStream_t stream) {
    const cudaError_t freed = cudaFreeAsync(memory, stream);
    return status != RANDGRID_OK ? status : rg_cuda_status(freed, "cudaFreeAsync");
}
