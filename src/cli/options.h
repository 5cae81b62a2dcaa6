// The command line, taken apart. Nothing here needs MPI or opens a file.
#pragma once

#include "job/backend_option.h"
#include "recipe/request.h"

// The groups of arguments that a command can take.
enum {
    RG_TAKES_FILE = 1 << 0,
    RG_TAKES_RECIPE = 1 << 1,
    RG_TAKES_BACKEND = 1 << 2,
    RG_TAKES_REPORT = 1 << 3,
    RG_TAKES_OUTPUT = 1 << 4,
    RG_TAKES_CHECKS = 1 << 5,
    RG_TAKES_SLICE = 1 << 6,
    RG_TAKES_QUIET = 1 << 7, // every command does
    RG_TAKES_FILES = 1 << 8,
    RG_TAKES_DATASET = 1 << 9,
    RG_TAKES_CITE = 1 << 10,
    RG_TAKES_FORCE = RG_TAKES_OUTPUT | RG_TAKES_CHECKS,
};

typedef enum { RG_FORMAT_TEXT, RG_FORMAT_RAW } rg_format;
enum { RG_MAX_HINTS = 32 };

typedef struct {
    const char *file;
    char **files; // for a command that takes several
    size_t file_count;
    char *dataset;
    bool help, version, quiet, json, cite;

    rg_recipe_request recipe;
    bool sets_from_ranks;
    char *like, *table, *correlation; // as typed, since white space can be part of a name

    uint32_t backend;         // rg_backend_option
    uint64_t threads, device; // the first is 0 if not given, like `ranks`

    bool force, dry_run;
    uint64_t ranks;
    double checkpoint_seconds;
    const char *hints[RG_MAX_HINTS];
    size_t hint_count;

    bool quick, repair;

    uint64_t first, limit, path; // the last is UINT64_MAX if not given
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

enum { RG_OPTION_COUNT = 22 };
extern const rg_option rg_option_table[RG_OPTION_COUNT];

// argv[0] is the command's name. The names of options are turned to lower case, and their values
// trimmed, in place. Several files are gathered at the front of argv.
randgrid_status rg_options_parse(int argc, char **argv, unsigned groups, rg_options *options);
