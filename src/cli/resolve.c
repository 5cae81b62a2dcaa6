// Turns the recipe's options, and the files that they name, into the datasets that a command makes.
//
// mpirun can give the ranks different arguments. They may differ in their back ends, but not in
// their recipes. So the ranks agree on each step's outcome before the next one reads a file
// together.
#include <stdlib.h>
#include <unistd.h>

#include "cli/commands.h"
#include "job/inspect.h"
#include "text/parse.h"

typedef struct {
    rg_request *request;
    const rg_job *job;
    rg_named_recipes like; // from the common --like, if there is one

    // What each file that the common options name was last read as. A pipe can be read only once.
    const rg_numbers_form *common_forms[RG_FIELD_COUNT];
    randgrid_numbers common_numbers[RG_FIELD_COUNT];

    // The variables of the common --like, if that is a study, and those that are being made.
    randgrid_variable earlier[RANDGRID_MAX_VARIABLES], variables[RANDGRID_MAX_VARIABLES];

    // The checksum of the last note printed, so that a note is not repeated for each variable.
    uint64_t last_note_checksum;
} resolver;

static randgrid_status agree(const resolver *self, randgrid_status status) {
    return self->job->team ? rg_team_agree(self->job->team, status) : status;
}

// Returns a checksum of the variable's name, and of which options name files.
static uint64_t outline_of(const rg_recipe_options *scope) {
    char outline[RANDGRID_NAME_BYTES + 1 + RG_FIELD_COUNT];
    memcpy(outline, scope->variable, RANDGRID_NAME_BYTES);
    outline[RANDGRID_NAME_BYTES] = (char)(scope->like != NULL);
    for (size_t k = 0; k < RG_FIELD_COUNT; k++)
        outline[RANDGRID_NAME_BYTES + 1 + k] = (char)(scope->array_files[k] != NULL);
    return rg_checksum(outline, sizeof outline);
}

// If only some ranks had a file to read, the ranks would wait in different collective calls for
// ever.
static randgrid_status check_same_outline(const rg_request *request) {
    const rg_options *options = &request->options;
    uint64_t outline = outline_of(&options->common);
    for (size_t k = 0; k < options->variable_count; k++)
        outline += rg_tile_term(k, outline_of(&options->variables[k]));
    if (!request->job.team || rg_team_all_same(request->job.team, outline))
        return RANDGRID_OK;
    return RG_REFUSAL("--variable, or an option that names a file, is given to some ranks and not "
                      "to others");
}

// Adds a file to the request's inputs. White space is trimmed from its path, unless a file has
// exactly that name.
static void add_input(rg_input_files *inputs, const char *option, char **path) {
    if (*path && access(*path, F_OK) != 0)
        *path = rg_trim(*path);
    if (*path)
        inputs->items[inputs->count++] = (rg_input_file){option, *path};
}

static randgrid_status list_inputs(rg_request *request) {
    rg_options *options = &request->options;
    rg_input_files *inputs = &request->inputs;
    inputs->items =
        calloc((options->variable_count + 1) * (RG_FIELD_COUNT + 1), sizeof *inputs->items);
    if (!inputs->items)
        return RG_NO_MEMORY();
    for (size_t k = 0; k <= options->variable_count; k++) {
        rg_recipe_options *scope = k == 0 ? &options->common : &options->variables[k - 1];
        add_input(inputs, "like", &scope->like);
        RG_EACH_FIELD (field)
            add_input(inputs, field->option, &scope->array_files[field - rg_fields]);
    }
    return RANDGRID_OK;
}

static randgrid_status as_failure_of_like(randgrid_status status) {
    return status == RANDGRID_OK ? status : RG_FAIL(status, "--like: %s", rg_error_message());
}

// Reads the file that the option of `named` gives in `scope`, and puts its numbers in the request.
static randgrid_status read_array(resolver *self, const rg_recipe_options *scope,
                                  const rg_field *named, const randgrid_recipe *like,
                                  rg_recipe_request *request) {
    const ptrdiff_t place = named - rg_fields;
    const bool is_common = scope == &self->request->options.common;
    const rg_field *field = named;
    if (named->form == &rg_table_form)
        RG_TRY(agree(self, rg_request_table_field(request, like, &field)));
    request->given[place] = false;
    request->given[field - rg_fields] = true;
    const rg_numbers_source source = {named->option, scope->array_files[place], scope->dataset,
                                      rg_request_form(request, like, field)};
    randgrid_numbers *numbers = rg_field_in(field, &request->typed);
    const bool is_known = is_common && self->common_forms[place] == source.form;
    if (self->job->team && !rg_team_all_same(self->job->team, is_known))
        return RG_REFUSAL("--distribution is not the same on all ranks");
    if (is_known)
        *numbers = self->common_numbers[place];
    else
        RG_TRY(rg_job_read_numbers(self->job, &source, field, numbers));
    if (is_common) {
        self->common_forms[place] = source.form;
        self->common_numbers[place] = *numbers;
    }
    return RANDGRID_OK;
}

static randgrid_status read_arrays(resolver *self, const rg_recipe_options *own,
                                   const randgrid_recipe *like, rg_recipe_request *request) {
    RG_EACH_FIELD (field) {
        const ptrdiff_t place = field - rg_fields;
        const rg_recipe_options *scope =
            own->request.given[place] ? own : &self->request->options.common;
        if (!field->form)
            continue;
        const bool is_from_file = request->given[place] && scope->array_files[place];
        if (self->job->team && !rg_team_all_same(self->job->team, is_from_file))
            return RG_REFUSAL("--%s is not the same on all ranks", field->option);
        if (is_from_file)
            RG_TRY(read_array(self, scope, field, like, request));
    }
    return RANDGRID_OK;
}

static void take_note(void *context, const char *text) {
    resolver *self = context;
    const uint64_t checksum = rg_checksum(text, strlen(text));
    if (checksum != self->last_note_checksum)
        rg_job_note(self->job, RG_NOTE, "%s", text);
    self->last_note_checksum = checksum;
}

static bool repeats_study(const resolver *self) { return rg_is_study(self->like); }

// Returns the recipe that the common --like gives the dataset `number`, or NULL if it gives none.
static const randgrid_recipe *common_like(const resolver *self, size_t number) {
    if (self->like.count > 0 && !rg_is_study(self->like))
        return &self->like.items->recipe;
    return number < self->like.count ? &self->like.items[number].recipe : NULL;
}

// Gives dataset `number` its own options, then the common ones, and then any that it gets from the
// study which it joins.
static randgrid_status merge_options(const resolver *self, const rg_recipe_options *own,
                                     size_t number, rg_recipe_request *request) {
    const bool is_repeated = repeats_study(self) && number < self->like.count;
    rg_recipe_request common = self->request->options.common.request;
    *request = own->request;
    if (is_repeated && !own->like && !rg_gives_size(request))
        RG_TRY(rg_adapt_common_size(&common, self->earlier[number].recipe, self->earlier,
                                    self->like.count));
    rg_add_common_options(request, &common);
    if (is_repeated || own->like)
        return RANDGRID_OK;
    memcpy(request->default_stream, own->variable, sizeof request->default_stream);
    if (repeats_study(self)) {
        const rg_recipe_request shared = rg_shared_options(self->variables, self->like.count);
        rg_add_common_options(request, &shared);
        rg_job_note(self->job, RG_NOTE, "'%s' is a new variable, which is added to the study",
                    own->variable);
    }
    return RANDGRID_OK;
}

// Makes dataset `number` from its own options and the common ones.
static randgrid_status resolve_dataset(resolver *self, const rg_recipe_options *own,
                                       size_t number) {
    const rg_recipe_options *common = &self->request->options.common;
    rg_named_recipe *dataset = &self->request->datasets.items[number];
    randgrid_recipe own_like;
    const randgrid_recipe *like = own->like ? &own_like : common_like(self, number);
    if (own->like)
        RG_TRY(
            as_failure_of_like(rg_job_read_recipe(self->job, own->like, own->dataset, &own_like)));

    rg_recipe_request request;
    RG_TRY(agree(self, merge_options(self, own, number, &request)));
    RG_TRY(read_arrays(self, own, like, &request));
    RG_TRY(agree(self, rg_recipe_of_request(&request, like, &dataset->recipe)));
    dataset->sets_from_ranks = (rg_is_given(&own->request, "sets") ? own : common)->sets_from_ranks;

    rg_advise(&request, like, &dataset->recipe, take_note, self);
    const char *warning = like ? rg_like_warning(like, &dataset->recipe) : NULL;
    if (warning)
        rg_job_note(self->job, RG_WARNING, "--like '%s': %s", own->like ? own->like : common->like,
                    warning);
    self->variables[number] =
        (randgrid_variable){dataset->name + 1, &dataset->recipe, rg_chooses_stream(&own->request),
                            .earlier = repeats_study(self) && !own->like ? like : NULL};
    return self->job->team ? rg_team_check_same_recipe(self->job->team, &dataset->recipe)
                           : RANDGRID_OK;
}

// A study's variables are those of the common --like, if that is a study, and then any new ones.
static randgrid_status name_datasets(const resolver *self) {
    const rg_options *options = &self->request->options;
    rg_named_recipes *datasets = &self->request->datasets;
    datasets->items =
        calloc(self->like.count + options->variable_count + 1, sizeof *datasets->items);
    if (!datasets->items)
        return RG_NO_MEMORY();
    for (size_t k = 0; k < self->like.count && repeats_study(self); k++)
        memcpy(datasets->items[datasets->count++].name, self->like.items[k].name,
               sizeof datasets->items->name);
    for (size_t k = 0; k < options->variable_count; k++)
        if (!rg_find_named_recipe(*datasets, options->variables[k].variable))
            snprintf(datasets->items[datasets->count++].name, sizeof datasets->items->name, "/%s",
                     options->variables[k].variable);
    if (datasets->count == 0)
        strcpy(datasets->items[datasets->count++].name, RG_MAIN_DATASET);
    return rg_check_variable_count(datasets->count);
}

static const rg_recipe_options *own_options(const rg_request *request, size_t number) {
    const rg_options *options = &request->options;
    static const rg_recipe_options none;
    for (size_t k = 0; k < options->variable_count; k++)
        if (rg_find_named_recipe(request->datasets, options->variables[k].variable) ==
            &request->datasets.items[number])
            return &options->variables[k];
    return &none;
}

static randgrid_status resolve(resolver *self) {
    rg_request *request = self->request;
    const rg_recipe_options *common = &request->options.common;
    RG_TRY(check_same_outline(request));
    RG_TRY(agree(self, list_inputs(request)));
    if (common->like)
        RG_TRY(as_failure_of_like(
            rg_job_read_recipes(self->job, common->like, common->dataset, &self->like)));
    for (size_t k = 0; k < self->like.count; k++)
        self->earlier[k] = (randgrid_variable){.name = self->like.items[k].name + 1,
                                               .recipe = &self->like.items[k].recipe};
    RG_TRY(agree(self, name_datasets(self)));
    const bool is_study = rg_is_study(request->datasets);
    for (size_t k = 0; k < request->datasets.count; k++) {
        const char *name = request->datasets.items[k].name + 1;
        const randgrid_status status = resolve_dataset(self, own_options(request, k), k);
        if (status != RANDGRID_OK)
            return is_study ? RG_FAIL(status, "variable '%s': %s", name, rg_error_message())
                            : status;
        if (is_study)
            RG_TRY(agree(self, rg_check_last_variable(self->variables, k + 1)));
    }
    return rg_check_total_size(request->datasets);
}

randgrid_status rg_resolve_request(rg_request *request) {
    resolver self = {.request = request, .job = &request->job};
    const randgrid_status status = resolve(&self);
    free(self.like.items);
    return status;
}

void rg_request_free(rg_request *request) {
    rg_options_free(&request->options);
    free(request->datasets.items);
    free(request->inputs.items);
}
