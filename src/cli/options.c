#include "cli/options.h"

#include <ctype.h>
#include <getopt.h>
#include <limits.h>
#include <math.h>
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
    {OPTION("like", like, RECIPE, TEXT, "FILE"),
     .help = "FILE's recipe, which other options then change"},
    {OPTION("dataset", dataset, DATASET, TEXT, "PATH"),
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

static randgrid_status take_field(const rg_field *field, char *text, rg_options *options) {
    void *value = rg_field_in(field, &options->recipe.typed);
    if (value == &options->recipe.typed.table) {
        options->table = text;
        return RANDGRID_OK;
    }
    if (value == &options->recipe.typed.correlation && !rg_is_one_number(text)) {
        options->correlation = text;
        return RANDGRID_OK;
    }
    if (value == &options->recipe.typed.sets && strcasecmp(text, "ranks") == 0) {
        options->recipe.given[field - rg_fields] = options->sets_from_ranks = true;
        return RANDGRID_OK;
    }
    return rg_parse_field(field, text, &options->recipe);
}

static randgrid_status take_option(const rg_option *option, char *text, rg_options *options) {
    void *value = (char *)options + option->offset;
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
    const bool repeats = option && option->kind == RG_OPTION_HINT;
    if (!repeats && self->texts[place] && strcmp(self->texts[place], text) != 0)
        return RG_REFUSAL("--%s is given twice, as '%.200s' and as '%.200s'", name,
                          self->texts[place], text);
    self->texts[place] = *text ? text : "";
    return option ? take_option(option, text, self->options)
                  : take_field(&rg_fields[place], text, self->options);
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

static randgrid_status check_together(const parser *self) {
    const rg_options *options = self->options;
    if (options->help || options->version)
        return RANDGRID_OK;
    if (self->groups & (RG_TAKES_FILE | RG_TAKES_FILES) && !options->file && !options->file_count)
        return RG_REFUSAL("%s needs a FILE: see 'randgrid %s --help'", self->command,
                          self->command);
    if ((options->first > 0) + (options->select != NULL) + (options->path != UINT64_MAX) > 1)
        return RG_REFUSAL("give only one of --first, --select and --path");
    if (self->groups & RG_TAKES_RECIPE && options->dataset && !options->like && !options->table &&
        !options->correlation)
        return RG_REFUSAL("--dataset is only for the file that --like or --table reads");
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
