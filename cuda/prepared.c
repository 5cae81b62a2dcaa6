// Plans that are set up once on a device.
#include "cuda/fill.h"

static randgrid_status set_up(rg_gpu_plan *self, const rg_gpu_order *order) {
    for (int k = 0; k < RG_PLAN_TABLES; k++) {
        rg_table *table = rg_plan_table(&self->plan, k);
        if (!table->cells)
            continue;
        RG_CUDA(cudaMalloc(&self->cells[k], table->bytes));
        RG_CUDA(cudaMemcpyAsync(self->cells[k], table->cells, table->bytes, cudaMemcpyHostToDevice,
                                order->stream));
        table->cells = self->cells[k];
    }
    const rg_gpu_family *family = rg_gpu_family_of(&self->plan);
    RG_TRY(family->load_kernels(&self->plan));
    RG_TRY(rg_gpu_load_shared_kernels(&self->plan));
    if (family->prepare)
        RG_TRY(family->prepare(order, &self->of_family));
    return RG_CUDA_STATUS(cudaStreamSynchronize(order->stream));
}

static randgrid_status prepare(rg_gpu_order order, rg_gpu_plan *prepared) {
    RG_BESIDE_CAPTURES;
    *prepared = (rg_gpu_plan){.plan = *order.plan};
    RG_CUDA(cudaGetDevice(&prepared->device));
    RG_TRY(rg_cuda_multiprocessors(&prepared->multiprocessors));
    order.plan = &prepared->plan;
    order.multiprocessors = prepared->multiprocessors;
    RG_CUDA(cudaStreamCreateWithFlags(&order.stream, cudaStreamNonBlocking));
    const randgrid_status status = set_up(prepared, &order);
    (void)cudaStreamDestroy(order.stream);
    if (status != RANDGRID_OK)
        rg_gpu_release(prepared);
    return status;
}

randgrid_status rg_gpu_prepare(const rg_plan *plan, rg_gpu_plan *prepared) {
    const rg_run all = {0, rg_value_count(&plan->layout)};
    return prepare((rg_gpu_order){.plan = plan, .range = all, .host_threads = 1}, prepared);
}

randgrid_status rg_gpu_prepare_for_tiles(const rg_plan *plan, rg_run range, size_t host_threads,
                                         rg_gpu_plan *prepared) {
    return prepare(
        (rg_gpu_order){
            .plan = plan, .range = range, .host_threads = host_threads, .is_for_tiles = true},
        prepared);
}

randgrid_status rg_gpu_prepared_fill(const rg_gpu_plan *prepared, const rg_box *box, void *array,
                                     void *stream) {
    RG_BESIDE_CAPTURES;
    int device = 0;
    RG_CUDA(cudaGetDevice(&device));
    if (device != prepared->device)
        return RG_FAIL(RANDGRID_BAD_ARGUMENT,
                       "the recipe was prepared on GPU %d, but GPU %d is current", prepared->device,
                       device);
    RG_TRY(rg_gpu_check_pointer(array, stream));
    const rg_gpu_order order = {.plan = &prepared->plan,
                                .values = array,
                                .stream = stream,
                                .multiprocessors = prepared->multiprocessors,
                                .prepared = prepared->of_family};
    return rg_gpu_fill_box(&order, box);
}

void rg_gpu_release(rg_gpu_plan *prepared) {
    if (prepared->multiprocessors == 0) // Nothing was set up.
        return;
    RG_BESIDE_CAPTURES;
    // Freeing would create a context on whichever device is current.
    const rg_gpu_context callers = rg_gpu_save_context();
    rg_gpu_make_current(prepared->device);
    if (prepared->of_family)
        rg_gpu_family_of(&prepared->plan)->release(prepared->of_family);
    prepared->of_family = NULL;
    for (int k = 0; k < RG_PLAN_TABLES; k++) {
        if (prepared->cells[k])
            (void)cudaFree(prepared->cells[k]);
        prepared->cells[k] = NULL;
    }
    rg_gpu_restore_context(callers);
}
