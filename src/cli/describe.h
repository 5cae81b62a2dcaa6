// The parts of reports that several commands share.
#pragma once

#include "cli/json.h"
#include "job/census.h"

// A report's first line: a file's name, and what follows it.
void rg_report_title(const char *path, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// One line of a report for people, under a label.
void rg_report_line(const char *label, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

void rg_report_size(const rg_dataset *dataset);

// The keys recipe, shape, ordering, values, bytes and tiles.
void rg_json_dataset(rg_json *json, const rg_dataset *dataset);

// The keys backend and threads, and either isa or gpu.
void rg_json_backend(rg_json *json, const rg_rank_backend *backend);

// The keys ranks, backend (cpu, cuda or mixed) and backends.
void rg_json_census(rg_json *json, const rg_census *census);

// "randgrid generate FILE RECIPE", safe to paste into a shell. To be freed; NULL if out of memory.
char *rg_generate_command(const char *path, const rg_dataset *dataset);

// "tile 12, blocks 6 to 7".
typedef struct {
    char text[128];
} rg_tile_words;
rg_tile_words rg_describe_tiles(const rg_layout *layout, rg_run tiles);
