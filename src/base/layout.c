#include "base/layout.h"

static uint64_t part_start(uint64_t total, uint64_t part, uint64_t parts) {
    return (uint64_t)(((rg_u128)total * part + parts - 1) / parts);
}

rg_run rg_even_part(uint64_t total, uint64_t part, uint64_t parts) {
    const uint64_t first = part_start(total, part, parts);
    return (rg_run){first, part_start(total, part + 1, parts) - first};
}

rg_run rg_values_of_tiles(const randgrid_recipe *recipe, rg_run tiles) {
    const uint64_t total = rg_value_count(recipe);
    const uint64_t first = rg_smaller(tiles.first * RG_TILE_VALUES, total);
    return (rg_run){first, rg_smaller(tiles.count * RG_TILE_VALUES, total - first)};
}

rg_run rg_values_of_blocks(const randgrid_recipe *recipe, rg_run blocks) {
    const uint64_t block = recipe->nt * recipe->np;
    return (rg_run){blocks.first * block, blocks.count * block};
}

rg_run rg_blocks_of_values(const randgrid_recipe *recipe, rg_run values) {
    const uint64_t block = recipe->nt * recipe->np;
    const uint64_t first = values.first / block;
    return (rg_run){first, rg_divide_up(rg_run_end(values), block) - first};
}

static uint32_t sequence_count(const randgrid_recipe *recipe) {
    return rg_is_mtgp(recipe) ? recipe->sets : 1;
}

uint32_t rg_sequence_of_value(const randgrid_recipe *recipe, uint64_t index) {
    const uint64_t block = index / (recipe->nt * recipe->np);
    return (uint32_t)((rg_u128)block * sequence_count(recipe) / recipe->nb);
}

rg_run rg_values_of_sequence(const randgrid_recipe *recipe, uint32_t sequence) {
    return rg_values_of_blocks(recipe, rg_even_part(recipe->nb, sequence, sequence_count(recipe)));
}

rg_run rg_tiles_of_rank(const randgrid_recipe *recipe, bool by_set, uint64_t rank, uint64_t ranks) {
    if (!by_set)
        return rg_even_part(rg_tile_count(recipe), rank, ranks);
    const rg_run values = rg_values_of_sequence(recipe, (uint32_t)rank);
    const uint64_t first = rg_divide_up(values.first, RG_TILE_VALUES);
    return (rg_run){first, rg_divide_up(rg_run_end(values), RG_TILE_VALUES) - first};
}
