// Runs a command on each of the datasets in a file, and gathers their reports.
#pragma once

#include <limits.h>

#include "cli/commands.h"
#include "cli/json.h"
#include "io/file/dataset.h"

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

// Runs the command on every dataset that has a recipe, or on the one that --dataset names, and goes
// on after a failure. JSON reports go in a list called `datasets`. There is no list with --dataset,
// or for a generated file that has only /values.
randgrid_status rg_each_dataset(const rg_request *request, rg_dataset_command *command);
