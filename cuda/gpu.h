// The interface between the rest of randgrid and a GPU. It needs no CUDA header, and in a build
// without CUDA it is implemented by absent.c. Fills and streams work on the thread's current
// device.
#pragma once

#include "base/box.h"
#include "base/quantile_arrays.h"
#include "base/tile_stream.h"
#include "cuda/size.h"
#include "recipe/plan.h"

typedef struct {
    int ordinal;
    char name[256];
    char uuid[48];
} rg_gpu;

// Counts the visible GPUs. If there are none, it fails with RANDGRID_NO_DEVICE and the reason.
randgrid_status rg_gpu_count(int *count);

// Makes a device current, and checks that it can run this build's kernels.
randgrid_status rg_gpu_select(int ordinal, rg_gpu *gpu);

// Makes a device current, and checks nothing.
void rg_gpu_make_current(int ordinal);

// The thread's current CUDA context, which may be none. Going back to it creates no context,
// whereas cudaSetDevice() would create one on GPU 0 for a caller that has never used that GPU.
typedef struct {
    bool is_known; // false if there is no driver
    void *context;
} rg_gpu_context;
rg_gpu_context rg_gpu_save_context(void);
void rg_gpu_restore_context(rg_gpu_context saved);

// Queues a box that is not empty. `stream` is a cudaStream_t.
randgrid_status rg_gpu_fill(const rg_plan *plan, const rg_box *box, void *array, void *stream);

// Does the same for an array that is known to be on the device. The host may use `host_threads`
// threads for skip-ahead.
randgrid_status rg_gpu_launch(const rg_plan *plan, const rg_box *box, void *array, void *stream,
                              size_t host_threads);

// Queues a list of paths that is not empty, and whose ids are in device memory.
randgrid_status rg_gpu_fill_paths(const rg_plan *plan, const rg_path_list *list, void *array,
                                  void *stream);

// Computes the quantiles of arrays that are not empty, and waits for them. It sets `bad` to the
// first element that is out of range, or its index to RG_ALL_IN_RANGE.
randgrid_status rg_gpu_quantiles(const rg_quantile_arrays *arrays, void *stream,
                                 rg_bad_element *bad);

// A plan that has been set up on one device, so that a fill only has to launch kernels.
typedef struct {
    rg_plan plan; // Its tables point at `cells`, in device memory.
    int device;
    rg_gpu_size size;
    void *cells[RG_PLAN_TABLES], *of_family;
} rg_gpu_plan;

// Sets a plan up on the current device. `prepared` must not be moved until it is released. After a
// failure there is nothing to release.
randgrid_status rg_gpu_prepare(const rg_plan *plan, rg_gpu_plan *prepared);

// Does the same, for long fills that all lie within `range`.
randgrid_status rg_gpu_prepare_for_tiles(const rg_plan *plan, rg_run range, size_t host_threads,
                                         rg_gpu_plan *prepared);

randgrid_status rg_gpu_prepared_fill(const rg_gpu_plan *prepared, const rg_box *box, void *array,
                                     void *stream);
randgrid_status rg_gpu_prepared_fill_paths(const rg_gpu_plan *prepared, const rg_path_list *list,
                                           void *array, void *stream);
void rg_gpu_release(rg_gpu_plan *prepared);

randgrid_status rg_gpu_stream_open(const rg_plan *plan, const rg_stream_settings *settings,
                                   rg_tile_stream **stream);
