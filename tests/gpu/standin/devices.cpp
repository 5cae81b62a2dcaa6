// The stand-in's devices and errors.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda.h>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "standin.h"

namespace {

long setting(const char *name, long otherwise) {
    const char *text = getenv(name);
    return text ? strtol(text, nullptr, 10) : otherwise;
}

std::vector<long> visible_devices() {
    const long present = setting("STANDIN_DEVICES", 1);
    const char *listed = getenv("CUDA_VISIBLE_DEVICES");
    std::vector<long> visible;
    std::istringstream list(listed ? listed : "0,1,2,3,4,5,6,7");
    for (long number; list >> number && number >= 0 && number < present; list.ignore())
        visible.push_back(number);
    return visible;
}

// A context is the address of its device's entry in `is_active`.
bool is_active[8];
thread_local bool *current_context = nullptr;

int current_device() { return current_context ? static_cast<int>(current_context - is_active) : 0; }

CUresult get_context(CUcontext *context) {
    *context = reinterpret_cast<CUcontext>(current_context);
    return CUDA_SUCCESS;
}

CUresult set_context(CUcontext context) {
    current_context = reinterpret_cast<bool *>(context);
    return CUDA_SUCCESS;
}

CUresult get_context_state(CUdevice device, unsigned *, int *active) {
    *active = is_active[device];
    return CUDA_SUCCESS;
}

int most_shared_bytes() { return static_cast<int>(setting("STANDIN_SHARED_KIB", 227)) << 10; }
std::map<const void *, size_t> allowed_shared_bytes;

cudaError_t last_error = cudaSuccess;

struct leak_check {
    int resources = 0;
    ~leak_check() {
        if (resources != 0)
            standin::misuse("memory, a stream or an event was not freed");
    }
} leaks;

} // namespace

void standin::misuse(const char *what) {
    fprintf(stderr, "stand-in CUDA runtime: %s\n", what);
    abort();
}

void standin::count_resource(int change) { leaks.resources += change; }

cudaError_t standin::enter(const char *name) {
    static long calls = 0;
    static long waits = 0;
    calls++;
    waits += strcmp(name, "cudaEventSynchronize") == 0;
    if (waits >= setting("STANDIN_LOSE_AT_WAIT", waits + 1))
        return last_error = cudaErrorLaunchFailure;
    if (calls != setting("STANDIN_FAIL_CALL", 0))
        return cudaSuccess;
    if (FILE *log = getenv("STANDIN_LOG") ? fopen(getenv("STANDIN_LOG"), "w") : nullptr) {
        fputs(name, log);
        fclose(log);
    }
    return last_error = strstr(name, "Malloc") ? cudaErrorMemoryAllocation : cudaErrorLaunchFailure;
}

void standin::need_context() {
    current_context = &is_active[current_device()];
    *current_context = true;
}

bool standin::has_context() { return current_context != nullptr; }

void standin::load(const void *kernel) {
    static std::set<const void *> loaded;
    need_context();
    if (loaded.insert(kernel).second)
        drain_all();
}

void standin::check_shared_memory(const void *kernel, size_t bytes) {
    if (bytes > 48 << 10 && bytes > allowed_shared_bytes[kernel])
        misuse("a kernel has not been allowed so much shared memory");
}

cudaError_t cudaFuncSetAttribute(const void *func, cudaFuncAttribute attr, int value) {
    STANDIN_ENTER();
    if (attr != cudaFuncAttributeMaxDynamicSharedMemorySize || value > most_shared_bytes())
        standin::misuse("an attribute that the stand-in lacks, or more shared memory than it has");
    standin::load(func);
    allowed_shared_bytes[func] = static_cast<size_t>(value);
    return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *, const void *func) {
    STANDIN_ENTER();
    standin::load(func);
    return cudaSuccess;
}

#if CUDART_VERSION >= 12050
cudaError_t cudaGetDriverEntryPointByVersion(const char *symbol, void **funcPtr, unsigned,
                                             unsigned long long,
                                             cudaDriverEntryPointQueryResult *) {
#else
cudaError_t cudaGetDriverEntryPoint(const char *symbol, void **funcPtr, unsigned long long,
                                    cudaDriverEntryPointQueryResult *) {
#endif
    const std::map<std::string, void *> functions = {
        {"cuCtxGetCurrent", reinterpret_cast<void *>(get_context)},
        {"cuCtxSetCurrent", reinterpret_cast<void *>(set_context)},
        {"cuDevicePrimaryCtxGetState", reinterpret_cast<void *>(get_context_state)}};
    *funcPtr = functions.at(symbol);
    return cudaSuccess;
}

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }

const char *cudaGetErrorString(cudaError_t error) {
    if (error == cudaErrorNoDevice)
        return "no CUDA-capable device is detected";
    return error == cudaErrorMemoryAllocation ? "out of memory" : "unspecified launch failure";
}

cudaError_t cudaDriverGetVersion(int *driverVersion) {
    *driverVersion = CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count) {
    STANDIN_ENTER();
    if (visible_devices().empty())
        return cudaErrorNoDevice;
    *count = static_cast<int>(visible_devices().size());
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
    STANDIN_ENTER();
    if (static_cast<size_t>(device) >= visible_devices().size())
        return cudaErrorInvalidDevice;
    current_context = &is_active[device];
    standin::need_context();
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device) {
    STANDIN_ENTER();
    *device = current_device();
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *prop, int device) {
    STANDIN_ENTER();
    *prop = {};
    snprintf(prop->name, sizeof prop->name, "Stand-in GPU");
    prop->uuid.bytes[15] = static_cast<char>(visible_devices().at(static_cast<size_t>(device)));
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attr, int) {
    STANDIN_ENTER();
    if (attr != cudaDevAttrMultiProcessorCount && attr != cudaDevAttrMaxSharedMemoryPerBlockOptin)
        standin::misuse("an attribute that the stand-in lacks");
    *value = attr == cudaDevAttrMultiProcessorCount ? 4 : most_shared_bytes();
    return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *numBlocks, const void *func,
                                                                   int, size_t dynamicSMemSize,
                                                                   unsigned) {
    STANDIN_ENTER();
    standin::check_shared_memory(func, dynamicSMemSize);
    standin::load(func);
    *numBlocks = 2;
    return cudaSuccess;
}
