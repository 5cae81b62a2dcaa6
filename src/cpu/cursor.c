#include "cpu/cursor.h"

#include "base/float_mode.h"
#include "base/status.h"
#include "core/parameters.h"

static __attribute__((noinline)) rg_source *open_source(const randgrid_recipe *recipe,
                                                        const rg_kernels *kernels) {
    if (!rg_is_mrg(recipe))
        return rg_twister_source(recipe, kernels);
    const rg_mrg_grid grid = rg_mrg_grid_of(recipe);
    return rg_mrg_panel_cost(&grid) < rg_mrg_wide_cost(&grid) ? rg_mrg_panel_source(&grid, kernels)
                                                              : rg_mrg_wide_source(&grid, kernels);
}

randgrid_status rg_cursor_open(randgrid_cursor *cursor, const randgrid_recipe *recipe,
                               const rg_kernels *kernels) {
    const rg_float_mode saved = rg_float_mode_enter();
    *cursor = (randgrid_cursor){*recipe, rg_transform_of(recipe), open_source(recipe, kernels)};
    rg_float_mode_leave(saved);
    return cursor->source ? RANDGRID_OK : RG_NO_MEMORY();
}

static randgrid_status fill(randgrid_cursor *cursor, rg_run range, char *values) {
    rg_source *source = cursor->source;
    const bool passes = source->pass && cursor->transform.precision == RG_WORD;
    for (uint64_t index = range.first; index < rg_run_end(range);) {
        if (passes && index == rg_run_end(source->window)) {
            const size_t passed =
                source->pass(source, rg_run_end(range) - index, (uint32_t *)values);
            values += passed * sizeof(uint32_t);
            index += passed;
            if (passed > 0)
                continue;
        }
        if (index - source->window.first >= source->window.count)
            RG_TRY(source->move(source, index));
        const size_t within = index - source->window.first;
        const size_t count = rg_smaller(rg_run_end(range), rg_run_end(source->window)) - index;
        source->kernels->transform(&cursor->transform, source->first + within,
                                   cursor->recipe.resolution == 53 ? source->second + within : NULL,
                                   count, values);
        values += count * rg_value_bytes(&cursor->recipe);
        index += count;
    }
    return RANDGRID_OK;
}

randgrid_status rg_cursor_fill(randgrid_cursor *cursor, rg_run range, void *values) {
    const rg_float_mode saved = rg_float_mode_enter();
    const randgrid_status status = fill(cursor, range, values);
    rg_float_mode_leave(saved);
    return status;
}

void rg_cursor_close(randgrid_cursor *cursor) {
    free(cursor->source);
    cursor->source = NULL;
}

randgrid_status rg_cpu_fill(const randgrid_recipe *recipe, const rg_kernels *kernels, rg_run range,
                            void *values) {
    randgrid_cursor cursor;
    RG_TRY(rg_cursor_open(&cursor, recipe, kernels));
    const randgrid_status status = rg_cursor_fill(&cursor, range, values);
    rg_cursor_close(&cursor);
    return status;
}
