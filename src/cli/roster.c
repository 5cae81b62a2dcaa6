#include "cli/roster.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/units.h"

rg_roster_entry rg_roster_entry_of(const rg_team *team, const rg_backend *backend) {
    rg_roster_entry entry = {.rank = team->rank,
                             .threads = backend->threads,
                             .is_gpu = backend->is_gpu,
                             .gpu = backend->gpu};
    memcpy(entry.host, team->host, sizeof entry.host);
    memcpy(entry.why_no_gpu, backend->why_no_gpu, sizeof entry.why_no_gpu);
    snprintf(entry.isa, sizeof entry.isa, "%s", backend->kernels->name);
    return entry;
}

static bool is_alike(const rg_roster_entry *a, const rg_roster_entry *b) {
    if (a->is_gpu || b->is_gpu)
        return strcmp(a->gpu.name, b->gpu.name) == 0;
    return a->threads == b->threads && strcmp(a->isa, b->isa) == 0;
}

static void count_entry(void *context, const void *items, size_t count) {
    rg_roster *roster = context;
    for (const rg_roster_entry *entry = items; count > 0; entry++, count--) {
        ++*(entry->is_gpu ? &roster->gpu_ranks : &roster->cpu_ranks);
        size_t kind = 0;
        while (kind < roster->kinds && !is_alike(entry, &roster->examples[kind]))
            kind++;
        if (kind == RG_MOST_KINDS)
            continue;
        if (kind == roster->kinds)
            roster->examples[roster->kinds++] = *entry;
        roster->ranks[kind]++;
    }
}

void rg_roster_call(const rg_request *request, const rg_backend *backend,
                    const randgrid_recipe *recipe, rg_roster *roster) {
    rg_roster_entry mine = rg_roster_entry_of(request->team, backend);
    if (!backend->is_gpu)
        mine.threads = (int)rg_backend_workers(backend, recipe, UINT64_MAX);
    *roster = (rg_roster){0};
    rg_team_gather(request->team, &mine, 1, sizeof mine, count_entry, roster);
    const char *why_no_gpu = "";
    for (size_t kind = 0; kind < roster->kinds; kind++) {
        const rg_roster_entry *entry = &roster->examples[kind];
        char detail[80];
        if (entry->is_gpu)
            snprintf(detail, sizeof detail, "cuda (%.64s)", entry->gpu.name);
        else
            snprintf(detail, sizeof detail, "cpu (%s, %d thread%s)", entry->isa, entry->threads,
                     rg_plural((uint64_t)entry->threads));
        const size_t used = strlen(roster->text);
        snprintf(roster->text + used, sizeof roster->text - used, "%s%s on %" PRIu64 " rank%s",
                 kind ? ", " : "", detail, roster->ranks[kind], rg_plural(roster->ranks[kind]));
        if (entry->why_no_gpu[0])
            why_no_gpu = entry->why_no_gpu;
    }
    if (request->options.backend == RG_BACKEND_AUTO)
        rg_note(request, "using %s%s%s", roster->text, *why_no_gpu ? "; no GPU: " : "", why_no_gpu);
}

void rg_json_roster_entry(rg_json *json, const rg_roster_entry *entry) {
    rg_json_text(json, "backend", entry->is_gpu ? "cuda" : "cpu");
    rg_json_whole(json, "threads", (uint64_t)entry->threads);
    rg_json_text(json, entry->is_gpu ? "gpu" : "isa", entry->is_gpu ? entry->gpu.name : entry->isa);
}

void rg_json_roster(rg_json *json, const rg_roster *roster) {
    const char *with_gpus = roster->cpu_ranks ? "mixed" : "cuda";
    rg_json_whole(json, "ranks", roster->gpu_ranks + roster->cpu_ranks);
    rg_json_text(json, "backend", roster->gpu_ranks ? with_gpus : "cpu");
    rg_json_list(json, "backends");
    for (size_t kind = 0; kind < roster->kinds; kind++) {
        rg_json_object(json, NULL);
        rg_json_roster_entry(json, &roster->examples[kind]);
        rg_json_whole(json, "ranks", roster->ranks[kind]);
        rg_json_end(json);
    }
    rg_json_end(json);
}
