// The command `selftest`.
#include "job/selftest.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/commands.h"
#include "cli/describe.h"
#include "job/known_answers.h"
#include "text/command.h"

typedef struct {
    const rg_options *options;
    rg_json json;
} report;

static void describe_failure(const rg_selftest_result *found, char *text, size_t capacity) {
    const rg_known_answer answer = rg_known_answer_number(found->first_failed);
    char *command = rg_generate_command("FILE", "TABLE", NULL, &answer.recipe);
    snprintf(text, capacity, "%s for: %s", found->error[0] ? found->error : "wrong values",
             command ? command : "a known answer");
    free(command);
}

static void put_json(rg_json *json, const rg_selftest_result *found, const char *failure) {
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

static void put_text(const rg_selftest_result *found, const char *failure) {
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
            put_json(&self->json, found, failure);
        else if (found->failed || !self->options->quiet)
            put_text(found, failure);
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
