#include "cli/backend.h"

#include <inttypes.h>
#include <omp.h>
#include <stdio.h>

#include "cpu/engine.h"
#include "io/checksum.h"
#include "mpi/binding.h"

static randgrid_status find_gpu(const rg_request *request, rg_gpu *gpu) {
    const uint64_t wanted = request->options.device;
    int visible;
    RG_TRY(rg_gpu_count(&visible));
    if (wanted != RG_NOT_GIVEN && wanted >= (uint64_t)visible)
        return RG_FAILURE("there is no --device %" PRIu64 ": only %d GPU%s visible, counted from 0",
                          wanted, visible, visible == 1 ? " is" : "s are");
    int ordinal = request->team ? rg_default_device(request->team, visible) : 0;
    if (wanted != RG_NOT_GIVEN)
        ordinal = (int)wanted;
    if (rg_gpu_select(ordinal, gpu) != RANDGRID_OK)
        return RG_FAILURE("GPU %d: %s", ordinal, rg_error_message());
    return RANDGRID_OK;
}

static randgrid_status choose(const rg_request *request, int fair_threads, bool tries_gpu,
                              rg_backend *backend) {
    const rg_options *options = &request->options;
    *backend = (rg_backend){.threads = options->threads ? (int)options->threads : fair_threads};
    if (rg_kernels_choose(&backend->kernels) != RANDGRID_OK)
        return RANDGRID_BAD_ARGUMENT;
    const bool needs_gpu = options->backend == RG_BACKEND_CUDA || options->device != RG_NOT_GIVEN;
    if (!needs_gpu && !tries_gpu)
        return RANDGRID_OK;
    backend->is_gpu = find_gpu(request, &backend->gpu) == RANDGRID_OK;
    if (backend->is_gpu)
        return RANDGRID_OK;
    if (needs_gpu)
        return RG_FAILURE("cannot use the cuda back end: %s", rg_error_message());
    backend->gpu = (rg_gpu){0};
    snprintf(backend->why_no_gpu, sizeof backend->why_no_gpu, "%s", rg_error_message());
    return RANDGRID_OK;
}

// Starting a GPU takes longer than printing most slices, so here `auto` means the CPU.
randgrid_status rg_backend_choose_alone(const rg_request *request, rg_backend *backend) {
    return choose(request, 1, false, backend);
}

randgrid_status rg_backend_choose(const rg_request *request, rg_backend *backend) {
    _Static_assert(sizeof backend->gpu.uuid == RG_UUID_BYTES, "both hold a UUID");
    const rg_team *team = request->team;
    const int cores = rg_fair_share_of_cores(team);
    const int threads = cores < omp_get_max_threads() ? cores : omp_get_max_threads();
    RG_TRY(rg_team_agree(
        team, choose(request, threads, request->options.backend == RG_BACKEND_AUTO, backend)));
    uint64_t sharing = rg_shares_gpu(team, backend->gpu.uuid);
    rg_team_sum(team, &sharing, 1);
    if (sharing > 0)
        rg_warn(request,
                "%" PRIu64 " ranks share a GPU with another rank, which is slower than one each; "
                "'randgrid devices' shows which",
                sharing);
    return RANDGRID_OK;
}

randgrid_status rg_backend_outcome(const rg_backend *backend, randgrid_status status) {
    if (status == RANDGRID_OK)
        return RANDGRID_OK;
    if (backend->is_gpu)
        rg_set_error("GPU %d (%s): %s", backend->gpu.ordinal, backend->gpu.name,
                     rg_error_message());
    return RG_FAILED;
}

randgrid_status rg_backend_open(const rg_backend *backend, const randgrid_recipe *recipe,
                                uint64_t most_tiles, rg_engine **engine) {
    const rg_engine_settings settings = {backend->threads, most_tiles, rg_checksum};
    return rg_backend_outcome(
        backend, backend->is_gpu ? rg_gpu_engine_open(recipe, &settings, engine)
                                 : rg_cpu_engine_open(recipe, backend->kernels, &settings, engine));
}

size_t rg_backend_workers(const rg_backend *backend, const randgrid_recipe *recipe,
                          uint64_t most_tiles) {
    const rg_engine_settings settings = {backend->threads, most_tiles, rg_checksum};
    return backend->is_gpu ? rg_gpu_engine_workers(recipe, most_tiles)
                           : rg_cpu_engine_workers(recipe, &settings);
}

randgrid_status rg_backend_visit(const rg_backend *backend, const randgrid_recipe *recipe,
                                 const rg_run_list *tiles, bool in_order, rg_tile_visitor *visit,
                                 void *context) {
    if (tiles->total == 0)
        return RANDGRID_OK;
    rg_engine *engine;
    rg_tile_stream stream;
    RG_TRY(rg_backend_open(backend, recipe, tiles->total, &engine));
    randgrid_status status =
        rg_backend_outcome(backend, rg_tile_stream_open(&stream, recipe, engine, tiles, in_order));
    while (status == RANDGRID_OK && stream.left > 0) {
        rg_tile tile;
        status = rg_backend_outcome(backend, rg_tile_stream_next(&stream, &tile));
        if (status == RANDGRID_OK)
            status = visit(context, &tile);
    }
    engine->close(engine);
    rg_tile_stream_close(&stream);
    return status;
}

static randgrid_status keep_checksum(void *checksum, const rg_tile *tile) {
    *(uint64_t *)checksum = tile->checksum;
    return RANDGRID_OK;
}

randgrid_status rg_backend_tile_checksum(const rg_backend *backend, const randgrid_recipe *recipe,
                                         uint64_t tile, uint64_t *checksum) {
    rg_run only = {tile, 1};
    const rg_run_list tiles = rg_run_list_of(&only);
    return rg_backend_visit(backend, recipe, &tiles, true, keep_checksum, checksum);
}

randgrid_status rg_backend_check_sample(const rg_backend *backend, const randgrid_recipe *recipe,
                                        uint64_t tile) {
    if (!backend->is_gpu)
        return RANDGRID_OK;
    const rg_backend cpu = {.kernels = backend->kernels, .threads = 1};
    uint64_t from_gpu = 0;
    uint64_t from_cpu = 0;
    RG_TRY(rg_backend_tile_checksum(backend, recipe, tile, &from_gpu));
    RG_TRY(rg_backend_tile_checksum(&cpu, recipe, tile, &from_cpu));
    if (from_gpu == from_cpu)
        return RANDGRID_OK;
    return rg_backend_outcome(
        backend, RG_FAIL(RANDGRID_DEVICE_FAILED,
                         "its values differ from the CPU's, so nothing was written. Run 'randgrid "
                         "selftest', or use --backend cpu"));
}
