// Plans that are set up once on a device.
#include "cuda/fill.h"
#include "cuda/gpu.h"

static randgrid_status set_up(rg_gpu_plan *self, cudaStream_t stream) {
    rg_mapping *mapping = &self->plan.mapping;
    if (mapping->table.cells) {
        RG_CUDA(cudaMalloc(&self->cells, rg_table_bytes(mapping)));
        RG_CUDA(cudaMemcpyAsync(self->cells, mapping->table.cells, rg_table_bytes(mapping),
                                cudaMemcpyHostToDevice, stream));
        mapping->table.cells = self->cells;
    }
    const rg_gpu_family *family = rg_gpu_family_of(&self->plan);
    const rg_run all = {0, rg_value_count(&self->plan.layout)};
    const rg_gpu_order order = {&self->plan, all, NULL, stream, 1, self->multiprocessors, NULL};
    if (family->prepare)
        RG_TRY(family->prepare(&order, &self->of_family));
    return RG_CUDA_STATUS(cudaStreamSynchronize(stream));
}

randgrid_status rg_gpu_prepare(const rg_plan *plan, rg_gpu_plan *prepared) {
    *prepared = (rg_gpu_plan){.plan = *plan};
    RG_CUDA(cudaGetDevice(&prepared->device));
    RG_TRY(rg_cuda_multiprocessors(&prepared->multiprocessors));
    cudaStream_t stream;
    RG_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    const randgrid_status status = set_up(prepared, stream);
    (void)cudaStreamDestroy(stream);
    if (status != RANDGRID_OK)
        rg_gpu_release(prepared);
    return status;
}

randgrid_status rg_gpu_prepared_fill(const rg_gpu_plan *prepared, rg_run range, void *values,
                                     void *stream) {
    int device = 0;
    RG_CUDA(cudaGetDevice(&device));
    if (device != prepared->device)
        return RG_FAIL(RANDGRID_BAD_ARGUMENT,
                       "the recipe was prepared on GPU %d, but GPU %d is current", prepared->device,
                       device);
    RG_TRY(rg_gpu_check_pointer(values));
    const rg_gpu_order order = {
        &prepared->plan, range, values, stream, 1, prepared->multiprocessors, prepared->of_family};
    return rg_gpu_family_of(&prepared->plan)->fill(&order);
}

void rg_gpu_release(rg_gpu_plan *prepared) {
    if (prepared->of_family)
        rg_gpu_family_of(&prepared->plan)->release(prepared->of_family);
    if (prepared->cells)
        (void)cudaFree(prepared->cells);
}
