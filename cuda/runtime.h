// Checked calls to the CUDA runtime.
#pragma once

#include <cuda_runtime_api.h>

#include "base/status.h"
#include "cuda/size.h"

// Turns a CUDA error into a status. `call` is the source text of the call, from which the message
// takes the function's name.
randgrid_status rg_cuda_status(cudaError_t error, const char *call);

#define RG_CUDA_STATUS(call) rg_cuda_status((call), #call)
#define RG_CUDA(call) RG_TRY(rg_cuda_status((call), #call))

// Finds the size of the current device.
randgrid_status rg_cuda_size(rg_gpu_size *size);

// Refuses a stream that is capturing a graph. This is for a fill that copies from host memory which
// will be freed, since the graph would repeat the copy long afterwards.
randgrid_status rg_refuse_capture(cudaStream_t stream, const char *what);

// Does the same for work that has to wait for the stream.
randgrid_status rg_refuse_waiting_in_capture(cudaStream_t stream, const char *what);

// Refuses plain host memory, since a kernel that met it would ruin the caller's whole CUDA context.
// `what` names the memory's contents, in the plural.
randgrid_status rg_check_device_pointer(const void *values, const char *what, cudaStream_t stream);

// Returns memory to the stream's pool. The result is `status` if that is a failure, and otherwise
// the outcome of freeing.
randgrid_status rg_free_after(randgrid_status status, void *memory, cudaStream_t stream);

// Queues a copy from pageable memory, which the caller may free at once, without waiting for the
// stream.
randgrid_status rg_copy_to_device(void *to, const void *from, size_t bytes, cudaStream_t stream);

// While any thread captures a graph in CUDA's default mode, allocating, freeing or waiting in
// another thread spoils that capture. This declaration lifts the rule for the calling thread, until
// the end of its scope. That is safe because randgrid's own streams and memory are never part of a
// capture.
#define RG_BESIDE_CAPTURES                                                                         \
    __attribute__((cleanup(rg_restore_capture_mode), unused))                                      \
    const enum cudaStreamCaptureMode rg_earlier_capture_mode = rg_relax_capture_mode()
enum cudaStreamCaptureMode rg_relax_capture_mode(void);
void rg_restore_capture_mode(const enum cudaStreamCaptureMode *earlier);

// Returns one of the driver's functions, or NULL. They are found through the runtime, so that the
// library can start on a machine without a driver.
void *rg_driver_function(const char *name);
