#include "cuda/runtime.h"

#include <stdbool.h>
#include <sys/uio.h>
#include <unistd.h>

#include <string.h>

#include "base/integers.h"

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

randgrid_status rg_cuda_size(rg_gpu_size *size) {
    int device = 0;
    int multiprocessors = 0;
    int shared_bytes = 0;
    RG_CUDA(cudaGetDevice(&device));
    RG_CUDA(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
    RG_CUDA(cudaDeviceGetAttribute(&shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
    *size = (rg_gpu_size){(unsigned)multiprocessors, (unsigned)shared_bytes};
    return RANDGRID_OK;
}

// The message is `what`, between the words `before` and `after`.
static randgrid_status refuse_if_capturing(cudaStream_t stream, const char *before,
                                           const char *what, const char *after) {
    enum cudaStreamCaptureStatus capture;
    RG_CUDA(cudaStreamIsCapturing(stream, &capture));
    if (capture == cudaStreamCaptureStatusNone)
        return RANDGRID_OK;
    return RG_FAIL(RANDGRID_UNSUPPORTED, "%s%s%s", before, what, after);
}

randgrid_status rg_refuse_capture(cudaStream_t stream, const char *what) {
    return refuse_if_capturing(
        stream, "a fill of ", what,
        " cannot be captured in a CUDA graph unless it is prepared: use randgrid_prepared_fill()");
}

randgrid_status rg_refuse_waiting_in_capture(cudaStream_t stream, const char *what) {
    return refuse_if_capturing(stream, "", what,
                               " waits for its CUDA stream, so it cannot be captured in a graph");
}

randgrid_status rg_free_after(randgrid_status status, void *memory, cudaStream_t stream) {
    const cudaError_t freed = cudaFreeAsync(memory, stream);
    return status != RANDGRID_OK ? status : rg_cuda_status(freed, "cudaFreeAsync");
}

// From pageable memory CUDA queues a copy of up to 64 KiB at once, but for a longer one it first
// waits for the stream.
randgrid_status rg_copy_to_device(void *to, const void *from, size_t bytes, cudaStream_t stream) {
    enum { LONGEST_QUEUED = 64 << 10 };
    for (size_t done = 0; done < bytes; done += LONGEST_QUEUED)
        RG_CUDA(cudaMemcpyAsync((char *)to + done, (const char *)from + done,
                                rg_min_u64(LONGEST_QUEUED, bytes - done), cudaMemcpyHostToDevice,
                                stream));
    return RANDGRID_OK;
}

enum cudaStreamCaptureMode rg_relax_capture_mode(void) {
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    (void)cudaThreadExchangeStreamCaptureMode(&mode);
    return mode;
}

void rg_restore_capture_mode(const enum cudaStreamCaptureMode *earlier) {
    enum cudaStreamCaptureMode mode = *earlier;
    (void)cudaThreadExchangeStreamCaptureMode(&mode);
}

void *rg_driver_function(const char *name) {
    void *function = NULL;
#if CUDART_VERSION >= 12050
    (void)cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault, NULL);
#else
    (void)cudaGetDriverEntryPoint(name, &function, cudaEnableDefault, NULL);
#endif
    return function;
}

static bool can_host_read(const void *address) {
    char byte;
    return process_vm_readv(getpid(), &(struct iovec){&byte, 1}, 1,
                            &(struct iovec){(void *)address, 1}, 1, 0) == 1;
}

// Asking about the stream comes first, since that gives a new thread its context, without which no
// pointer has a device address. Memory from cudaMallocAsync in a capture has no place until its
// graph runs, and CUDA then knows as little of it as of plain host memory. But the host cannot read
// it.
randgrid_status rg_check_device_pointer(const void *values, const char *what, cudaStream_t stream) {
    enum cudaStreamCaptureStatus capture;
    struct cudaPointerAttributes memory;
    RG_CUDA(cudaStreamIsCapturing(stream, &capture));
    RG_CUDA(cudaPointerGetAttributes(&memory, values));
    if (memory.devicePointer || (capture != cudaStreamCaptureStatusNone && !can_host_read(values)))
        return RANDGRID_OK;
    return RG_FAIL(RANDGRID_BAD_ARGUMENT, "the %s are not in memory that the GPU can use", what);
}
