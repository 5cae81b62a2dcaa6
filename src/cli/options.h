// Parses the command line. Nothing here needs MPI or opens a file.
#pragma once

#include "job/backend_option.h"
#include "recipe/study.h"

// The groups of arguments that a command can take.
enum {
    RG_TAKES_FILE = 1 << 0,
    RG_TAKES_RECIPE = 1 << 1,
    RG_TAKES_BACKEND = 1 << 2,
    RG_TAKES_REPORT = 1 << 3,
    RG_TAKES_OUTPUT = 1 << 4,
    RG_TAKES_CHECKS = 1 << 5,
    RG_TAKES_SLICE = 1 << 6,
    RG_TAKES_QUIET = 1 << 7, // Every command takes this.
    RG_TAKES_FILES = 1 << 8,
    RG_TAKES_DATASET = 1 << 9,
    RG_TAKES_CITE = 1 << 10,
    RG_TAKES_FORCE = RG_TAKES_OUTPUT | RG_TAKES_CHECKS,
};

typedef enum { RG_FORMAT_TEXT, RG_FORMAT_RAW } rg_format;
enum { RG_MAX_HINTS = 32 };

// The options before the first --variable, or those after one.
typedef struct {
    char variable[RANDGRID_NAME_BYTES]; // empty for the former
    rg_recipe_request request;
    bool sets_from_ranks;
    char *dataset;
    // These paths are kept as typed, since white space can be part of a file's name. `array_files`
    // has the file that each field is to be read from, or NULL.
    char *like, *array_files[RG_FIELD_COUNT];
} rg_recipe_options;

typedef struct {
    const char *file;
    char **files; // for a command that takes several
    size_t file_count;
    bool help, version, quiet, json, cite;

    rg_recipe_options common, *variables;
    size_t variable_count;

    uint32_t backend;         // rg_backend_option
    uint64_t threads, device; // `threads` is 0 if it is not given, and so is `ranks`.

    bool force, dry_run;
    uint64_t ranks;
    double checkpoint_seconds;
    const char *hints[RG_MAX_HINTS];
    size_t hint_count;

    bool quick, repair;

    uint64_t first, limit, path; // `path` is UINT64_MAX if it is not given.
    char *select;
    uint32_t format; // rg_format
} rg_options;

typedef enum {
    RG_OPTION_FLAG,
    RG_OPTION_WHOLE,
    RG_OPTION_SECONDS,
    RG_OPTION_CHOICE,
    RG_OPTION_TEXT,
    RG_OPTION_HINT,
    RG_OPTION_VARIABLE,
} rg_option_kind;

// An option that is not one of the recipe's fields.
typedef struct {
    const char *name, *value_name, *help;
    unsigned group;
    rg_option_kind kind;
    size_t offset;
    uint64_t least, most;
    rg_choices *choices;
} rg_option;

enum { RG_OPTION_COUNT = 23 };
extern const rg_option rg_option_table[RG_OPTION_COUNT];

// argv[0] is the command's name. This changes argv in place: it turns the options' names to lower
// case, trims their values, and gathers the files at the front if the command takes several.
// The options must be freed even if this fails.
randgrid_status rg_options_parse(int argc, char **argv, unsigned groups, rg_options *options);
void rg_options_free(rg_options *options);
