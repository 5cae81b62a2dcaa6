// Reports on each of a file's datasets that a command is about.
#pragma once

#include <limits.h>

#include "cli/commands.h"
#include "cli/json.h"
#include "io/file/dataset.h"

// "FILE", or "FILE:/PATH".
typedef struct {
    char text[2 * PATH_MAX];
} rg_title;
rg_title rg_title_of(rg_dataset_ref ref);

// The keys file and dataset.
void rg_json_dataset_ref(rg_json *json, rg_dataset_ref ref);

// With --json it puts one object into `json`, unless it fails before it knows anything.
typedef randgrid_status rg_dataset_command(const rg_request *request, rg_dataset_ref ref,
                                           rg_json *json);

// Goes on past a failure. The reports are in the list `datasets`, unless the file is randgrid's own
// with no other, or --dataset names one.
randgrid_status rg_each_dataset(const rg_request *request, rg_dataset_command *command);
