// From arguments to a command, and from its outcome to one message and an exit code.
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/recipe_options.h"
#include "core/recipe.h"
#include "io/hdf5_calls.h"
#include "io/header.h"
#include "mpi/launcher.h"
#include "mpi/stop_signal.h"

static rg_outcome parse(int argc, char **argv, const rg_command **command, rg_options *options) {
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
        return RG_DONE;
    return RG_REFUSAL("unknown command '%.200s': see 'randgrid --help'", argv[1]);
}

static rg_outcome read_like(const rg_request *request, rg_header *like) {
    rg_outcome outcome = rg_speaks(request) ? rg_header_read(request->options.like, like) : RG_DONE;
    if (outcome != RG_DONE)
        outcome = RG_REFUSAL("--like: %s", rg_error_message());
    return request->team ? rg_team_follow(request->team, outcome, like, sizeof *like) : outcome;
}

static rg_outcome settle_dataset(rg_request *request) {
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
    return RG_DONE;
}

// mpirun can give ranks different arguments, which is meant for their back ends alone.
static rg_outcome check_ranks_agree(const rg_request *request) {
    rg_dataset leaders = request->dataset;
    RG_TRY(rg_team_follow(request->team, RG_DONE, &leaders, sizeof leaders));
    const char *difference = rg_dataset_difference(&leaders, &request->dataset);
    return rg_team_agree(request->team,
                         difference ? RG_REFUSAL("--%s is not the same as on rank 0", difference)
                                    : RG_DONE);
}

static rg_outcome run_alone(const rg_command *command, rg_request *request) {
    if (command->groups & RG_TAKES_RECIPE)
        RG_TRY(settle_dataset(request));
    return command->run(request);
}

static rg_outcome run_in_team(const rg_command *command, rg_request *request, rg_outcome parsed) {
    RG_TRY(rg_team_agree(request->team, parsed));
    if (command->groups & RG_TAKES_RECIPE) {
        RG_TRY(rg_team_agree(request->team, settle_dataset(request)));
        RG_TRY(check_ranks_agree(request));
    }
    return command->run(request);
}

static int conclude(rg_outcome outcome, bool speaks) {
    if ((fflush(stdout) != 0 || ferror(stdout)) && outcome == RG_DONE)
        outcome = RG_FAILURE("cannot write to standard output: %s", strerror(errno));
    if (outcome != RG_DONE && speaks)
        fprintf(stderr, "randgrid: %s\n", rg_error_message());
    return (int)outcome;
}

// Of several copies that fail without MPI, the first speaks. The others wait a little, since their
// exit makes the launcher end it.
static int conclude_alone(rg_outcome outcome) {
    const bool is_echo = outcome != RG_DONE && rg_launcher_started_another_first();
    if (is_echo)
        sleep(1);
    return conclude(outcome, !is_echo);
}

static int run_under_mpi(const rg_command *command, rg_request request, rg_outcome parsed) {
    if (command->groups & RG_TAKES_OUTPUT)
        rg_catch_stop_signals();
    rg_team team;
    rg_team_start(&team);
    request.team = &team;
    const rg_outcome one_job = rg_launcher_check_size(team.size);
    const int code = one_job == RG_DONE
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
    const rg_outcome parsed = parse(argc, argv, &command, &request.options);
    if (parsed == RG_DONE && (request.options.help || request.options.version)) {
        introduce(command, &request.options);
        return conclude_alone(RG_DONE);
    }
    if (!command)
        return conclude_alone(parsed);
    rg_hdf5_start();
    if (command->uses_mpi)
        return run_under_mpi(command, request, parsed);
    return conclude_alone(parsed == RG_DONE ? run_alone(command, &request) : parsed);
}
