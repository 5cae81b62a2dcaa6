// librandgrid_hdf5's public functions. The library has its own copy of the back ends, and hands its
// messages over to librandgrid's randgrid_last_error().
#include <randgrid/hdf5.h>

#include "cuda/gpu.h"
#include "io/file/user_file.h"
#include "job/verify.h"
#include "job/write_dataset.h"
#include "mpi/team.h"
#include "recipe/resolve.h"

_Static_assert((int)RANDGRID_CPU == RG_BACKEND_CPU && (int)RANDGRID_CUDA == RG_BACKEND_CUDA,
               "a backend is passed on as it is");
enum { MAX_THREADS = 4096 };

typedef struct {
    hid_t location;
    const char *name;
    const randgrid_recipe *recipe; // the recipe to write, or NULL when verifying
    const randgrid_hdf5_settings *given;
    randgrid_hdf5_settings settings;
    rg_job job;
} call;

typedef randgrid_status work(call *self);

static void pass_progress(void *settings, rg_progress_event event, double done, double total) {
    const randgrid_hdf5_settings *self = settings;
    if (self->progress && event != RG_PROGRESS_ENDS)
        self->progress(self->context, done, total);
}

static randgrid_status check_settings(const randgrid_hdf5_settings *given) {
    if (given->backend > RANDGRID_CUDA || given->device < -1 || given->threads > MAX_THREADS)
        return RG_REFUSAL("the settings need a known backend, a device of -1 or more, and at most "
                          "%d threads",
                          MAX_THREADS);
    if (given->backend == RANDGRID_CPU && given->device >= 0)
        return RG_REFUSAL("a device does not apply to RANDGRID_CPU");
    return RANDGRID_OK;
}

static randgrid_status take_arguments(call *self) {
    RG_TRY(rg_checksum_check_library());
    if (!self->name)
        return RG_REFUSAL("the name is NULL");
    if (self->given) {
        RG_TRY(check_settings(self->given));
        self->settings = *self->given;
    }
    self->job.backend = (rg_backend_option)self->settings.backend;
    self->job.device = self->settings.device < 0 ? RG_ANY_DEVICE : (uint64_t)self->settings.device;
    self->job.threads = self->settings.threads;
    self->job.callbacks = (rg_callbacks){.progress = pass_progress, .context = &self->settings};
    return RANDGRID_OK;
}

static randgrid_status run_in_team(call *self, work *run) {
    const rg_team *team = self->job.team;
    RG_TRY(rg_team_agree(team, take_arguments(self)));
    if (!rg_team_all_same(team, rg_checksum(self->name, strlen(self->name))))
        return RG_REFUSAL("the dataset's name is not the same on every rank");
    const bool may_use_gpu = self->job.backend != RG_BACKEND_CPU;
    const rg_gpu_context callers = may_use_gpu ? rg_gpu_save_context() : (rg_gpu_context){0};
    const randgrid_status status = run(self);
    rg_gpu_restore_context(callers);
    return status;
}

static randgrid_status check_communicator(MPI_Comm communicator) {
    int has_started;
    int has_ended;
    int is_between_groups = 0;
    MPI_Initialized(&has_started);
    MPI_Finalized(&has_ended);
    if (!has_started || has_ended)
        return RG_REFUSAL("MPI is not running: call this between MPI_Init and MPI_Finalize");
    if (communicator != MPI_COMM_NULL)
        MPI_Comm_test_inter(communicator, &is_between_groups);
    if (communicator == MPI_COMM_NULL || is_between_groups)
        return RG_REFUSAL("the communicator is MPI_COMM_NULL or an intercommunicator");
    return RANDGRID_OK;
}

static randgrid_status hand_over(randgrid_status status) {
    return status == RANDGRID_OK ? status : randgrid_fail(status, rg_error_for_library());
}

static randgrid_status run_on_communicator(MPI_Comm communicator, call self, work *run) {
    rg_team team;
    randgrid_status status;
    RG_TRY(hand_over(check_communicator(communicator)));
    rg_team_open(&team, communicator);
    self.job.team = &team;
    self.settings = (randgrid_hdf5_settings)RANDGRID_HDF5_SETTINGS_INIT;
    H5E_BEGIN_TRY { status = run_in_team(&self, run); }
    H5E_END_TRY;
    rg_team_close(&team);
    return hand_over(status);
}

static randgrid_status write_dataset(call *self) {
    randgrid_recipe recipe;
    RG_TRY(rg_team_agree(self->job.team, rg_recipe_resolve(self->recipe, &recipe)));
    RG_TRY(rg_team_check_same_recipe(self->job.team, &recipe));
    return rg_job_write_dataset(&self->job, self->location, self->name, &recipe);
}

static randgrid_status verify_dataset(call *self) {
    rg_user_file file;
    rg_verify_result result;
    RG_DATASET(dataset);
    randgrid_status status = rg_user_file_open(&file, self->job.team, self->location, false);
    if (status == RANDGRID_OK)
        status = rg_dataset_open_at(&dataset, self->job.team, self->location, self->name);
    if (status == RANDGRID_OK)
        status = rg_team_agree(self->job.team, rg_verify_dataset(&self->job, &dataset,
                                                                 (rg_verify_settings){0}, &result));
    rg_user_file_close(&file);
    return status;
}

randgrid_status randgrid_hdf5_write(MPI_Comm communicator, hid_t location, const char *name,
                                    const randgrid_recipe *recipe,
                                    const randgrid_hdf5_settings *settings) {
    return run_on_communicator(communicator, (call){location, name, recipe, .given = settings},
                               write_dataset);
}

randgrid_status randgrid_hdf5_verify(MPI_Comm communicator, hid_t location, const char *name,
                                     const randgrid_hdf5_settings *settings) {
    return run_on_communicator(communicator, (call){location, name, .given = settings},
                               verify_dataset);
}

// A handle can be converted only while MPI runs.
static MPI_Comm from_fortran(MPI_Fint handle) {
    return check_communicator(MPI_COMM_SELF) == RANDGRID_OK ? MPI_Comm_f2c(handle) : MPI_COMM_NULL;
}

randgrid_status randgrid_hdf5_write_f(MPI_Fint communicator, hid_t location, const char *name,
                                      const randgrid_recipe *recipe,
                                      const randgrid_hdf5_settings *settings) {
    return randgrid_hdf5_write(from_fortran(communicator), location, name, recipe, settings);
}

randgrid_status randgrid_hdf5_verify_f(MPI_Fint communicator, hid_t location, const char *name,
                                       const randgrid_hdf5_settings *settings) {
    return randgrid_hdf5_verify(from_fortran(communicator), location, name, settings);
}

static randgrid_status read_recipe(hid_t location, const char *name, randgrid_recipe *recipe) {
    RG_DATASET(dataset);
    if (!name || !recipe)
        return RG_REFUSAL("the name or the recipe is NULL");
    RG_TRY(rg_check_location(location));
    RG_TRY(rg_dataset_open_at(&dataset, NULL, location, name));
    *recipe = *rg_dataset_recipe(&dataset);
    return RANDGRID_OK;
}

randgrid_status randgrid_hdf5_read_recipe(hid_t location, const char *name,
                                          randgrid_recipe *recipe) {
    randgrid_status status;
    H5E_BEGIN_TRY { status = read_recipe(location, name, recipe); }
    H5E_END_TRY;
    return hand_over(status);
}
