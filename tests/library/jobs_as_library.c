// Run on four ranks. Each half of them calls the jobs on its own file. It prints nothing unless a
// check fails.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "job/generate.h"
#include "job/verify.h"
#include "job/without_file.h"
#include "recipe/resolve.h"

#define CHECK(condition) check((condition), #condition)

static void check(bool holds, const char *condition) {
    if (holds)
        return;
    fprintf(stderr, "%s is false: %s\n", condition, rg_error_message());
    exit(1);
}

static void end_job(const rg_team *team) { MPI_Abort(team->all, 1); }

static void keep_progress(void *latest, rg_progress_event event, double done, double total) {
    if (event == RG_PROGRESS_ENDS)
        *(double *)latest = done / total;
}

static void call_the_jobs(const rg_team *team, const randgrid_recipe *recipe, const char *path) {
    double progress = 0;
    const rg_job job = {.team = team,
                        .backend = RG_BACKEND_CPU,
                        .device = RG_ANY_DEVICE,
                        .callbacks = {.progress = keep_progress, .context = &progress}};
    static rg_generate_result made;
    static rg_verify_result verified;
    rg_named_recipe only = {.name = RG_MAIN_DATASET, .recipe = *recipe};
    CHECK(!rg_job_generate(&job, &(rg_generate_settings){.path = path},
                           (rg_named_recipes){&only, 1}, &made));
    CHECK(progress == rg_leads(team) && made.tiles_done == 4);
    CHECK(!rg_job_verify(&job, rg_generated_dataset(path), (rg_verify_settings){0}, &verified));
    only.digest = (rg_digest){""};
    CHECK(!rg_job_digest(&job, (rg_named_recipes){&only, 1}, &made.backends));
    CHECK(!rg_leads(team) || strcmp(only.digest.hex, verified.digest.hex) == 0);
    CHECK(rg_job_verify(&job, rg_generated_dataset("absent"), (rg_verify_settings){0}, &verified) ==
          RG_FAILED);
}

static bool has_hint(MPI_Info info, const char *key, const char *wanted) {
    char value[64];
    int found;
    MPI_Info_get(info, key, sizeof value - 1, value, &found);
    return found && strcmp(value, wanted) == 0;
}

static void check_hints(void) {
    const char *const pairs[] = {"striping_unit=4194304", "striping_factor=32",
                                 "romio_cb_write=enable"};
    MPI_Info info = rg_hints_info((rg_hints){pairs, 2});
    CHECK(has_hint(info, "striping_unit", "4194304") && has_hint(info, "stripe_size", "4194304"));
    CHECK(has_hint(info, "stripe_width", "32") && has_hint(info, "romio_cb_write", "disable"));
    MPI_Info_free(&info);
    info = rg_hints_info((rg_hints){pairs, 3});
    CHECK(has_hint(info, "romio_cb_write", "enable"));
    MPI_Info_free(&info);
}

int main(void) {
    int rank;
    MPI_Comm half;
    rg_team team;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
    rg_team_open(&team, half);
    team.end_job = end_job;
    randgrid_recipe recipe = rg_recipe_default(RANDGRID_MRG32K3A, RANDGRID_UNIFORM);
    recipe.count = 2000000;
    recipe.seed = (uint64_t)rank % 2;
    CHECK(!rg_recipe_resolve(&recipe, &recipe));
    call_the_jobs(&team, &recipe, rank % 2 ? "1.h5" : "0.h5");
    check_hints();
    CHECK(rg_team_largest(&team, rg_leads(&team) ? UINT64_MAX - 1 : 5) == UINT64_MAX - 1);
    rg_team_close(&team);
    MPI_Comm_free(&half);
    MPI_Finalize();
    return 0;
}
