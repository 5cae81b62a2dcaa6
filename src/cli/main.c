// The program's entry point. It picks the command, starts MPI if the command needs it, and turns
// the outcome into one message and an exit code.
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/threads.h"
#include "cli/commands.h"
#include "cli/launcher.h"
#include "cli/messages.h"
#include "io/checksum.h"
#include "io/hdf5_calls.h"
#include "mpi/team.h"
#include "text/parse.h"

static randgrid_status parse(int argc, char **argv, const rg_command **command,
                             rg_options *options) {
    if (argc < 2)
        return RG_REFUSAL("a command is missing: see 'randgrid --help'");
    const bool wants_help = strcasecmp(argv[1], "help") == 0;
    const char *name = rg_trim(argv[wants_help && argc > 2 ? 2 : 1]);
    for (const rg_command *known = rg_commands; known < rg_commands + RG_COMMAND_COUNT; known++)
        if (strcasecmp(name, known->name) == 0)
            *command = known;
    if (*command && !wants_help)
        return rg_options_parse(argc - 1, argv + 1, (*command)->groups, options);
    options->version = strcasecmp(name, "--version") == 0;
    options->help = wants_help || strcasecmp(name, "--help") == 0 || strcmp(name, "-h") == 0;
    if (options->help || options->version)
        return RANDGRID_OK;
    return RG_REFUSAL("unknown command '%.200s': see 'randgrid --help'", argv[1]);
}

static randgrid_status run(const rg_command *command, rg_request *request) {
    randgrid_status status =
        command->groups & RG_TAKES_RECIPE ? rg_resolve_request(request) : RANDGRID_OK;
    if (status == RANDGRID_OK)
        status = command->run(request);
    rg_request_free(request);
    return status;
}

static randgrid_status run_in_team(const rg_command *command, rg_request *request,
                                   randgrid_status parsed) {
    RG_TRY(rg_team_agree(request->job.team, parsed));
    return run(command, request);
}

static int exit_code(randgrid_status status) {
    if (status == RANDGRID_BAD_RECIPE || status == RANDGRID_BAD_ARGUMENT)
        return 2;
    return status == RG_STOPPED ? 75 : status != RANDGRID_OK;
}

static int conclude(randgrid_status status, bool speaks) {
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == RANDGRID_OK)
        status = RG_FAILURE("cannot write to standard output: %s", strerror(errno));
    if (status != RANDGRID_OK && speaks)
        rg_say(rg_error_message());
    return exit_code(status);
}

// If a launcher has started several copies that fail without MPI, only the first prints the
// message. The others wait a moment, because the launcher ends all copies as soon as one exits.
static int conclude_alone(randgrid_status status) {
    const bool is_echo = status != RANDGRID_OK && rg_launcher_started_another_first();
    if (is_echo)
        sleep(1);
    return conclude(status, !is_echo);
}

static atomic_bool requested; // It is atomic because any thread may receive the signal.

static void note_request(int signal_number) {
    (void)signal_number;
    requested = true;
}

// SIGUSR1, SIGTERM and SIGINT are requests to stop at a checkpoint. This function makes those
// signals set the calling thread's stop flag. It also makes a write beyond `ulimit -f` fail, where
// it would otherwise kill the process.
static void catch_stop_signals(void) {
    struct sigaction action = {.sa_handler = note_request, .sa_flags = SA_RESTART};
    rg_set_stop_flag(&requested);
    sigaction(SIGUSR1, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    // A second Ctrl-C ends the program at once.
    action.sa_flags |= (int)SA_RESETHAND;
    sigaction(SIGINT, &action, NULL);
    signal(SIGXFSZ, SIG_IGN);
}

static int run_under_mpi(const rg_command *command, rg_request request, randgrid_status parsed) {
    if (command->groups & RG_TAKES_OUTPUT)
        catch_stop_signals();
    rg_team team;
    int provided;
    rg_launcher_prepare();
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    rg_team_open(&team, MPI_COMM_WORLD);
    team.end_job = rg_say_and_abort;
    rg_watch_for_stalls(&team);
    request.job.team = &team;
    request.job.can_lose_writes = rg_launcher_aggregates_writes();
    const randgrid_status one_job = rg_launcher_check_size(team.size);
    const int code = one_job == RANDGRID_OK
                         ? conclude(run_in_team(command, &request, parsed), rg_leads(&team))
                         : conclude_alone(one_job);
    // A launcher ends the job at the first non-zero exit, so no rank may exit before the leader has
    // printed its message.
    MPI_Barrier(team.all);
    rg_team_close(&team);
    MPI_Finalize();
    rg_launcher_clean_up();
    return code;
}

static void introduce(const rg_command *command, const rg_options *options) {
    if (rg_launcher_started_another_first())
        return;
    if (options->help)
        rg_print_help(command);
    else
        printf("randgrid %s\n", randgrid_version());
}

static void start_hdf5(void) {
    // randgrid has its own lock. HDF5's fails on file systems without flock, and would let a
    // program that only reads the partial file stop it from being finished.
    setenv("HDF5_USE_FILE_LOCKING", "FALSE", 1);
    // The values are read and written at their offsets in one plain file, so the environment must
    // not choose another driver or connector.
    unsetenv("HDF5_DRIVER");
    unsetenv("HDF5_VOL_CONNECTOR");
    // HDF5's exit handler crashes on a file whose closing failed.
    H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

int main(int argc, char **argv) {
    const rg_command *command = NULL;
    rg_request request = {0};
    randgrid_status parsed = parse(argc, argv, &command, &request.options);
    if (parsed == RANDGRID_OK && (request.options.help || request.options.version)) {
        introduce(command, &request.options);
        return conclude_alone(RANDGRID_OK);
    }
    if (!command)
        return conclude_alone(parsed);
    if (parsed == RANDGRID_OK)
        parsed = rg_checksum_check_library();
    start_hdf5();
    request.job = (rg_job){.backend = request.options.backend,
                           .device = request.options.device,
                           .threads = request.options.threads,
                           .callbacks = rg_console_callbacks(request.options.quiet)};
    if (command->uses_mpi)
        return run_under_mpi(command, request, parsed);
    return conclude_alone(parsed == RANDGRID_OK ? run(command, &request) : parsed);
}
