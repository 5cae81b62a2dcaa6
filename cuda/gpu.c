// Implements gpu.h: choosing a device, and the entry points of fills.
#include "cuda/gpu.h"

#include <cuda.h>
#include <stdio.h>

#include "cuda/family.h"
#include "cuda/mrg_kernels.h"
#include "cuda/runtime.h"
#include "cuda/table_slots.h"

randgrid_status rg_gpu_count(int *count) {
    *count = 0;
    if (RG_CUDA_STATUS(cudaGetDeviceCount(count)) != RANDGRID_OK)
        return RANDGRID_NO_DEVICE;
    return *count > 0 ? RANDGRID_OK : RG_FAIL(RANDGRID_NO_DEVICE, "no GPU is visible");
}

// Writes the UUID as nvidia-smi prints it.
static void write_uuid(const cudaUUID_t *uuid, char *text) {
    text += sprintf(text, "GPU");
    for (int k = 0; k < 16; k++) {
        const bool starts_group = k == 0 || (k >= 4 && k <= 10 && k % 2 == 0);
        text += sprintf(text, "%s%02x", starts_group ? "-" : "", (unsigned char)uuid->bytes[k]);
    }
}

void rg_gpu_make_current(int ordinal) {
    int current;
    if (cudaGetDevice(&current) == cudaSuccess && current != ordinal)
        (void)cudaSetDevice(ordinal);
}

rg_gpu_context rg_gpu_save_context(void) {
    CUresult (*get_current)(CUcontext *) = rg_driver_function("cuCtxGetCurrent");
    CUcontext context = NULL;
    const bool is_known = get_current && get_current(&context) == CUDA_SUCCESS;
    return (rg_gpu_context){is_known, context};
}

void rg_gpu_restore_context(rg_gpu_context saved) {
    CUresult (*set_current)(CUcontext) =
        saved.is_known ? rg_driver_function("cuCtxSetCurrent") : NULL;
    if (set_current)
        (void)set_current(saved.context);
}

randgrid_status rg_gpu_select(int ordinal, rg_gpu *gpu) {
    RG_BESIDE_CAPTURES;
    struct cudaDeviceProp properties;
    *gpu = (rg_gpu){.ordinal = ordinal};
    RG_CUDA(cudaSetDevice(ordinal));
    RG_CUDA(cudaGetDeviceProperties(&properties, ordinal));
    snprintf(gpu->name, sizeof gpu->name, "%s", properties.name);
    write_uuid(&properties.uuid, gpu->uuid);
    // Asking about a kernel loads it, which fails on a GPU older than every architecture built.
    rg_mrg_launch words = {.mapping.transform = {.kind = RANDGRID_BITS, .precision = RG_WORD}};
    const cudaError_t error = rg_mrg_launch_kernel(&words, 0, NULL);
    if (error != cudaSuccess)
        return RG_FAIL(RANDGRID_NO_DEVICE, "%s (compute capability %d.%d) cannot load kernels: %s",
                       gpu->name, properties.major, properties.minor, cudaGetErrorString(error));
    return RANDGRID_OK;
}

// What a fill is asked for: a box, or else a list of paths.
typedef struct {
    const rg_box *box;
    const rg_path_list *list;
} wanted_values;

static randgrid_status fill(const rg_gpu_order *order, wanted_values wanted) {
    return wanted.box ? rg_gpu_fill_any_box(order, wanted.box)
                      : rg_gpu_fill_listed(order, wanted.list);
}

// Copies a table to the device. A permanent table has a slot of static device memory. Any other
// goes to memory from the stream's pool, which `*lent` is set to.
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

// A fill that is not prepared sends its tables to the device each time, as this does. A prepared
// plan keeps them there.
static randgrid_status launch(const rg_plan *plan, wanted_values wanted, void *array, void *stream,
                              size_t host_threads) {
    rg_plan on_device = *plan;
    rg_gpu_order order = {
        .plan = &on_device, .values = array, .stream = stream, .host_threads = host_threads};
    RG_TRY(rg_cuda_size(&order.gpu));
    void *lent[RG_PLAN_TABLES] = {NULL};
    randgrid_status status = RANDGRID_OK;
    for (int k = 0; k < RG_PLAN_TABLES && status == RANDGRID_OK; k++)
        status = send_table(rg_plan_table(&on_device, k), stream, &lent[k]);
    if (status == RANDGRID_OK)
        status = fill(&order, wanted);
    for (int k = 0; k < RG_PLAN_TABLES; k++)
        if (lent[k])
            status = rg_free_after(status, lent[k], stream);
    return status;
}

randgrid_status rg_gpu_launch(const rg_plan *plan, const rg_box *box, void *array, void *stream,
                              size_t host_threads) {
    return launch(plan, (wanted_values){.box = box}, array, stream, host_threads);
}

randgrid_status rg_gpu_fill_paths(const rg_plan *plan, const rg_path_list *list, void *array,
                                  void *stream) {
    RG_BESIDE_CAPTURES;
    RG_TRY(rg_check_device_pointer(array, "values", stream));
    return launch(plan, (wanted_values){.list = list}, array, stream, 1);
}

randgrid_status rg_gpu_fill(const rg_plan *plan, const rg_box *box, void *array, void *stream) {
    RG_BESIDE_CAPTURES;
    RG_TRY(rg_check_device_pointer(array, "values", stream));
    return rg_gpu_launch(plan, box, array, stream, 1);
}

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
    RG_TRY(family->load_kernels(order));
    RG_TRY(rg_gpu_load_row_kernels(order));
    RG_TRY(rg_gpu_load_shared_kernels(&self->plan));
    if (family->prepare)
        RG_TRY(family->prepare(order, &self->of_family));
    return RG_CUDA_STATUS(cudaStreamSynchronize(order->stream));
}

static randgrid_status prepare(rg_gpu_order order, rg_gpu_plan *prepared) {
    RG_BESIDE_CAPTURES;
    *prepared = (rg_gpu_plan){.plan = *order.plan};
    RG_CUDA(cudaGetDevice(&prepared->device));
    RG_TRY(rg_cuda_size(&prepared->size));
    order.plan = &prepared->plan;
    order.gpu = prepared->size;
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

static randgrid_status fill_prepared(const rg_gpu_plan *prepared, wanted_values wanted, void *array,
                                     void *stream) {
    RG_BESIDE_CAPTURES;
    int device = 0;
    RG_CUDA(cudaGetDevice(&device));
    if (device != prepared->device)
        return RG_FAIL(RANDGRID_BAD_ARGUMENT,
                       "the recipe was prepared on GPU %d, but GPU %d is current", prepared->device,
                       device);
    RG_TRY(rg_check_device_pointer(array, "values", stream));
    const rg_gpu_order order = {.plan = &prepared->plan,
                                .values = array,
                                .stream = stream,
                                .gpu = prepared->size,
                                .prepared = prepared->of_family};
    return fill(&order, wanted);
}

randgrid_status rg_gpu_prepared_fill(const rg_gpu_plan *prepared, const rg_box *box, void *array,
                                     void *stream) {
    return fill_prepared(prepared, (wanted_values){.box = box}, array, stream);
}

randgrid_status rg_gpu_prepared_fill_paths(const rg_gpu_plan *prepared, const rg_path_list *list,
                                           void *array, void *stream) {
    return fill_prepared(prepared, (wanted_values){.list = list}, array, stream);
}

void rg_gpu_release(rg_gpu_plan *prepared) {
    if (prepared->size.multiprocessors == 0) // Nothing was set up.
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
