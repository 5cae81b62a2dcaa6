#include "job/backend.h"

#include <inttypes.h>
#include <stdio.h>

#include "cpu/tile_stream.h"
#include "cpu/tiles.h"
#include "io/checksum.h"
#include "mpi/binding.h"

static randgrid_status find_gpu(const rg_job *job, rg_gpu *gpu) {
    const uint64_t wanted = job->device;
    int visible;
    RG_TRY(rg_gpu_count(&visible));
    if (wanted != RG_ANY_DEVICE && wanted >= (uint64_t)visible)
        return RG_FAILURE("there is no --device %" PRIu64 ": only %d GPU%s visible, counted from 0",
                          wanted, visible, visible == 1 ? " is" : "s are");
    int ordinal = job->team ? rg_default_device(job->team, visible) : 0;
    if (wanted != RG_ANY_DEVICE)
        ordinal = (int)wanted;
    if (rg_gpu_select(ordinal, gpu) != RANDGRID_OK)
        return RG_FAILURE("GPU %d: %s", ordinal, rg_error_message());
    return RANDGRID_OK;
}

static randgrid_status choose(const rg_job *job, size_t default_threads, bool tries_gpu,
                              rg_backend *backend) {
    *backend = (rg_backend){.threads = job->threads ? job->threads : default_threads};
    if (rg_kernels_choose(&backend->kernels) != RANDGRID_OK)
        return RANDGRID_BAD_ARGUMENT;
    const bool needs_gpu = job->backend == RG_BACKEND_CUDA || job->device != RG_ANY_DEVICE;
    if (!needs_gpu && !tries_gpu)
        return RANDGRID_OK;
    backend->is_gpu = find_gpu(job, &backend->gpu) == RANDGRID_OK;
    if (backend->is_gpu)
        return RANDGRID_OK;
    if (needs_gpu)
        return RG_FAILURE("cannot use the cuda back end: %s", rg_error_message());
    backend->gpu = (rg_gpu){0};
    snprintf(backend->why_no_gpu, sizeof backend->why_no_gpu, "%s", rg_error_message());
    return RANDGRID_OK;
}

// Starting a GPU takes longer than printing most slices, so here `auto` means the CPU.
randgrid_status rg_backend_choose_alone(const rg_job *job, rg_backend *backend) {
    return choose(job, 1, false, backend);
}

// Sites set OMP_NUM_THREADS to limit any program's threads, whether it uses OpenMP or not.
static size_t fair_threads(const rg_team *team) {
    const size_t cores = (size_t)rg_fair_share_of_cores(team);
    const char *text = getenv("OMP_NUM_THREADS");
    const long limit = text ? strtol(text, NULL, 10) : 0;
    return limit > 0 ? rg_min_u64(cores, (uint64_t)limit) : cores;
}

randgrid_status rg_backend_choose(const rg_job *job, rg_backend *backend) {
    _Static_assert(sizeof backend->gpu.uuid == RG_UUID_BYTES, "both hold a UUID");
    const rg_team *team = job->team;
    const size_t threads = fair_threads(team);
    RG_TRY(rg_team_agree(team, choose(job, threads, job->backend == RG_BACKEND_AUTO, backend)));
    uint64_t sharing = rg_shares_gpu(team, backend->gpu.uuid);
    rg_team_sum(team, &sharing, 1);
    if (sharing > 0)
        rg_job_note(job, RG_WARNING,
                    "%" PRIu64
                    " ranks share a GPU with another rank, which is slower than one each; "
                    "'randgrid devices' shows which",
                    sharing);
    return RANDGRID_OK;
}

randgrid_status rg_backend_status(const rg_backend *backend, randgrid_status status) {
    if (status == RANDGRID_OK || status == RG_STOPPED || !backend->is_gpu)
        return status;
    return RG_FAILURE("GPU %d (%s): %s", backend->gpu.ordinal, backend->gpu.name,
                      rg_error_message());
}

randgrid_status rg_backend_stream(const rg_backend *backend, const rg_plan *plan,
                                  const rg_run_list *tiles, rg_tile_stream **stream) {
    const rg_stream_settings settings = {tiles, backend->threads, rg_checksum};
    return rg_backend_status(
        backend, backend->is_gpu ? rg_gpu_stream_open(plan, &settings, stream)
                                 : rg_cpu_stream_open(plan, backend->kernels, &settings, stream));
}

size_t rg_backend_buffered_tiles(const rg_backend *backend, const rg_plan *plan, uint64_t tiles) {
    return 2 * (backend->is_gpu ? rg_gpu_batch_tiles(&plan->layout, tiles)
                                : rg_cpu_workers(plan, backend->threads, tiles));
}
