#include "mpi/launcher.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool under_mpirun(void) { return getenv("OMPI_COMM_WORLD_SIZE") != NULL; }

static long number_in(const char *variable) {
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

// A shell from `srun --pty` belongs to a step too, but the commands typed in it are not its tasks.
static long srun_tasks(void) {
    return under_mpirun() || getenv("SLURM_PTY_PORT") ? 0 : number_in("SLURM_STEP_NUM_TASKS");
}

void rg_launcher_prepare(void) {
    // Open MPI's default component sends every byte through one process and, from 3 ranks up,
    // reports success for writes that failed.
    setenv("OMPI_MCA_fcoll", "individual", 0);
    // Nothing here uses a shared file pointer, and these two make side files.
    setenv("OMPI_MCA_sharedfp", "^lockedfile,individual", 0);
    const bool launched = under_mpirun() || getenv("PMIX_RANK") || getenv("PMI_RANK") ||
                          getenv("SLURM_STEP_NUM_TASKS");
    if (!launched) {
        // A lone process needs neither a daemon (and ssh) nor a search for networks.
        setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
        setenv("OMPI_MCA_pml", "ob1", 0);
        setenv("OMPI_MCA_btl", "self", 0);
    }
}

bool rg_launcher_aggregates_writes(void) {
    const char *component = getenv("OMPI_MCA_fcoll");
    return component && strcmp(component, "individual") != 0;
}

static bool is_launchers_child(void) {
    char path[64];
    char name[32] = " ";
    snprintf(path, sizeof path, "/proc/%ld/comm", (long)getppid());
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    const bool named = fgets(name + 1, sizeof name - 1, file) != NULL;
    fclose(file);
    return named &&
           strstr(" mpirun\n mpiexec\n orterun\n orted\n prterun\n prted\n slurmstepd\n", name);
}

bool rg_launcher_started_another_first(void) {
    return number_in(under_mpirun() ? "OMPI_COMM_WORLD_RANK" : "SLURM_PROCID") > 0 &&
           is_launchers_child();
}

randgrid_status rg_launcher_check_size(int mpi_size) {
    if (mpi_size > 1 || srun_tasks() <= 1)
        return RANDGRID_OK;
    return RG_FAILURE("srun started %ld separate copies, not one MPI job: use srun --mpi=pmix, or "
                      "mpirun. If each task is meant to work alone, unset SLURM_STEP_NUM_TASKS",
                      srun_tasks());
}

bool rg_launcher_shows_terminal(void) {
    const char *terminal = getenv("TERM");
    if (terminal && strcmp(terminal, "dumb") == 0)
        return false;
    if (!under_mpirun())
        return isatty(STDERR_FILENO);
    // mpirun, the leader's parent, copies a pipe to its own standard error.
    char link[64];
    char target[64] = "";
    snprintf(link, sizeof link, "/proc/%ld/fd/2", (long)getppid());
    return readlink(link, target, sizeof target - 1) > 0 &&
           (strncmp(target, "/dev/pts/", 9) == 0 || strncmp(target, "/dev/tty", 8) == 0);
}
