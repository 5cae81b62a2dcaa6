// The stand-in's devices and errors.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sstream>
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

int current_device = 0;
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
    current_device = device;
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device) {
    STANDIN_ENTER();
    *device = current_device;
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
    if (attr != cudaDevAttrMultiProcessorCount)
        standin::misuse("an attribute that the stand-in lacks");
    *value = 4;
    return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *numBlocks, const void *,
                                                                   int, size_t, unsigned) {
    STANDIN_ENTER();
    *numBlocks = 2;
    return cudaSuccess;
}
