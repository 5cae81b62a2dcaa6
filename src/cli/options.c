#include "cli/options.h"

#include <ctype.h>
#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "text/parse.h"
#include "text/parse_field.h"
#include "text/read_table.h"

static rg_choice backends(uint32_t number) {
    static const char *const names[] = {"auto", "cpu", "cuda"};
    return (rg_choice){.name = number < RG_LENGTH(names) ? names[number] : NULL};
}

static rg_choice formats(uint32_t number) {
    static const rg_choice all[] = {{.name = "text", .help = "one per line"},
                                    {.name = "raw", .help = "little-endian binary"}};
    return number < RG_LENGTH(all) ? all[number] : (rg_choice){0};
}

#define OPTION(spelling, member, option_group, option_kind, value)                                 \
    .name = (spelling), .offset = offsetof(rg_options, member), .group = RG_TAKES_##option_group,  \
    .kind = RG_OPTION_##option_kind, .value_name = (value)
#define FLAG(spelling, member, group) OPTION(spelling, member, group, FLAG, NULL)

const rg_option rg_option_table[RG_OPTION_COUNT] = {
    {OPTION("variable", variables, DATASET, VARIABLE, "NAME"),
     .help = "one dataset of a study; any recipe options after it are for it alone"},
    {OPTION("like", common.like, RECIPE, TEXT, "FILE"),
     .help = "FILE's recipe, which other options then change"},
    {OPTION("dataset", common.dataset, DATASET, TEXT, "PATH"),
     .help = "which of the datasets in the file that is read, such as /inputs/dW"},
    {FLAG("force", force, FORCE),
     .help = "generate: replace another FILE. --repair: trust a recipe that is in doubt"},
    {FLAG("dry-run", dry_run, OUTPUT), .help = "show the size, the memory and each rank's share"},
    {OPTION("ranks", ranks, OUTPUT, WHOLE, "N"), .least = 1, .most = INT_MAX,
     .help = "with --dry-run: plan for N ranks"},
    {OPTION("checkpoint-every", checkpoint_seconds, OUTPUT, SECONDS, "SECONDS"),
     .help = "the most work that a kill can lose (60)"},
    {OPTION("hint", hints, OUTPUT, HINT, "KEY=VALUE"), .help = "an MPI-IO hint; may be repeated"},
    {FLAG("quick", quick, CHECKS), .help = "compare with the checksums, without regenerating"},
    {FLAG("repair", repair, CHECKS), .help = "rewrite the bad tiles"},
    {OPTION("first", first, SLICE, WHOLE, "I"), .most = RG_MAX_VALUES,
     .help = "start at stored value I (0)"},
    {OPTION("limit", limit, SLICE, WHOLE, "N"), .most = UINT64_MAX,
     .help = "print at most N values"},
    {OPTION("select", select, SLICE, TEXT, "BOX"),
     .help = "print a box, in C order: 1000,0:64,: or path=1000"},
    {OPTION("path", path, SLICE, WHOLE, "P"), .most = RG_MAX_VALUES,
     .help = "print one path, in any layout"},
    {OPTION("format", format, SLICE, CHOICE, "NAME"), .choices = formats,
     .help = "by default, the first of:"},
    {OPTION("backend", backend, BACKEND, CHOICE, "NAME"), .choices = backends,
     .help = "by default, the first of:"},
    {OPTION("threads", threads, BACKEND, WHOLE, "N"), .least = 1, .most = 4096,
     .help = "CPU threads in each rank (its fair share of the cores)"},
    {OPTION("device", device, BACKEND, WHOLE, "N"), .most = INT_MAX,
     .help = "use visible GPU N (the node-local rank modulo the GPUs)"},
    {FLAG("cite", cite, CITE), .help = "give a sentence for a paper's methods, and references"},
    {FLAG("json", json, REPORT), .help = "report in JSON on standard output"},
    {FLAG("quiet", quiet, QUIET), .help = "leave out progress, notes and summaries"},
    {FLAG("help", help, QUIET), .help = "show this help"},
    {FLAG("version", version, QUIET), .help = "show the version"},
};

// getopt_long reports an option as FIRST_CODE plus its index. The recipe's fields have the first
// indices, and the entries of rg_option_table follow.
enum { FIRST_CODE = 256, ALL_OPTIONS = RG_FIELD_COUNT + RG_OPTION_COUNT, POSITIONAL = 1 };

typedef struct {
    const char *command;
    unsigned groups;
    rg_options *options;
    struct option known[ALL_OPTIONS + 1];
    const char *texts[ALL_OPTIONS];
} parser;

// Returns the options that are now being given: the latest variable's, or else the common ones.
static rg_recipe_options *current_scope(rg_options *options) {
    return options->variable_count ? &options->variables[options->variable_count - 1]
                                   : &options->common;
}

static bool is_of_scope(const rg_option *option) {
    return option->offset - offsetof(rg_options, common) < sizeof(rg_recipe_options);
}

static randgrid_status take_field(const rg_field *field, char *text, rg_recipe_options *scope) {
    rg_recipe_request *request = &scope->request;
    if (field->form && !rg_is_typed_numbers(text, field->form)) {
        scope->array_files[field - rg_fields] = text;
        request->given[field - rg_fields] = true;
        return RANDGRID_OK;
    }
    if (rg_field_in(field, &request->typed) == &request->typed.sets &&
        strcasecmp(text, "ranks") == 0) {
        request->given[field - rg_fields] = scope->sets_from_ranks = true;
        return RANDGRID_OK;
    }
    return rg_parse_field(field, text, request);
}

// A command that takes no recipe has no variables to describe, so there the option picks one.
static randgrid_status take_variable(parser *self, char *text) {
    rg_options *options = self->options;
    rg_recipe_options next = {0};
    if (!(self->groups & RG_TAKES_RECIPE)) {
        if (options->common.dataset && strcmp(options->common.dataset, text) != 0)
            return RG_REFUSAL("%s takes one --variable or --dataset, or else all", self->command);
        options->common.dataset = text;
        return RANDGRID_OK;
    }
    RG_TRY(rg_take_variable_name(text, next.variable));
    RG_TRY(rg_check_variable_count(options->variable_count + 1));
    for (size_t k = 0; k < options->variable_count; k++)
        if (strcmp(options->variables[k].variable, text) == 0)
            return RG_REFUSAL("--variable '%s' is given twice", text);
    void *longer = realloc(options->variables, (options->variable_count + 1) * sizeof next);
    if (!longer)
        return RG_NO_MEMORY();
    options->variables = longer;
    options->variables[options->variable_count++] = next;
    for (int place = 0; place < ALL_OPTIONS; place++)
        if (place < RG_FIELD_COUNT || is_of_scope(&rg_option_table[place - RG_FIELD_COUNT]))
            self->texts[place] = NULL;
    return RANDGRID_OK;
}

static randgrid_status take_option(parser *self, const rg_option *option, char *text) {
    rg_options *options = self->options;
    void *value = is_of_scope(option) ? (char *)current_scope(options) +
                                            (option->offset - offsetof(rg_options, common))
                                      : (char *)options + option->offset;
    switch (option->kind) {
    case RG_OPTION_FLAG:
        *(bool *)value = true;
        break;
    case RG_OPTION_WHOLE:
        return rg_parse_whole(option->name, text, option->least, option->most, value);
    case RG_OPTION_SECONDS:
        RG_TRY(rg_parse_real(option->name, text, value));
        if (isinf(*(double *)value))
            return RG_REFUSAL("--%s must be finite, not '%.200s'", option->name, text);
        if (*(double *)value < 0)
            return RG_REFUSAL("--%s cannot be negative: '%.200s'", option->name, text);
        break;
    case RG_OPTION_CHOICE:
        return rg_parse_choice(option->name, text, option->choices, value);
    case RG_OPTION_TEXT:
        *(char **)value = text;
        break;
    case RG_OPTION_HINT:
        if (options->hint_count == RG_MAX_HINTS)
            return RG_REFUSAL("--hint can be given at most %d times", RG_MAX_HINTS);
        options->hints[options->hint_count++] = text;
        break;
    case RG_OPTION_VARIABLE:
        return take_variable(self, text);
    }
    return RANDGRID_OK;
}

static randgrid_status take_known(parser *self, int place, char *text) {
    const char *name = self->known[place].name;
    const rg_option *option =
        place < RG_FIELD_COUNT ? NULL : &rg_option_table[place - RG_FIELD_COUNT];
    if (!(self->groups & (option ? option->group : RG_TAKES_RECIPE)))
        return RG_REFUSAL("--%s does not apply to %s", name, self->command);
    if (option
            ? option->kind != RG_OPTION_TEXT
            : rg_fields[place].kind != RG_FIELD_TEXT && rg_fields[place].kind != RG_FIELD_NUMBERS)
        text = rg_trim(text);
    const bool repeats =
        option && (option->kind == RG_OPTION_HINT || option->kind == RG_OPTION_VARIABLE);
    if (!repeats && self->texts[place] && strcmp(self->texts[place], text) != 0)
        return RG_REFUSAL("--%s is given twice, as '%.200s' and as '%.200s'", name,
                          self->texts[place], text);
    self->texts[place] = *text ? text : "";
    return option ? take_option(self, option, text)
                  : take_field(&rg_fields[place], text, current_scope(self->options));
}

static randgrid_status take_file(const parser *self, char *text) {
    if (self->groups & RG_TAKES_FILES && *text) {
        self->options->files[self->options->file_count++] = text;
        return RANDGRID_OK;
    }
    if (!(self->groups & (RG_TAKES_FILE | RG_TAKES_FILES)))
        return RG_REFUSAL("%s takes no file, so '%.200s' is out of place%s", self->command, text,
                          self->groups & RG_TAKES_RECIPE ? " (for a file's recipe use --like)"
                                                         : "");
    if (self->options->file)
        return RG_REFUSAL("%s takes one file, so '%.200s' is out of place", self->command, text);
    if (!*text)
        return RG_REFUSAL("the file's name is empty");
    self->options->file = text;
    return RANDGRID_OK;
}

// Abbreviations are refused: a new option would make them ambiguous and break users' scripts.
static randgrid_status take_next(parser *self, int code, const char *argument) {
    if (code == POSITIONAL)
        return take_file(self, optarg);
    if (code == 'h') {
        self->options->help = true;
        return RANDGRID_OK;
    }
    const int place = (code >= FIRST_CODE ? code : optopt) - FIRST_CODE;
    const int length = (int)strcspn(argument, "=");
    if (place < 0 && length == 11 && strncmp(argument, "--substream", 11) == 0)
        return RG_REFUSAL("--" RG_SUBSTREAM_REFUSAL);
    if (place < 0)
        return RG_REFUSAL("unknown option '%.*s': see 'randgrid %s --help'",
                          length < 200 ? length : 200, argument, self->command);
    const char *name = self->known[place].name;
    if ((size_t)length != strlen(name) + 2)
        return RG_REFUSAL("unknown option '%.*s': did you mean --%s?", length, argument, name);
    if (code == '?')
        return RG_REFUSAL("--%s takes no value", name);
    if (code == ':' || (optarg && !argument[length] && strncmp(optarg, "--", 2) == 0))
        return RG_REFUSAL("--%s needs a value", name);
    return take_known(self, place, optarg ? optarg : (char[]){""});
}

static void list_known(parser *self) {
    for (int place = 0; place < ALL_OPTIONS; place++) {
        const int other = place - RG_FIELD_COUNT;
        const bool is_flag = other >= 0 && rg_option_table[other].kind == RG_OPTION_FLAG;
        const bool is_switch = other < 0 && rg_fields[place].kind == RG_FIELD_FLAG;
        self->known[place] =
            (struct option){other < 0 ? rg_fields[place].option : rg_option_table[other].name,
                            is_flag     ? no_argument
                            : is_switch ? optional_argument
                                        : required_argument,
                            NULL, FIRST_CODE + place};
    }
}

static randgrid_status check_dataset_is_used(const rg_recipe_options *scope) {
    bool reads_file = scope->like;
    for (size_t k = 0; k < RG_FIELD_COUNT; k++)
        reads_file |= scope->array_files[k] != NULL;
    if (!scope->dataset || reads_file)
        return RANDGRID_OK;
    return RG_REFUSAL("--dataset is only for the file that --like or --table reads");
}

static randgrid_status check_together(const parser *self) {
    const rg_options *options = self->options;
    if (options->help || options->version)
        return RANDGRID_OK;
    if (self->groups & (RG_TAKES_FILE | RG_TAKES_FILES) && !options->file && !options->file_count)
        return RG_REFUSAL("%s needs a FILE: see 'randgrid %s --help'", self->command,
                          self->command);
    if ((options->first > 0) + (options->select != NULL) + (options->path != UINT64_MAX) > 1)
        return RG_REFUSAL("give only one of --first, --select and --path");
    if (self->groups & RG_TAKES_RECIPE)
        RG_TRY(check_dataset_is_used(&options->common));
    for (size_t k = 0; k < options->variable_count; k++)
        RG_TRY(check_dataset_is_used(&options->variables[k]));
    if (options->ranks && !options->dry_run)
        return RG_REFUSAL("--ranks is only for --dry-run; a real run takes its ranks from mpirun "
                          "or srun");
    if (self->groups & RG_TAKES_CHECKS && options->force && !options->repair)
        return RG_REFUSAL("--force is only for --repair");
    if (options->device != RG_ANY_DEVICE && options->backend == RG_BACKEND_CPU)
        return RG_REFUSAL("--device does not apply to --backend cpu");
    return RANDGRID_OK;
}

// A script saved on Windows leaves a carriage return after the last word of a line.
static void tidy_name(char *argument) {
    if (!strchr(argument, '='))
        rg_trim(argument);
    for (char *letter = argument; *letter && *letter != '='; letter++)
        *letter = (char)tolower((unsigned char)*letter);
}

randgrid_status rg_options_parse(int argc, char **argv, unsigned groups, rg_options *options) {
    *options = (rg_options){.files = argv + 1,
                            .device = RG_ANY_DEVICE,
                            .limit = UINT64_MAX,
                            .path = UINT64_MAX,
                            .checkpoint_seconds = 60};
    parser self = {.command = argv[0], .groups = groups | RG_TAKES_QUIET, .options = options};
    list_known(&self);
    optind = 0;
    // The "-" keeps the arguments in order, so `next` is the one that getopt_long will read.
    for (int next = 1; next < argc; next = optind) {
        char *argument = argv[next];
        if (strncmp(argument, "--", 2) == 0)
            tidy_name(argument);
        optopt = 0;
        const int code = getopt_long(argc, argv, "-:h", self.known, NULL);
        if (code == -1)
            break;
        RG_TRY(take_next(&self, code, argument));
    }
    for (int next = optind > 0 ? optind : 1; next < argc; next++)
        RG_TRY(take_file(&self, argv[next]));
    return check_together(&self);
}

void rg_options_free(rg_options *options) {
    free(options->variables);
    options->variables = NULL;
    options->variable_count = 0;
}
