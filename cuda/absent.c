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

randgrid_status rg_gpu_select(int ordinal, rg_gpu *gpu) {
    *gpu = (rg_gpu){.ordinal = ordinal};
    return absent();
}

randgrid_status rg_gpu_fill(const randgrid_recipe *recipe, rg_run range, void *values,
                            void *stream) {
    (void)recipe, (void)range, (void)values, (void)stream;
    return absent();
}

randgrid_status rg_gpu_engine_open(const randgrid_recipe *recipe,
                                   const rg_engine_settings *settings, rg_engine **engine) {
    (void)recipe, (void)settings, (void)engine;
    return absent();
}
