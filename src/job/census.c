#include "job/census.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/units.h"
#include "job/visit.h"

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
        mine.threads = rg_visit_workers(backend, plan, UINT64_MAX);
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
    if (job->backend == RG_BACKEND_AUTO)
        rg_job_note(job, RG_NOTE, "using %s%s%s", backends->text, *why_no_gpu ? "; no GPU: " : "",
                    why_no_gpu);
}

randgrid_status rg_job_devices(const rg_job *job, rg_take_items *take, void *context) {
    rg_backend backend;
    RG_TRY(rg_backend_choose(job, &backend));
    const rg_rank_backend mine = rg_rank_backend_of(job->team, &backend);
    rg_team_gather(job->team, &mine, 1, sizeof mine, take, context);
    return RANDGRID_OK;
}
