// This job runs inside a user's program, where collective writes are unsafe. It cannot choose
// MPI-IO's collective component, and Open MPI's default one loses failed writes. Nor may it abort
// the program, which is the only way out when a collective write fails on some ranks. So in each
// round every rank writes its own tiles by independent transfers, and the ranks then agree on the
// outcome.
#include "job/write_dataset.h"

#include <errno.h>
#include <string.h>

#include "io/attributes.h"
#include "io/file/user_file.h"
#include "io/values.h"
#include "job/tile_loop.h"

enum { LONGEST_NAME = 255, METADATA_BYTES = 64 << 10 };

typedef struct {
    const rg_job *job;
    rg_backend backend;
    rg_plan plan;
    rg_user_file user_file;
    hid_t group;
    const char *leaf; // the dataset's name within the group
    rg_hdf5_values target;
    haddr_t values_at;
} run;

static randgrid_status find_place(run *self, hid_t location) {
    const char *name = self->target.name;
    rg_path parent = {"."};
    self->leaf = rg_name_of(name);
    if (!*self->leaf || strlen(self->leaf) > LONGEST_NAME || strlen(name) >= sizeof parent.text)
        return RG_REFUSAL("a dataset's name has 1 to %d bytes after its last slash", LONGEST_NAME);
    if (self->leaf > name)
        snprintf(parent.text, sizeof parent.text, "%.*s", (int)(self->leaf - name), name);
    self->group = H5Gopen2(location, parent.text, H5P_DEFAULT);
    if (self->group < 0)
        return RG_REFUSAL("'%s' has no group '%s'", self->user_file.path.text, parent.text);
    if (strcmp(self->leaf, ".") == 0 || H5Lexists(self->group, self->leaf, H5P_DEFAULT) != 0)
        return RG_REFUSAL("'%s' already exists in '%s'", name, self->user_file.path.text);
    return RANDGRID_OK;
}

static randgrid_status agree_on(const run *self, bool succeeded) {
    return rg_team_agree(self->job->team,
                         succeeded ? RANDGRID_OK
                                   : RG_FAILURE("cannot write '%s': %s", self->target.name,
                                                rg_hdf5_transfer_cause(errno).text));
}

static randgrid_status write_tile(void *context, const rg_tile *tile) {
    const run *self = context;
    const size_t bytes = self->plan.layout.value_bytes;
    RG_TRY(rg_values_write(&self->target, tile->range, tile->values));
    rg_file_start_writeback(&self->user_file.plain, self->values_at + tile->range.first * bytes,
                            tile->range.count * bytes);
    return RANDGRID_OK;
}

static randgrid_status write_all_tiles(run *self, rg_digest *digest) {
    const rg_team *team = self->job->team;
    const rg_layout *layout = &self->plan.layout;
    const rg_run mine = rg_team_part(team, rg_tile_count(layout));
    RG_TRY(rg_team_agree(team, mine.count > 0
                                   ? rg_check_gpu_on_tile(&self->backend, &self->plan, mine.first)
                                   : RANDGRID_OK));
    rg_progress progress = rg_progress_begin(self->job, 0, (double)rg_dataset_bytes(layout));
    const rg_tile_loop loop = {.job = self->job,
                               .layout = layout,
                               .plan = &self->plan,
                               .backend = &self->backend,
                               .needs_values = true,
                               .use = write_tile,
                               .context = self,
                               .progress = &progress,
                               .rounds = &(rg_rounds){0}};
    const randgrid_status status = rg_digest_all_tiles(team, &loop, digest);
    rg_progress_end(&progress);
    return status;
}

static randgrid_status read_recipe_back(const run *self) {
    rg_description about;
    rg_file_drop_cache(&self->user_file.plain);
    if (rg_values_describe(self->target.values, "it", &about) != RANDGRID_OK)
        return RG_FAILURE("the recipe of '%s' was not written: %s", self->target.name,
                          rg_error_message());
    return RANDGRID_OK;
}

// The dimension scales are attached last. A scale is shared with other datasets, and after a
// failure it would otherwise refer to a dataset that has been removed.
static randgrid_status create_and_fill(run *self) {
    rg_hdf5_values *target = &self->target;
    rg_digest digest;
    errno = 0;
    target->values =
        rg_values_create(self->group, self->leaf, target->recipe, H5D_ALLOC_TIME_EARLY);
    RG_TRY(agree_on(self, target->values >= 0));
    self->values_at = H5Dget_offset(target->values);
    RG_TRY(rg_user_file_sync(&self->user_file));
    RG_TRY(rg_team_agree(self->job->team, read_recipe_back(self)));
    RG_TRY(write_all_tiles(self, &digest));
    RG_TRY(agree_on(self, rg_attributes_set_digest(target->values, &digest)));
    RG_TRY(rg_user_file_sync(&self->user_file));
    RG_TRY(agree_on(self, rg_values_name_axes(self->group, self->leaf, target->recipe) &&
                              rg_attributes_set_complete(target->values)));
    return rg_user_file_sync(&self->user_file);
}

static randgrid_status write_dataset(run *self, hid_t location) {
    const rg_team *team = self->job->team;
    const randgrid_recipe *recipe = self->target.recipe;
    RG_TRY(rg_user_file_open(&self->user_file, team, location, true));
    RG_TRY(rg_team_agree(team, find_place(self, location)));
    RG_TRY(rg_team_agree(team, rg_plan_of_resolved(recipe, &self->plan)));
    RG_TRY(
        rg_backend_choose(self->job, rg_cpu_seconds_for(self->job, &self->plan), &self->backend));
    RG_TRY(rg_user_file_reserve(&self->user_file, rg_dataset_bytes(&self->plan.layout) +
                                                      METADATA_BYTES +
                                                      rg_count_numbers(recipe) * sizeof(double)));
    const rg_numbers_names beside = rg_numbers_names_of(self->group, self->leaf, recipe);
    const randgrid_status status = create_and_fill(self);
    rg_hdf5_release(&self->target.values);
    if (status == RANDGRID_OK)
        return status;
    H5Ldelete(self->group, self->leaf, H5P_DEFAULT);
    for (size_t k = 0; k < beside.count; k++)
        H5Ldelete(self->group, beside.of[k].text, H5P_DEFAULT);
    return status;
}

randgrid_status rg_job_write_dataset(const rg_job *job, hid_t location, const char *name,
                                     const randgrid_recipe *recipe) {
    run self = {.job = job, .group = H5I_INVALID_HID, .target = {H5I_INVALID_HID, recipe, name}};
    const randgrid_status status = write_dataset(&self, location);
    rg_hdf5_release(&self.group);
    rg_user_file_close(&self.user_file);
    rg_plan_release(&self.plan);
    return status;
}
