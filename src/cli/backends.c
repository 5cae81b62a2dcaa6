// The two commands that report on the ranks' back ends. `devices` prints a line for each rank, and
// `selftest` checks each back end against the known answers.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/commands.h"
#include "cli/reports.h"
#include "job/known_answers.h"
#include "job/selftest.h"
#include "text/command.h"

static void put_device_json(void *context, const void *items, size_t count) {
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

static void put_device_text(void *context, const void *items, size_t count) {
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
    RG_TRY(rg_job_devices(&request->job, request->options.json ? put_device_json : put_device_text,
                          &json));
    while (json.depth > 0)
        rg_json_end(&json);
    return RANDGRID_OK;
}

typedef struct {
    const rg_options *options;
    rg_json json;
} report;

static void describe_failure(const rg_selftest_result *found, char *text, size_t capacity) {
    const rg_known_answer answer = rg_known_answer_number(found->first_failed);
    char *command = rg_generate_command("FILE", &(randgrid_variable){.recipe = &answer.recipe}, 1,
                                        RG_TYPE_MANY_NUMBERS);
    snprintf(text, capacity, "%s for: %s", found->error[0] ? found->error : "wrong values",
             command ? command : "a known answer");
    free(command);
}

static void put_result_json(rg_json *json, const rg_selftest_result *found, const char *failure) {
    if (json->depth == 0) {
        rg_json_object(json, NULL);
        rg_json_list(json, "results");
    }
    rg_json_object(json, NULL);
    rg_json_whole(json, "rank", (uint64_t)found->backend.rank);
    rg_json_text(json, "host", found->backend.host);
    rg_json_backend(json, &found->backend);
    rg_json_whole(json, "checks", rg_known_answer_count());
    rg_json_whole(json, "failed", found->failed);
    rg_json_text(json, "first_failure", found->failed ? failure : NULL);
    rg_json_end(json);
}

static void put_result_text(const rg_selftest_result *found, const char *failure) {
    const rg_rank_backend *backend = &found->backend;
    printf("rank %d on %s, %s (%s): ", backend->rank, backend->host,
           backend->is_gpu ? "cuda" : "cpu", backend->is_gpu ? backend->gpu.name : backend->isa);
    if (found->failed)
        printf("%" PRIu64 " of %zu checks FAILED; first, %s\n", found->failed,
               rg_known_answer_count(), failure);
    else
        printf("%zu checks passed\n", rg_known_answer_count());
}

static void take_results(void *context, const void *items, size_t count) {
    report *self = context;
    for (const rg_selftest_result *found = items; count > 0; found++, count--) {
        char failure[1024];
        describe_failure(found, failure, sizeof failure);
        if (self->options->json)
            put_result_json(&self->json, found, failure);
        else if (found->failed || !self->options->quiet)
            put_result_text(found, failure);
    }
}

randgrid_status rg_selftest(const rg_request *request) {
    report self = {.options = &request->options};
    const randgrid_status status = rg_job_selftest(&request->job, take_results, &self);
    if (self.json.depth > 0) {
        rg_json_end(&self.json);
        rg_json_flag(&self.json, "passed", status == RANDGRID_OK);
        rg_json_end(&self.json);
    }
    return status;
}
