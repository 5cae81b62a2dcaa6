// The command `devices`, which prints a line for each rank.
#include <stdio.h>

#include "cli/commands.h"
#include "cli/describe.h"

static void put_json(void *context, const void *items, size_t count) {
    rg_json *json = context;
    if (json->depth == 0) {
        rg_json_object(json, NULL);
        rg_json_list(json, "devices");
    }
    for (const rg_rank_backend *entry = items; count > 0; entry++, count--) {
        rg_json_object(json, NULL);
        rg_json_whole(json, "rank", (uint64_t)entry->rank);
        rg_json_text(json, "host", entry->host);
        rg_json_backend(json, entry);
        if (entry->is_gpu) {
            rg_json_whole(json, "device", (uint64_t)entry->gpu.ordinal);
            rg_json_text(json, "uuid", entry->gpu.uuid);
        } else if (entry->why_no_gpu[0]) {
            rg_json_text(json, "why_no_gpu", entry->why_no_gpu);
        }
        rg_json_end(json);
    }
}

static void put_text(void *context, const void *items, size_t count) {
    (void)context;
    for (const rg_rank_backend *entry = items; count > 0; entry++, count--) {
        if (entry->rank == 0)
            printf("%-5s %-16s %-8s %-8s %s\n", "rank", "host", "backend", "threads", "runs on");
        printf("%-5d %-16s %-8s %-8zu ", entry->rank, entry->host, entry->is_gpu ? "cuda" : "cpu",
               entry->threads);
        if (entry->is_gpu)
            printf("GPU %d: %s, %s\n", entry->gpu.ordinal, entry->gpu.name, entry->gpu.uuid);
        else if (entry->why_no_gpu[0])
            printf("%s (no GPU: %s)\n", entry->isa, entry->why_no_gpu);
        else
            puts(entry->isa);
    }
}

randgrid_status rg_devices(const rg_request *request) {
    rg_json json = {0};
    RG_TRY(rg_job_devices(&request->job, request->options.json ? put_json : put_text, &json));
    while (json.depth > 0)
        rg_json_end(&json);
    return RANDGRID_OK;
}
