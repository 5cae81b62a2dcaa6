// The stand-in's memory. An allocation is poisoned and ends at a guard page.
#include <cstdlib>
#include <cstring>
#include <map>
#include <sys/mman.h>
#include <unistd.h>
#include <vector>

#include "standin.h"

namespace {

struct allocation {
    char *pages;
    size_t page_bytes, bytes;
    cudaMemoryType type;
    bool is_graphs = false; // allocated in a capture, so that CUDA cannot yet say where it is
};

std::map<const char *, allocation> allocations;
const size_t PAGE = static_cast<size_t>(sysconf(_SC_PAGESIZE));

cudaMemoryType type_of(const void *pointer, size_t bytes) {
    const char *start = static_cast<const char *>(pointer);
    auto found = allocations.upper_bound(start);
    if (found == allocations.begin() || start >= (--found)->first + found->second.bytes)
        return cudaMemoryTypeUnregistered;
    if (start + bytes > found->first + found->second.bytes)
        standin::misuse("a copy runs past its allocation");
    return found->second.type;
}

void protect(cudaMemoryType type, int protection) {
    for (const auto &[start, each] : allocations)
        if (each.type == type)
            mprotect(each.pages, each.page_bytes, protection);
}

cudaError_t allocate(void **pointer, size_t bytes, cudaMemoryType type) {
    standin::need_context();
    const size_t page_bytes = (bytes + PAGE - 1) / PAGE * PAGE;
    char *pages = static_cast<char *>(
        mmap(nullptr, page_bytes + PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    if (pages == MAP_FAILED)
        return cudaErrorMemoryAllocation;
    mprotect(pages, page_bytes, PROT_READ | PROT_WRITE);
    memset(pages, 0xa5, page_bytes);
    if (type == cudaMemoryTypeDevice)
        mprotect(pages, page_bytes, PROT_NONE);
    char *start = pages + (page_bytes - bytes) / 16 * 16;
    allocations[start] = {pages, page_bytes, bytes, type};
    standin::count_resource(1);
    *pointer = start;
    return cudaSuccess;
}

void release(void *pointer, cudaMemoryType type) {
    if (!pointer)
        return;
    const auto found = allocations.find(static_cast<char *>(pointer));
    if (found == allocations.end() || found->second.type != type)
        standin::misuse("freeing what was not allocated so");
    munmap(found->second.pages, found->second.page_bytes + PAGE);
    allocations.erase(found);
    standin::count_resource(-1);
}

} // namespace

standin::device_access::device_access() { protect(cudaMemoryTypeDevice, PROT_READ | PROT_WRITE); }
standin::device_access::~device_access() { protect(cudaMemoryTypeDevice, PROT_NONE); }

cudaError_t standin::find_symbol(void **pointer, void *symbol, size_t bytes) {
    if (const cudaError_t planted = enter("cudaGetSymbolAddress"))
        return planted;
    allocations[static_cast<char *>(symbol)] = {nullptr, 0, bytes, cudaMemoryTypeDevice};
    *pointer = symbol;
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **devPtr, size_t size) {
    STANDIN_ENTER();
    standin::make_unsafe_call();
    return allocate(devPtr, size, cudaMemoryTypeDevice);
}

cudaError_t cudaMallocAsync(void **devPtr, size_t size, cudaStream_t hStream) {
    STANDIN_ENTER();
    if (!standin::is_capturing(hStream))
        standin::make_unsafe_call();
    const cudaError_t error = allocate(devPtr, size, cudaMemoryTypeDevice);
    if (error == cudaSuccess)
        allocations[static_cast<char *>(*devPtr)].is_graphs = standin::is_capturing(hStream);
    return error;
}

cudaError_t cudaMallocHost(void **ptr, size_t size) {
    STANDIN_ENTER();
    return allocate(ptr, size, cudaMemoryTypeHost);
}

cudaError_t cudaFree(void *devPtr) {
    standin::need_context();
    standin::make_unsafe_call();
    standin::drain_all();
    release(devPtr, cudaMemoryTypeDevice);
    return standin::enter(__func__);
}

cudaError_t cudaFreeHost(void *ptr) {
    standin::drain_all();
    release(ptr, cudaMemoryTypeHost);
    return standin::enter(__func__);
}

cudaError_t cudaFreeAsync(void *devPtr, cudaStream_t hStream) {
    standin::enqueue(hStream, false, [=] { release(devPtr, cudaMemoryTypeDevice); });
    return standin::enter(__func__);
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *ptr) {
    STANDIN_ENTER();
    *attributes = {};
    const auto found = allocations.find(static_cast<const char *>(ptr));
    if (found == allocations.end() || !found->second.is_graphs)
        attributes->type = type_of(ptr, 1);
    if (attributes->type != cudaMemoryTypeUnregistered && standin::has_context())
        attributes->devicePointer = const_cast<void *>(ptr);
    return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream) {
    STANDIN_ENTER();
    standin::enqueue(stream, false, [=] { memset(devPtr, value, count); });
    return cudaSuccess;
}

// As in CUDA, pageable memory is done with on return, and pinned memory only when the copy runs.
cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, cudaMemcpyKind kind,
                            cudaStream_t stream) {
    STANDIN_ENTER();
    const bool to_host = kind == cudaMemcpyDeviceToHost;
    const cudaMemoryType host_type = type_of(to_host ? dst : src, count);
    if (type_of(to_host ? src : dst, count) != cudaMemoryTypeDevice ||
        host_type == cudaMemoryTypeDevice)
        standin::misuse("a copy's pointers do not match its direction");
    if (!to_host && host_type == cudaMemoryTypeUnregistered) {
        if (count > 64 << 10 && !standin::is_capturing(stream))
            standin::drain(stream);
        std::vector<char> staged(static_cast<const char *>(src),
                                 static_cast<const char *>(src) + count);
        // Only the first copy is spoilt. A later one may be a twister's list of places to store at.
        static long copies = 0;
        const bool is_spoilt = getenv("STANDIN_SPOIL_TABLE") && ++copies == 1;
        for (size_t k = 0; is_spoilt && k < count; k += 16)
            staged[k] ^= 1;
        standin::enqueue(stream, false, [=] { memcpy(dst, staged.data(), count); });
        return cudaSuccess;
    }
    standin::enqueue(stream, false, [=] {
        memcpy(dst, src, count);
        static long long_copies = 0;
        const char *first_spoilt = getenv("STANDIN_SPOIL_COPY");
        if (to_host && count > 1024 && first_spoilt &&
            ++long_copies >= strtol(first_spoilt, nullptr, 10))
            *static_cast<char *>(dst) ^= 1;
    });
    if (host_type == cudaMemoryTypeUnregistered)
        standin::drain(stream);
    return cudaSuccess;
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, cudaMemcpyKind kind) {
    const cudaError_t error = cudaMemcpyAsync(dst, src, count, kind, nullptr);
    standin::drain(nullptr);
    return error;
}
