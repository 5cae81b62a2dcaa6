// The parts of reports that several commands share.
#pragma once

#include "cli/json.h"
#include "job/backend.h"

// Prints a report's first line: a file's name, and then the formatted text.
void rg_report_title(const char *path, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// Prints one line of a text report, with a label in front.
void rg_report_line(const char *label, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

void rg_report_size(const randgrid_recipe *recipe);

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
