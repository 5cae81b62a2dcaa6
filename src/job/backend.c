#include "job/backend.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/strings.h"
#include "base/system.h"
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

static bool is_left_open(const rg_job *job) {
    return job->backend == RG_BACKEND_AUTO && job->device == RG_ANY_DEVICE;
}

// The first piece is not counted, since it includes setting the generator up.
double rg_cpu_seconds_for(const rg_job *job, const rg_plan *plan) {
    enum { PIECES = 4, PIECE_VALUES = 1 << 14 };
    const uint64_t values = rg_value_count(&plan->layout);
    const rg_kernels *kernels;
    // Any recipe makes one tile in far less time than a GPU takes to start.
    if (!is_left_open(job) || values <= RG_TILE_VALUES ||
        rg_kernels_choose(&kernels) != RANDGRID_OK)
        return 0;
    double *buffer = malloc(PIECE_VALUES * sizeof *buffer);
    rg_cursor cursor = rg_cursor_of(plan, kernels);
    double quickest = INFINITY;
    for (uint64_t piece = 0; buffer && piece < PIECES; piece++) {
        const double started = rg_now();
        if (rg_cursor_fill(&cursor, (rg_run){piece * PIECE_VALUES, PIECE_VALUES}, buffer) !=
            RANDGRID_OK)
            break;
        (void)rg_checksum(buffer, PIECE_VALUES * plan->layout.value_bytes);
        if (piece > 0)
            quickest = fmin(quickest, rg_now() - started);
    }
    rg_cursor_close(&cursor);
    free(buffer);
    return quickest / PIECE_VALUES * (double)values;
}

static double gpu_start_seconds(void) {
    const char *text = getenv("RANDGRID_GPU_START_SECONDS");
    return text && *text ? strtod(text, NULL) : 1;
}

randgrid_status rg_backend_choose(const rg_job *job, double cpu_seconds, rg_backend *backend) {
    _Static_assert(sizeof backend->gpu.uuid == RG_UUID_BYTES, "both hold a UUID");
    const rg_team *team = job->team;
    const size_t threads = fair_threads(team);
    const double own_seconds =
        cpu_seconds / team->size / (double)(job->threads ? job->threads : threads);
    const bool is_long = rg_team_largest(team, own_seconds >= gpu_start_seconds());
    RG_TRY(rg_team_agree(team, choose(job, threads, is_left_open(job) && is_long, backend)));
    backend->is_too_short_for_gpu = is_left_open(job) && !is_long;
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
                                  const rg_run_list *tiles, bool needs_values,
                                  rg_tile_stream **stream) {
    const rg_stream_settings settings = {
        tiles,       backend->threads,         needs_values,
        rg_checksum, rg_secret_of_checksums(), .finished = *stream};
    *stream = NULL;
    return rg_backend_status(
        backend, backend->is_gpu ? rg_gpu_stream_open(plan, &settings, stream)
                                 : rg_cpu_stream_open(plan, backend->kernels, &settings, stream));
}

size_t rg_backend_buffered_tiles(const rg_backend *backend, const rg_plan *plan, uint64_t tiles) {
    const size_t batch = backend->is_gpu ? rg_tiles_that_fit(&plan->layout, RG_BATCH_BYTES, tiles)
                                         : rg_cpu_batch_tiles(plan, backend->threads, tiles);
    return rg_min_u64(tiles, 2 * batch);
}

rg_rank_backend rg_rank_backend_of(const rg_team *team, const rg_backend *backend) {
    rg_rank_backend entry = {.rank = team->rank,
                             .threads = backend->threads,
                             .is_gpu = backend->is_gpu,
                             .gpu = backend->gpu};
    memcpy(entry.host, team->host, sizeof entry.host);
    memcpy(entry.why_no_gpu, backend->why_no_gpu, sizeof entry.why_no_gpu);
    snprintf(entry.isa, sizeof entry.isa, "%s", backend->kernels->name);
    return entry;
}

static bool is_alike(const rg_rank_backend *a, const rg_rank_backend *b) {
    if (a->is_gpu || b->is_gpu)
        return strcmp(a->gpu.name, b->gpu.name) == 0;
    return a->threads == b->threads && strcmp(a->isa, b->isa) == 0;
}

static void count_entry(void *context, const void *items, size_t count) {
    rg_backend_summary *backends = context;
    for (const rg_rank_backend *entry = items; count > 0; entry++, count--) {
        ++*(entry->is_gpu ? &backends->gpu_ranks : &backends->cpu_ranks);
        size_t kind = 0;
        while (kind < backends->kinds && !is_alike(entry, &backends->examples[kind]))
            kind++;
        if (kind == RG_MAX_KINDS)
            continue;
        if (kind == backends->kinds)
            backends->examples[backends->kinds++] = *entry;
        backends->ranks[kind]++;
    }
}

void rg_summarize_backends(const rg_job *job, const rg_backend *backend, const rg_plan *plan,
                           rg_backend_summary *backends) {
    rg_rank_backend mine = rg_rank_backend_of(job->team, backend);
    if (!backend->is_gpu)
        mine.threads = rg_cpu_workers(plan, backend->threads, UINT64_MAX);
    *backends = (rg_backend_summary){0};
    rg_team_gather(job->team, &mine, 1, sizeof mine, count_entry, backends);
    const char *why_no_gpu = "";
    for (size_t kind = 0; kind < backends->kinds; kind++) {
        const rg_rank_backend *entry = &backends->examples[kind];
        char detail[80];
        if (entry->is_gpu)
            snprintf(detail, sizeof detail, "cuda (%.64s)", entry->gpu.name);
        else
            snprintf(detail, sizeof detail, "cpu (%s, %zu thread%s)", entry->isa, entry->threads,
                     rg_plural(entry->threads));
        const size_t used = strlen(backends->text);
        snprintf(backends->text + used, sizeof backends->text - used, "%s%s on %" PRIu64 " rank%s",
                 kind ? ", " : "", detail, backends->ranks[kind], rg_plural(backends->ranks[kind]));
        if (entry->why_no_gpu[0])
            why_no_gpu = entry->why_no_gpu;
    }
    if (backend->is_too_short_for_gpu)
        rg_job_note(job, RG_NOTE, "using %s; the job is too short to be worth starting a GPU",
                    backends->text);
    else if (job->backend == RG_BACKEND_AUTO)
        rg_job_note(job, RG_NOTE, "using %s%s%s", backends->text, *why_no_gpu ? "; no GPU: " : "",
                    why_no_gpu);
}

randgrid_status rg_job_devices(const rg_job *job, rg_take_items *take, void *context) {
    rg_backend backend;
    RG_TRY(rg_backend_choose(job, INFINITY, &backend));
    const rg_rank_backend mine = rg_rank_backend_of(job->team, &backend);
    rg_team_gather(job->team, &mine, 1, sizeof mine, take, context);
    return RANDGRID_OK;
}
