#include <unistd.h>

#include "cli/commands.h"
#include "job/inspect.h"
#include "recipe/request.h"
#include "text/parse.h"

// Trims white space from a path, unless a file has exactly that name.
static void trim_path(char **typed) {
    if (*typed && access(*typed, F_OK) != 0)
        *typed = rg_trim(*typed);
}

// mpirun can give the ranks different arguments. If only some ranks had a file to read, the ranks
// would wait in different collective calls for ever.
static randgrid_status check_same_files(const rg_request *request) {
    const rg_team *team = request->job.team;
    const rg_options *options = &request->options;
    const uint64_t mine =
        (options->like ? 1U : 0) | (options->table ? 2U : 0) | (options->correlation ? 4U : 0);
    if (!team || rg_team_all_same(team, mine))
        return RANDGRID_OK;
    return RG_REFUSAL("an option that names a file is given to some ranks and not to others");
}

static randgrid_status read_numbers(rg_request *request, const char *option, const char *typed,
                                    const rg_field *field) {
    rg_recipe_request *recipe = &request->options.recipe;
    recipe->given[field - rg_fields] = true;
    const rg_numbers_source source = {option, typed, request->options.dataset};
    return rg_job_read_numbers(&request->job, &source, field, rg_field_in(field, &recipe->typed));
}

static randgrid_status derive(rg_request *request, const randgrid_recipe *like) {
    const rg_options *options = &request->options;
    if (options->table) {
        const rg_field *field;
        const randgrid_status applies = rg_request_table_field(&options->recipe, like, &field);
        RG_TRY(request->job.team ? rg_team_agree(request->job.team, applies) : applies);
        RG_TRY(read_numbers(request, "table", options->table, field));
    }
    if (options->correlation)
        RG_TRY(read_numbers(request, "correlation", options->correlation,
                            rg_field_named("correlation")));
    RG_TRY(rg_recipe_of_request(&options->recipe, like, &request->recipe));
    rg_advise(&options->recipe, like, &request->recipe, rg_job_take_note, &request->job);
    return RANDGRID_OK;
}

randgrid_status rg_resolve_request(rg_request *request) {
    RG_TRY(check_same_files(request));
    trim_path(&request->options.like);
    trim_path(&request->options.table);
    trim_path(&request->options.correlation);
    if (!request->options.like)
        return derive(request, NULL);
    randgrid_recipe like;
    const char *path = request->options.like;
    const randgrid_status found =
        rg_job_read_recipe(&request->job, path, request->options.dataset, &like);
    if (found != RANDGRID_OK)
        return RG_FAIL(found, "--like: %s", rg_error_message());
    RG_TRY(derive(request, &like));
    const char *warning = rg_like_warning(&like, &request->recipe);
    if (warning)
        rg_job_note(&request->job, RG_WARNING, "--like '%s': %s", path, warning);
    return RANDGRID_OK;
}
