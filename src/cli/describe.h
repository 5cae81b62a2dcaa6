// The parts of reports that several commands share.
#pragma once

#include "cli/json.h"
#include "job/backend.h"

// A report's first line: a file's name, and what follows it.
void rg_report_title(const char *path, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// One line of a report for people, under a label.
void rg_report_line(const char *label, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

void rg_report_size(const randgrid_recipe *recipe);

// The keys recipe, shape, axis_names, working_seed, ordering, values, bytes and tiles.
void rg_json_dataset(rg_json *json, const randgrid_recipe *recipe);

// The keys backend and threads, and either isa or gpu.
void rg_json_backend(rg_json *json, const rg_rank_backend *backend);

// The keys ranks, backend (cpu, cuda or mixed) and backends.
void rg_json_backends(rg_json *json, const rg_backend_summary *backends);

// The indices on a shape's first axis, or else the blocks, that some tiles touch.
rg_run rg_first_axis_of_tiles(const randgrid_recipe *recipe, rg_run tiles);

// "tile 12, blocks 6 to 7", or "tile 12, path 6 to 7".
typedef struct {
    char text[192];
} rg_tile_words;
rg_tile_words rg_describe_tiles(const randgrid_recipe *recipe, rg_run tiles);
