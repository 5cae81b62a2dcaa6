// The quantiles of whole arrays on a GPU.
#include "cuda/gpu.h"
#include "cuda/quantile_kernels.h"
#include "cuda/runtime.h"

static randgrid_status fetch(void *to, const void *array, uint64_t index, cudaStream_t stream) {
    if (!array)
        return RANDGRID_OK;
    RG_CUDA(cudaMemcpyAsync(to, (const char *)array + index * RG_QUANTILE_ELEMENT_BYTES,
                            RG_QUANTILE_ELEMENT_BYTES, cudaMemcpyDeviceToHost, stream));
    return RG_CUDA_STATUS(cudaStreamSynchronize(stream));
}

static randgrid_status compute(const rg_quantile_arrays *arrays, uint64_t *first_bad,
                               cudaStream_t stream, rg_bad_element *bad) {
    RG_CUDA(cudaMemsetAsync(first_bad, 0xff, sizeof *first_bad, stream)); // RG_ALL_IN_RANGE
    RG_CUDA(rg_launch_quantiles(*arrays, first_bad, stream));
    RG_TRY(fetch(&bad->index, first_bad, 0, stream));
    if (bad->index == RG_ALL_IN_RANGE)
        return RANDGRID_OK;
    RG_TRY(fetch(&bad->u, arrays->u, bad->index, stream));
    RG_TRY(fetch(&bad->first, arrays->first, bad->index, stream));
    return fetch(&bad->second, arrays->second, bad->index, stream);
}

randgrid_status rg_gpu_quantiles(const rg_quantile_arrays *arrays, void *stream,
                                 rg_bad_element *bad) {
    RG_BESIDE_CAPTURES;
    RG_TRY(rg_refuse_waiting_in_capture(stream, "a quantile function for arrays"));
    const void *const pointers[] = {arrays->u, arrays->first, arrays->second, arrays->values};
    for (size_t k = 0; k < sizeof pointers / sizeof *pointers; k++)
        if (pointers[k])
            RG_TRY(rg_check_device_pointer(pointers[k], "arrays", stream));
    void *first_bad;
    RG_CUDA(cudaMallocAsync(&first_bad, sizeof(uint64_t), stream));
    return rg_free_after(compute(arrays, first_bad, stream, bad), first_bad, stream);
}
