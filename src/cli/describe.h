// The parts of reports that several commands share.
#pragma once

#include "base/layout.h"
#include "cli/json.h"
#include "recipe/dataset.h"

// One line of a report for people, under a label.
void rg_report_line(const char *label, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

void rg_report_size(const rg_dataset *dataset);

// The keys recipe, shape, ordering, values, bytes and tiles.
void rg_json_dataset(rg_json *json, const rg_dataset *dataset);

// "randgrid generate FILE RECIPE", safe to paste into a shell. To be freed; NULL if out of memory.
char *rg_generate_command(const char *path, const rg_dataset *dataset);

// "tile 12, blocks 6 to 7".
typedef struct {
    char text[128];
} rg_tile_words;
rg_tile_words rg_describe_tiles(const randgrid_recipe *recipe, rg_run tiles);
