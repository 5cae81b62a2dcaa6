// The parts of reports that several commands share.
#pragma once

#include <limits.h>

#include "cli/commands.h"
#include "cli/json.h"
#include "job/backend.h"
#include "job/inspect.h"

// Prints a report's first line: a file's name, and then the formatted text.
void rg_report_title(const char *path, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// Prints one line of a text report, with a label in front.
void rg_report_line(const char *label, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

void rg_report_size(const randgrid_recipe *recipe);

// Prints the size of /values, or that of a whole study.
void rg_report_total_size(rg_named_recipes datasets);

// Writes the keys recipe, shape, axis_names, working_seed, ordering, values, bytes and tiles.
void rg_json_dataset(rg_json *json, const randgrid_recipe *recipe);

// Writes the keys backend and threads, and either isa or gpu.
void rg_json_backend(rg_json *json, const rg_rank_backend *backend);

// Writes the keys ranks, backend (cpu, cuda or mixed) and backends.
void rg_json_backends(rg_json *json, const rg_backend_summary *backends);

// Returns the indices of the shape's first axis that some tiles touch. Without a shape it returns
// the blocks.
rg_run rg_first_axis_of_tiles(const randgrid_recipe *recipe, rg_run tiles);

// Words for some tiles, such as "tile 12, blocks 6 to 7" or "tile 12, path 6 to 7".
typedef struct {
    char text[192];
} rg_tile_words;
rg_tile_words rg_describe_tiles(const randgrid_recipe *recipe, rg_run tiles);

// Runs a command on each of the datasets in a file, and gathers their reports.

// What a report calls a dataset: "FILE" for the /values of a generated file, and otherwise
// "FILE:/PATH".
typedef struct {
    char text[2 * PATH_MAX];
} rg_title;
rg_title rg_title_of(rg_dataset_ref ref);

// Writes the keys file and dataset.
void rg_json_dataset_ref(rg_json *json, rg_dataset_ref ref);

// A command's work on one dataset. With --json it writes one object to `json`, unless it fails
// before it has anything to report.
typedef randgrid_status rg_dataset_command(const rg_request *request, rg_dataset_ref ref,
                                           rg_json *json);

// A command's work on a study as a whole, once it has succeeded for each dataset. With --json it
// may add keys to the report, and otherwise `json` is NULL.
typedef randgrid_status rg_study_command(const rg_request *request, const rg_dataset_list *list,
                                         rg_json *json);

// Lists the datasets of the request's file that have a recipe, or the one that --dataset names.
// With `must_be_whole` it refuses a study that is still being written.
randgrid_status rg_list_requested(const rg_request *request, bool must_be_whole,
                                  rg_dataset_list *list);

// Runs the command on each dataset in the list, and goes on after a failure. JSON reports go in a
// list called `datasets`. There is no such list with --dataset, or for a generated file that has
// only /values. `for_study` may be NULL.
randgrid_status rg_each_dataset(const rg_request *request, const rg_dataset_list *list,
                                rg_dataset_command *command, rg_study_command *for_study);
