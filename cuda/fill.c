#include "cuda/fill.h"

#include <sys/uio.h>
#include <unistd.h>

#include "cuda/table_slots.h"

const rg_gpu_family *rg_gpu_family_of(const rg_plan *plan) {
#define FAMILY(family) &rg_##family##_gpu,
    static const rg_gpu_family *const families[] = {RG_FAMILIES(FAMILY)};
    return families[plan->generator->family];
}

static bool can_host_read(const void *address) {
    char byte;
    return process_vm_readv(getpid(), &(struct iovec){&byte, 1}, 1,
                            &(struct iovec){(void *)address, 1}, 1, 0) == 1;
}

// Asking about the stream comes first, since that gives a new thread its context, without which no
// pointer has a device address. Memory from cudaMallocAsync in a capture has no place until its
// graph runs, and CUDA then knows as little of it as of plain host memory. But the host cannot read
// it.
randgrid_status rg_gpu_check_pointer(const void *values, cudaStream_t stream) {
    enum cudaStreamCaptureStatus capture;
    struct cudaPointerAttributes memory;
    RG_CUDA(cudaStreamIsCapturing(stream, &capture));
    RG_CUDA(cudaPointerGetAttributes(&memory, values));
    if (memory.devicePointer || (capture != cudaStreamCaptureStatusNone && !can_host_read(values)))
        return RANDGRID_OK;
    return RG_FAIL(RANDGRID_BAD_ARGUMENT, "the values are not in memory that the GPU can use");
}

// To its slot if it has one, or else to memory that the stream's pool lends.
static randgrid_status send_table(rg_table *table, cudaStream_t stream, void **lent) {
    const void *on_host = table->cells;
    if (!on_host)
        return RANDGRID_OK;
    void *on_device;
    if (table->slot) {
        RG_CUDA(rg_find_table_slot(table, &on_device));
    } else {
        RG_TRY(rg_refuse_capture(stream, "a recipe with tables of its own"));
        RG_CUDA(cudaMallocAsync(lent, table->bytes, stream));
        on_device = *lent;
    }
    table->cells = on_device;
    return rg_copy_to_device(on_device, on_host, table->bytes, stream);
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
    RG_BESIDE_CAPTURES;
    RG_TRY(rg_gpu_check_pointer(array, stream));
    return rg_gpu_launch(plan, box, array, stream, 1);
}
