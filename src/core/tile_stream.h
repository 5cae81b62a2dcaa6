// Hands out a list of tiles one at a time, while an engine makes the next batch.
#pragma once

#include "base/run_list.h"
#include "core/engine.h"

typedef struct {
    uint64_t number, checksum;
    rg_run range;
    const char *values; // valid until the next tile is taken
    size_t bytes;
} rg_tile;

typedef struct {
    const randgrid_recipe *recipe;
    rg_engine *engine;
    uint64_t left;
    rg_run_walk *walks; // one for all the workers, or one each
    size_t walk_count;
    uint64_t *tiles[2];
    size_t counts[2];
    int slot; // of the batch being handed out
    size_t taken;
    rg_batch batch;
} rg_tile_stream;

// A twister's jump costs more than a tile, so unless the tiles must come `in_order`, each worker
// takes one long part of the list. The list and the unused engine must outlive the stream, which is
// to be closed even if this fails.
randgrid_status rg_tile_stream_open(rg_tile_stream *stream, const randgrid_recipe *recipe,
                                    rg_engine *engine, const rg_run_list *tiles, bool in_order);

// Needs stream->left > 0.
randgrid_status rg_tile_stream_next(rg_tile_stream *stream, rg_tile *tile);
void rg_tile_stream_close(rg_tile_stream *stream);
