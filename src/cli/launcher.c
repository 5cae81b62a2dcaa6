#include "cli/launcher.h"

#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/integers.h"

typedef struct {
    const char *name, *size_variable, *rank_variable;
} launcher;

// The launchers are looked for in this order. mpirun and mpiexec come before srun because they may
// be started inside a Slurm step, whose variables they inherit.
enum { MPIRUN, MPIEXEC, SRUN };
static const launcher launchers[] = {
    [MPIRUN] = {"Open MPI's mpirun", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
    [MPIEXEC] = {"a PMI launcher, such as MPICH's mpiexec or srun --mpi=pmi2,", "PMI_SIZE",
                 "PMI_RANK"},
    [SRUN] = {"srun", "SLURM_STEP_NUM_TASKS", "SLURM_PROCID"},
};

static long number_in(const char *variable) {
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

// Returns the launcher that started this process, or NULL if there was none.
static const launcher *find_launcher(void) {
    for (size_t k = 0; k < RG_LENGTH(launchers); k++)
        if (getenv(launchers[k].size_variable))
            return &launchers[k];
    return NULL;
}

static bool has_name(long process, const char *names) {
    char path[64];
    char name[32] = " ";
    snprintf(path, sizeof path, "/proc/%ld/comm", process);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    const bool named = fgets(name + 1, sizeof name - 1, file) != NULL;
    fclose(file);
    return named && strstr(names, name);
}

static bool is_launchers_child(void) {
    return has_name(getppid(), " mpirun\n mpiexec\n orterun\n orted\n prterun\n prted\n prte\n"
                               " hydra_pmi_proxy\n slurmstepd\n");
}

static bool has_terminal(void) {
    const int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC);
    if (terminal >= 0)
        close(terminal);
    return terminal >= 0;
}

// Whether this process has a Slurm step's variables without being one of several tasks of that
// step. The shell of `srun --pty` is a task, but the commands typed in it are not. If srun is typed
// in that shell, its tasks inherit the shell's variables but not its terminal, which tells the two
// cases apart.
static bool is_alone_in_slurm_step(void) {
    const bool by_mpiexec = getenv("MPI_LOCALNRANKS") != NULL;
    if (!getenv("SLURM_STEP_ID") || find_launcher() == &launchers[MPIRUN] || by_mpiexec)
        return false;
    return number_in(launchers[SRUN].size_variable) == 1 ||
           (getenv("SLURM_PTY_PORT") && has_terminal() && !is_launchers_child());
}

// Removes Slurm's variables. Otherwise MPI would try to join the step, which works at best for the
// first command, and aborts for later ones.
static void forget_slurm_step(void) {
    for (char **entry = environ; *entry;) {
        char name[128];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(*entry, "="), *entry);
        const bool is_slurms = strncmp(name, "SLURM_", 6) == 0 || strncmp(name, "PMI_", 4) == 0 ||
                               strncmp(name, "PMIX_", 5) == 0;
        entry = is_slurms && getenv(name) && unsetenv(name) == 0 ? environ : entry + 1;
    }
}

static char session_folder[PATH_MAX];

// Lone processes of Open MPI 4 all work in one session folder, and each removes it as it ends, from
// under any other that is starting. Those of Open MPI 5 each leave a folder behind in TMPDIR. So
// each process gets a folder of its own, in the place that Open MPI would have used, and removes
// it.
static void make_session_folder(void) {
    static const char *const variables[] = {"OMPI_MCA_orte_tmpdir_base", "TMPDIR", "TEMP", "TMP"};
    const char *base = NULL;
    for (size_t k = 0; k < RG_LENGTH(variables) && !base; k++)
        base = getenv(variables[k]);
    snprintf(session_folder, sizeof session_folder, "%s/randgrid-XXXXXX", base ? base : "/tmp");
    if (!mkdtemp(session_folder)) {
        session_folder[0] = '\0';
        return;
    }
    setenv("OMPI_MCA_orte_tmpdir_base", session_folder, 1);
    setenv("TMPDIR", session_folder, 1);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

void rg_launcher_clean_up(void) {
    if (session_folder[0])
        (void)nftw(session_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void rg_launcher_prepare(void) {
    // Open MPI's default component sends every byte through one process and, from 3 ranks up,
    // reports success for writes that failed.
    setenv("OMPI_MCA_fcoll", "individual", 0);
    // randgrid uses no shared file pointer, and these two components would create extra files for
    // one.
    setenv("OMPI_MCA_sharedfp", "^lockedfile,individual", 0);
    if (is_alone_in_slurm_step())
        forget_slurm_step();
    if (!find_launcher() && !getenv("PMIX_RANK") && !getenv("PMI_RANK")) {
        // A lone process needs neither a daemon (and ssh) nor a search for networks.
        setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
        setenv("OMPI_MCA_pml", "ob1", 0);
        setenv("OMPI_MCA_btl", "self", 0);
        make_session_folder();
    }
}

bool rg_launcher_aggregates_writes(void) {
    const char *component = getenv("OMPI_MCA_fcoll");
    return component && strcmp(component, "individual") != 0;
}

bool rg_launcher_started_another_first(void) {
    const launcher *found = find_launcher();
    return found && number_in(found->rank_variable) > 0 && is_launchers_child();
}

randgrid_status rg_launcher_check_size(int mpi_size) {
    const launcher *found = find_launcher();
    const long started = found ? number_in(found->size_variable) : 1;
    if (mpi_size > 1 || started <= 1)
        return RANDGRID_OK;
    return RG_FAILURE(
        "%s started %ld separate copies, not one MPI job: use srun --mpi=pmix, or the "
        "mpirun of the MPI that randgrid was built with. If each task is meant to work "
        "alone, unset %s",
        found->name, started, found->size_variable);
}

bool rg_launcher_shows_terminal(void) {
    const char *terminal = getenv("TERM");
    if (terminal && strcmp(terminal, "dumb") == 0)
        return false;
    if (find_launcher() != &launchers[MPIRUN])
        return isatty(STDERR_FILENO);
    // The leader's parent is mpirun, which copies the ranks' standard error to its own. So it is
    // the parent's standard error that counts.
    char link[64];
    char target[64] = "";
    snprintf(link, sizeof link, "/proc/%ld/fd/2", (long)getppid());
    return readlink(link, target, sizeof target - 1) > 0 &&
           (strncmp(target, "/dev/pts/", 9) == 0 || strncmp(target, "/dev/tty", 8) == 0);
}
