#include "core/tile_stream.h"

#include <stdlib.h>

#include "base/status.h"

static randgrid_status start_batch(rg_tile_stream *stream, int slot) {
    size_t count = 0;
    for (; count < stream->engine->workers; count++) {
        rg_run_walk *walk = &stream->walks[count % stream->walk_count];
        if (walk->left == 0)
            break;
        stream->tiles[slot][count] = rg_run_walk_next(walk);
    }
    stream->counts[slot] = count;
    return count ? stream->engine->start(stream->engine, slot, stream->tiles[slot], count)
                 : RANDGRID_OK;
}

randgrid_status rg_tile_stream_open(rg_tile_stream *stream, const randgrid_recipe *recipe,
                                    rg_engine *engine, const rg_run_list *tiles, bool in_order) {
    *stream = (rg_tile_stream){.recipe = recipe,
                               .engine = engine,
                               .left = tiles->total,
                               .walk_count = in_order || rg_is_mrg(recipe) ? 1 : engine->workers,
                               .slot = 1};
    stream->walks = calloc(stream->walk_count, sizeof *stream->walks);
    for (int slot = 0; slot < 2; slot++)
        stream->tiles[slot] = calloc(engine->workers, sizeof(uint64_t));
    if (!stream->walks || !stream->tiles[0] || !stream->tiles[1])
        return RG_NO_MEMORY();
    // Later parts are never longer than earlier ones, so a batch has no gaps.
    const uint64_t longest = rg_divide_up(tiles->total, stream->walk_count);
    for (size_t k = 0; k < stream->walk_count; k++) {
        const uint64_t first = rg_smaller(k * longest, tiles->total);
        stream->walks[k] =
            rg_run_list_walk(tiles, (rg_run){first, rg_smaller(longest, tiles->total - first)});
    }
    return start_batch(stream, 0);
}

randgrid_status rg_tile_stream_next(rg_tile_stream *stream, rg_tile *tile) {
    if (stream->taken == stream->counts[stream->slot]) {
        RG_TRY(start_batch(stream, stream->slot));
        stream->slot ^= 1;
        stream->taken = 0;
        RG_TRY(stream->engine->finish(stream->engine, stream->slot, &stream->batch));
    }
    const size_t k = stream->taken++;
    const uint64_t number = stream->tiles[stream->slot][k];
    const rg_run range = rg_values_of_tile(stream->recipe, number);
    *tile = (rg_tile){.number = number,
                      .checksum = stream->batch.checksums[k],
                      .range = range,
                      .values = stream->batch.values + k * rg_tile_bytes(stream->recipe),
                      .bytes = range.count * rg_value_bytes(stream->recipe)};
    stream->left--;
    return RANDGRID_OK;
}

void rg_tile_stream_close(rg_tile_stream *stream) {
    free(stream->walks);
    free(stream->tiles[0]);
    free(stream->tiles[1]);
}
