#include "job/selftest.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/strings.h"
#include "job/known_answers.h"
#include "job/tile_loop.h"

enum { MAX_BACKENDS = 5 };

static randgrid_status check(const rg_backend *backend, size_t number, bool *is_right) {
    const rg_known_answer answer = rg_known_answer_number(number);
    RG_PLAN(plan);
    uint64_t checksum = 0;
    RG_TRY(rg_plan_of_resolved(&answer.recipe, &plan));
    RG_TRY(rg_tile_checksum(backend, &plan, 0, &checksum));
    *is_right = strcmp(rg_digest_of_one_tile(checksum).hex, answer.digest.hex) == 0;
    return RANDGRID_OK;
}

static rg_selftest_result test_backend(const rg_team *team, const rg_backend *backend) {
    rg_selftest_result found = {.backend = rg_rank_backend_of(team, backend)};
    for (size_t number = 0; number < rg_known_answer_count(); number++) {
        bool is_right = false;
        const randgrid_status status = check(backend, number, &is_right);
        if (is_right || found.failed++ > 0)
            continue;
        found.first_failed = number;
        snprintf(found.error, sizeof found.error, "%s",
                 status == RANDGRID_OK ? "" : rg_error_message());
    }
    return found;
}

randgrid_status rg_job_selftest(const rg_job *job, rg_take_items *take, void *context) {
    const rg_team *team = job->team;
    rg_backend chosen;
    RG_TRY(rg_backend_choose(job, INFINITY, &chosen));
    if (chosen.why_no_gpu[0])
        rg_job_note(job, RG_NOTE, "rank 0 has no GPU to test: %s", chosen.why_no_gpu);
    rg_selftest_result results[MAX_BACKENDS];
    size_t count = 0;
    for (rg_backend cpu = {.threads = 1}; (cpu.kernels = rg_kernels_available(count)) != NULL;)
        results[count++] = test_backend(team, &cpu);
    if (chosen.is_gpu)
        results[count++] = test_backend(team, &chosen);
    rg_team_gather(team, results, count, sizeof *results, take, context);

    uint64_t tally[2] = {0, count}; // back ends that failed, and all
    for (size_t k = 0; k < count; k++)
        tally[0] += results[k].failed > 0;
    rg_team_sum(team, tally, 2);
    if (tally[0] == 0)
        return RANDGRID_OK;
    return RG_FAILURE("the selftest failed on %" PRIu64 " of %" PRIu64 " back end%s", tally[0],
                      tally[1], rg_plural(tally[1]));
}
