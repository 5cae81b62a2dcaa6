#include "cuda/fill.h"

#include "cuda/table_slots.h"

const rg_gpu_family *rg_gpu_family_of(const rg_plan *plan) {
#define FAMILY(family) &rg_##family##_gpu,
    static const rg_gpu_family *const families[] = {RG_FAMILIES(FAMILY)};
    return families[plan->generator->family];
}

randgrid_status rg_gpu_check_pointer(const void *values) {
    struct cudaPointerAttributes memory;
    RG_CUDA(cudaPointerGetAttributes(&memory, values));
    if (!memory.devicePointer)
        return RG_FAIL(RANDGRID_BAD_ARGUMENT, "the values are not in memory that the GPU can use");
    return RANDGRID_OK;
}

randgrid_status rg_gpu_launch(const rg_plan *plan, const rg_box *box, void *array,
                              cudaStream_t stream, size_t host_threads) {
    rg_plan on_device = *plan;
    rg_gpu_order order = {
        .plan = &on_device, .values = array, .stream = stream, .host_threads = host_threads};
    RG_TRY(rg_cuda_multiprocessors(&order.multiprocessors));
    const rg_table table = plan->mapping.table;
    if (table.slot)
        RG_CUDA(rg_move_table_to_slot(&on_device.mapping, stream));
    if (table.slot || !table.cells)
        return rg_gpu_fill_box(&order, box);
    void *cells;
    RG_TRY(rg_refuse_capture(stream, "this distribution"));
    RG_CUDA(cudaMallocAsync(&cells, table.bytes, stream));
    on_device.mapping.table.cells = cells;
    // The table is pageable, so the runtime has taken its own copy by the time this returns.
    const randgrid_status copied = RG_CUDA_STATUS(
        cudaMemcpyAsync(cells, table.cells, table.bytes, cudaMemcpyHostToDevice, stream));
    return rg_free_after(copied == RANDGRID_OK ? rg_gpu_fill_box(&order, box) : copied, cells,
                         stream);
}

randgrid_status rg_gpu_fill(const rg_plan *plan, const rg_box *box, void *array, void *stream) {
    RG_TRY(rg_gpu_check_pointer(array));
    return rg_gpu_launch(plan, box, array, stream, 1);
}
