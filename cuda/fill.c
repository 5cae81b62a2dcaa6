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

// To its slot if it has one, or else to memory that the stream's pool lends.
static randgrid_status send_table(rg_table *table, cudaStream_t stream, void **lent) {
    const void *on_host = table->cells;
    if (!on_host)
        return RANDGRID_OK;
    if (table->slot)
        return RG_CUDA_STATUS(rg_move_table_to_slot(table, stream));
    RG_TRY(rg_refuse_capture(stream, "a recipe with tables of its own"));
    RG_CUDA(cudaMallocAsync(lent, table->bytes, stream));
    table->cells = *lent;
    // The table is pageable, so the runtime has taken its own copy by the time this returns.
    return RG_CUDA_STATUS(
        cudaMemcpyAsync(*lent, on_host, table->bytes, cudaMemcpyHostToDevice, stream));
}

randgrid_status rg_gpu_launch(const rg_plan *plan, const rg_box *box, void *array,
                              cudaStream_t stream, size_t host_threads) {
    rg_plan on_device = *plan;
    rg_gpu_order order = {
        .plan = &on_device, .values = array, .stream = stream, .host_threads = host_threads};
    RG_TRY(rg_cuda_multiprocessors(&order.multiprocessors));
    void *lent[RG_PLAN_TABLES] = {NULL};
    randgrid_status status = RANDGRID_OK;
    for (int k = 0; k < RG_PLAN_TABLES && status == RANDGRID_OK; k++)
        status = send_table(rg_plan_table(&on_device, k), stream, &lent[k]);
    if (status == RANDGRID_OK)
        status = rg_gpu_fill_box(&order, box);
    for (int k = 0; k < RG_PLAN_TABLES; k++)
        if (lent[k])
            status = rg_free_after(status, lent[k], stream);
    return status;
}

randgrid_status rg_gpu_fill(const rg_plan *plan, const rg_box *box, void *array, void *stream) {
    RG_TRY(rg_gpu_check_pointer(array));
    return rg_gpu_launch(plan, box, array, stream, 1);
}
