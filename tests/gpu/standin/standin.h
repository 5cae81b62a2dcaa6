// A CUDA runtime that runs on the CPU, linked in place of cudart. It is test equipment, and proves
// neither the driver nor speed. Misuse of memory or streams crashes or aborts.
//
//   STANDIN_DEVICES    how many GPUs there are (1); CUDA_VISIBLE_DEVICES picks among them
//   STANDIN_SCHEDULE   when queued work runs: late (the default), eager or kernels-first
//   STANDIN_FAIL_CALL  N: the Nth call fails, and its name goes to the file STANDIN_LOG
//   STANDIN_LOSE_AT_WAIT  N: every call fails from the Nth wait for an event on
//   STANDIN_SHARED_KIB the most shared memory for a thread block (227, as on an H100)
//   STANDIN_SPOIL_COPY N: each copy of over 1 KiB to the host, from the Nth on, has a wrong bit
//   STANDIN_SPOIL_TABLE  if set, the tables on the device have wrong bits
//
// It also keeps some of CUDA's rules that a library can break without a wrong value. A thread has
// no context until it makes a call that needs one. A kernel is loaded at its first use, which waits
// for all streams, and so does a long copy from pageable memory for its own. Allocating, freeing
// and waiting spoil a capture unless the calling thread's mode is relaxed.
#pragma once

#include "language.h"

namespace standin {

[[noreturn]] void misuse(const char *what);

// Counts a call, and gives the error planted for it. Some calls that free do so even then.
cudaError_t enter(const char *name);
#define STANDIN_ENTER()                                                                            \
    if (const cudaError_t planted = standin::enter(__func__))                                      \
    return planted

// Device memory is closed to the host while none of these exists.
struct device_access {
    device_access();
    ~device_access();
};

void enqueue(cudaStream_t stream, bool is_kernel, std::function<void()> work);
void drain(cudaStream_t stream);
void drain_all();

bool is_capturing(cudaStream_t stream);
void make_unsafe_call(); // which spoils any capture, unless this thread's mode is relaxed

// Aborts unless a kernel has been allowed this much dynamic shared memory.
void check_shared_memory(const void *kernel, size_t bytes);

void need_context(); // gives the calling thread one, on its current device
bool has_context();

// Whatever is still allocated at exit is a leak.
void count_resource(int change);

} // namespace standin
