// From arguments to a command, and from its outcome to one message and an exit code.
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/recipe_options.h"
#include "io/file/header.h"
#include "io/hdf5_calls.h"
#include "mpi/launcher.h"
#include "mpi/stop_signal.h"
#include "recipe/recipe.h"

static randgrid_status parse(int argc, char **argv, const rg_command **command,
                             rg_options *options) {
    if (argc < 2)
        return RG_REFUSAL("a command is missing: see 'randgrid --help'");
    const bool wants_help = strcasecmp(argv[1], "help") == 0;
    const char *name = argv[wants_help && argc > 2 ? 2 : 1];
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

static randgrid_status read_like(const rg_request *request, rg_header *like) {
    randgrid_status status =
        rg_speaks(request) ? rg_header_read(request->options.like, like) : RANDGRID_OK;
    if (status != RANDGRID_OK)
        status = RG_REFUSAL("--like: %s", rg_error_message());
    return request->team ? rg_team_broadcast(request->team, status, like, sizeof *like) : status;
}

static randgrid_status settle_dataset(rg_request *request) {
    const rg_options *options = &request->options;
    const randgrid_recipe *recipe = &request->dataset.recipe;
    if (!options->like)
        return rg_dataset_of_options(options, NULL, &request->dataset);
    rg_header like = {0};
    RG_TRY(read_like(request, &like));
    RG_TRY(rg_dataset_of_options(options, &like.dataset, &request->dataset));
    const randgrid_recipe *old = &like.dataset.recipe;
    if (rg_is_mtgp(recipe) && recipe->generator == old->generator && recipe->nb != old->nb &&
        recipe->seed == old->seed)
        rg_warn(request,
                "MTGP32's values depend on --nb: this dataset moves and repeats blocks of '%s', "
                "and does not extend it. For more data take a new --seed",
                options->like);
    return RANDGRID_OK;
}

// mpirun can give ranks different arguments, which is meant for their back ends alone.
static randgrid_status check_ranks_agree(const rg_request *request) {
    rg_dataset leaders = request->dataset;
    RG_TRY(rg_team_broadcast(request->team, RANDGRID_OK, &leaders, sizeof leaders));
    const char *difference = rg_dataset_difference(&leaders, &request->dataset);
    return rg_team_agree(request->team,
                         difference ? RG_REFUSAL("--%s is not the same as on rank 0", difference)
                                    : RANDGRID_OK);
}

static randgrid_status run_alone(const rg_command *command, rg_request *request) {
    if (command->groups & RG_TAKES_RECIPE)
        RG_TRY(settle_dataset(request));
    return command->run(request);
}

static randgrid_status run_in_team(const rg_command *command, rg_request *request,
                                   randgrid_status parsed) {
    RG_TRY(rg_team_agree(request->team, parsed));
    if (command->groups & RG_TAKES_RECIPE) {
        RG_TRY(rg_team_agree(request->team, settle_dataset(request)));
        RG_TRY(check_ranks_agree(request));
    }
    return command->run(request);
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
        fprintf(stderr, "randgrid: %s\n", rg_error_message());
    return exit_code(status);
}

// Of several copies that fail without MPI, the first speaks. The others wait a little, since their
// exit makes the launcher end it.
static int conclude_alone(randgrid_status status) {
    const bool is_echo = status != RANDGRID_OK && rg_launcher_started_another_first();
    if (is_echo)
        sleep(1);
    return conclude(status, !is_echo);
}

static int run_under_mpi(const rg_command *command, rg_request request, randgrid_status parsed) {
    if (command->groups & RG_TAKES_OUTPUT)
        rg_catch_stop_signals();
    rg_team team;
    rg_team_start(&team);
    request.team = &team;
    const randgrid_status one_job = rg_launcher_check_size(team.size);
    const int code = one_job == RANDGRID_OK
                         ? conclude(run_in_team(command, &request, parsed), rg_leads(&team))
                         : conclude_alone(one_job);
    rg_team_finish(&team);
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

int main(int argc, char **argv) {
    const rg_command *command = NULL;
    rg_request request = {0};
    const randgrid_status parsed = parse(argc, argv, &command, &request.options);
    if (parsed == RANDGRID_OK && (request.options.help || request.options.version)) {
        introduce(command, &request.options);
        return conclude_alone(RANDGRID_OK);
    }
    if (!command)
        return conclude_alone(parsed);
    rg_hdf5_start();
    if (command->uses_mpi)
        return run_under_mpi(command, request, parsed);
    return conclude_alone(parsed == RANDGRID_OK ? run_alone(command, &request) : parsed);
}
