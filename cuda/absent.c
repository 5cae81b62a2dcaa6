// The GPU interface of a build without the CUDA Toolkit.
#include "base/status.h"
#include "cuda/gpu.h"

static randgrid_status absent(void) {
    return RG_FAIL(RANDGRID_NO_DEVICE, "this randgrid was built without CUDA");
}

randgrid_status rg_gpu_count(int *count) {
    *count = 0;
    return absent();
}

rg_gpu_context rg_gpu_save_context(void) { return (rg_gpu_context){0}; }
void rg_gpu_restore_context(rg_gpu_context saved) { (void)saved; }
void rg_gpu_make_current(int ordinal) { (void)ordinal; }

randgrid_status rg_gpu_select(int ordinal, rg_gpu *gpu) {
    *gpu = (rg_gpu){.ordinal = ordinal};
    return absent();
}

randgrid_status rg_gpu_fill(const rg_plan *plan, const rg_box *box, void *array, void *stream) {
    (void)plan, (void)box, (void)array, (void)stream;
    return absent();
}

randgrid_status rg_gpu_prepare(const rg_plan *plan, rg_gpu_plan *prepared) {
    (void)plan, (void)prepared;
    return absent();
}

randgrid_status rg_gpu_prepared_fill(const rg_gpu_plan *prepared, const rg_box *box, void *array,
                                     void *stream) {
    return rg_gpu_fill(&prepared->plan, box, array, stream);
}

randgrid_status rg_gpu_fill_paths(const rg_plan *plan, const rg_path_list *list, void *array,
                                  void *stream) {
    (void)plan, (void)list, (void)array, (void)stream;
    return absent();
}

randgrid_status rg_gpu_prepared_fill_paths(const rg_gpu_plan *prepared, const rg_path_list *list,
                                           void *array, void *stream) {
    return rg_gpu_fill_paths(&prepared->plan, list, array, stream);
}

randgrid_status rg_gpu_quantiles(const rg_quantile_arrays *arrays, void *stream,
                                 rg_bad_element *bad) {
    (void)arrays, (void)stream, (void)bad;
    return absent();
}

void rg_gpu_release(rg_gpu_plan *prepared) { (void)prepared; }

randgrid_status rg_gpu_stream_open(const rg_plan *plan, const rg_stream_settings *settings,
                                   rg_tile_stream **stream) {
    (void)plan, (void)settings, (void)stream;
    return absent();
}
