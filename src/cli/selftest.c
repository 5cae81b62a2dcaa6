// randgrid selftest: every back end of every rank against the known answers.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "cli/describe.h"
#include "cli/roster.h"
#include "recipe/known_answers.h"

enum { MOST_BACKENDS = 5 };

typedef struct {
    rg_roster_entry entry;
    uint64_t failed;
    char first_failure[512];
} result;

typedef struct {
    const rg_options *options;
    rg_json json;
    uint64_t backends, failed_backends;
} tally;

static randgrid_status check(const rg_backend *backend, const rg_known_answer *answer) {
    uint64_t checksum = 0;
    RG_TRY(rg_backend_tile_checksum(backend, &answer->dataset.recipe, 0, &checksum));
    if (strcmp(rg_digest_of_one_tile(checksum).hex, answer->digest.hex) == 0)
        return RANDGRID_OK;
    char *command = rg_generate_command("FILE", &answer->dataset);
    rg_set_error("wrong values for: %s", command ? command : "a known answer");
    free(command);
    return RG_FAILED;
}

static result test_backend(const rg_team *team, const rg_backend *backend) {
    result found = {.entry = rg_roster_entry_of(team, backend)};
    for (size_t number = 0; number < rg_known_answer_count(); number++) {
        const rg_known_answer answer = rg_known_answer_number(number);
        if (check(backend, &answer) != RANDGRID_OK && found.failed++ == 0)
            snprintf(found.first_failure, sizeof found.first_failure, "%s", rg_error_message());
    }
    return found;
}

static void put_json(rg_json *json, const result *found) {
    rg_json_object(json, NULL);
    rg_json_whole(json, "rank", (uint64_t)found->entry.rank);
    rg_json_text(json, "host", found->entry.host);
    rg_json_roster_entry(json, &found->entry);
    rg_json_whole(json, "checks", rg_known_answer_count());
    rg_json_whole(json, "failed", found->failed);
    rg_json_text(json, "first_failure", found->failed ? found->first_failure : NULL);
    rg_json_end(json);
}

static void put_text(const result *found) {
    const rg_roster_entry *entry = &found->entry;
    printf("rank %d on %s, %s (%s): ", entry->rank, entry->host, entry->is_gpu ? "cuda" : "cpu",
           entry->is_gpu ? entry->gpu.name : entry->isa);
    if (found->failed)
        printf("%" PRIu64 " of %zu checks FAILED; first, %s\n", found->failed,
               rg_known_answer_count(), found->first_failure);
    else
        printf("%zu checks passed\n", rg_known_answer_count());
}

static void take_results(void *context, const void *items, size_t count) {
    tally *self = context;
    for (const result *found = items; count > 0; found++, count--) {
        self->backends++;
        self->failed_backends += found->failed > 0;
        if (self->options->json)
            put_json(&self->json, found);
        else if (found->failed || !self->options->quiet)
            put_text(found);
    }
}

randgrid_status rg_selftest(rg_request *request) {
    const rg_team *team = request->team;
    rg_backend chosen;
    RG_TRY(rg_backend_choose(request, &chosen));
    if (chosen.why_no_gpu[0])
        rg_note(request, "rank 0 has no GPU to test: %s", chosen.why_no_gpu);
    result results[MOST_BACKENDS];
    size_t count = 0;
    for (rg_backend cpu = {.threads = 1}; (cpu.kernels = rg_kernels_available(count)) != NULL;)
        results[count++] = test_backend(team, &cpu);
    if (chosen.is_gpu)
        results[count++] = test_backend(team, &chosen);

    tally self = {.options = &request->options};
    const bool as_json = rg_leads(team) && request->options.json;
    if (as_json) {
        rg_json_object(&self.json, NULL);
        rg_json_list(&self.json, "results");
    }
    rg_team_gather(team, results, count, sizeof *results, take_results, &self);
    if (as_json) {
        rg_json_end(&self.json);
        rg_json_flag(&self.json, "passed", self.failed_backends == 0);
        rg_json_end(&self.json);
    }
    return rg_team_broadcast(
        team,
        self.failed_backends
            ? RG_FAILURE("the selftest failed on %" PRIu64 " of %" PRIu64 " back end%s",
                         self.failed_backends, self.backends, rg_plural(self.backends))
            : RANDGRID_OK,
        NULL, 0);
}
