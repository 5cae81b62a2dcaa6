#include "base/layout.h"

rg_run rg_values_of_tiles(const rg_layout *layout, rg_run tiles) {
    const uint64_t total = rg_value_count(layout);
    const uint64_t first = rg_min_u64(tiles.first * RG_TILE_VALUES, total);
    return (rg_run){first, rg_min_u64(tiles.count * RG_TILE_VALUES, total - first)};
}

rg_run rg_values_of_blocks(const rg_layout *layout, rg_run blocks) {
    const uint64_t block = layout->nt * layout->np;
    return (rg_run){blocks.first * block, blocks.count * block};
}

rg_run rg_blocks_of_values(const rg_layout *layout, rg_run values) {
    const uint64_t block = layout->nt * layout->np;
    const uint64_t first = values.first / block;
    return (rg_run){first, rg_divide_up(rg_run_end(values), block) - first};
}

rg_run rg_tiles_starting_in_blocks(const rg_layout *layout, rg_run blocks) {
    const rg_run values = rg_values_of_blocks(layout, blocks);
    const uint64_t first = rg_divide_up(values.first, RG_TILE_VALUES);
    return (rg_run){first, rg_divide_up(rg_run_end(values), RG_TILE_VALUES) - first};
}
