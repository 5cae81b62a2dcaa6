#include "recipe/paths.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/float_mode.h"
#include "base/strings.h"
#include "base/table_cache.h"
#include "distributions/scaling.h"
#include "recipe/shape.h"

// Returns a bound on how far a value of a path can be from 0. A standard normal is within 9.2 of 0.
// A value is a sum of at most 17 normals from each factor, with coefficients whose squares add up
// to 1. The square root of 17 * 256 is below 66, and that of 17 * 1024 below 132.
static double furthest_score(uint32_t factors) { return 9.2 * (factors <= 256 ? 66 : 132); }

static uint64_t matrix_rows(const randgrid_recipe *recipe) {
    return recipe->correlation.count > 1 ? rg_columns_of(&rg_matrix_form, recipe->correlation) : 0;
}

// A correlation acts on neighbouring values, so along the last axis. If the shape shows that the
// factors lie elsewhere, it would correlate time steps instead.
static randgrid_status check_last_axis_is_factors(const randgrid_recipe *recipe, int axes) {
    const randgrid_axis *last = &recipe->shape[axes - 1];
    for (const randgrid_axis *other = recipe->shape; other < last; other++)
        if (rg_axis_is_named(other, "factor"))
            return RG_BAD_RECIPE("--correlation acts along the last axis, which is '%s' here: move "
                                 "'%s' to the end of --shape",
                                 last->name, other->name);
    if (rg_axis_is_named(last, "step") || rg_axis_is_named(last, "time"))
        return RG_BAD_RECIPE("--correlation acts along the last axis, which is '%s' here: end "
                             "--shape with the factors, as in path=1024,step=64,factor=2. If that "
                             "axis does hold the factors, give --factors",
                             last->name);
    if (matrix_rows(recipe) && matrix_rows(recipe) != last->length)
        return RG_BAD_RECIPE("--correlation has %" PRIu64 " rows, but it acts along the last axis, "
                             "whose length is %" PRIu64 ": end --shape with the factors. If that "
                             "axis holds whole steps of them, give --factors %" PRIu64,
                             matrix_rows(recipe), last->length, matrix_rows(recipe));
    return RANDGRID_OK;
}

randgrid_status rg_default_factors(const randgrid_recipe *recipe, uint64_t *factors) {
    const int axes = rg_shape_axes(recipe);
    const bool is_correlated = recipe->correlation.count > 0;
    if (axes >= (is_correlated ? 1 : 3))
        *factors = recipe->shape[axes - 1].length;
    else
        *factors = rg_max_u64(1, matrix_rows(recipe));
    return is_correlated && axes > 0 ? check_last_axis_is_factors(recipe, axes) : RANDGRID_OK;
}

static randgrid_status check_factors(const randgrid_recipe *recipe, uint64_t factors) {
    if (factors > RG_MAX_FACTORS)
        return RG_BAD_RECIPE("--factors can be at most %d, not %" PRIu64 ". By default it is the "
                             "length of the last axis",
                             RG_MAX_FACTORS, factors);
    if (matrix_rows(recipe) && factors != matrix_rows(recipe))
        return RG_BAD_RECIPE("--factors is %" PRIu64 ", but --correlation has %" PRIu64 " rows",
                             factors, matrix_rows(recipe));
    if (recipe->np % factors != 0)
        return RG_BAD_RECIPE("a path's %" PRIu64 " values are not whole steps of %" PRIu64
                             " factors: give --shape PATHS,STEPS,%" PRIu64,
                             recipe->np, factors, factors);
    if (recipe->correlation.count == 1 && factors == 1 && recipe->correlation.values[0] != 1)
        return RG_BAD_RECIPE("--correlation needs two or more factors: give --shape "
                             "PATHS,STEPS,FACTORS, or --factors");
    if (recipe->bridge && recipe->np / factors > RG_MAX_BRIDGED_STEPS)
        return RG_BAD_RECIPE("--bridge takes at most 2^16 steps, not %" PRIu64
                             ": make the first axis of --shape the paths",
                             recipe->np / factors);
    if (recipe->times.count > 0 && recipe->times.count != recipe->np / factors)
        return RG_BAD_RECIPE("--times has %" PRIu64 " time%s, but a path has %" PRIu64
                             " step%s: give the time at which each step ends",
                             recipe->times.count, rg_plural(recipe->times.count),
                             recipe->np / factors, rg_plural(recipe->np / factors));
    return RANDGRID_OK;
}

randgrid_status rg_resolve_paths(randgrid_recipe *recipe) {
    const rg_generator *generator = rg_generator_of(recipe);
    const char *option = recipe->bridge ? "bridge" : "correlation";
    if (recipe->times.count > 0 && !recipe->bridge)
        return RG_BAD_RECIPE("--times is only for --bridge. Without a bridge, the values are the "
                             "same standard normals at any times");
    if (!rg_has_stage(recipe))
        return recipe->factors ? RG_BAD_RECIPE("--factors is only for --bridge or --correlation")
                               : RANDGRID_OK;
    if (generator->has_slow_jumps || (recipe->bridge && !generator->has_bridge))
        return RG_BAD_RECIPE("--%s does not apply to %s: use %sphilox or sobol", option,
                             generator->name, recipe->bridge ? "" : "mrg32k3a, ");
    if (recipe->sequence_version < RG_STAGE_VERSION)
        return RG_BAD_RECIPE("--%s needs --sequence-version %d", option, RG_STAGE_VERSION);
    uint64_t factors = recipe->factors;
    if (factors == 0)
        RG_TRY(rg_default_factors(recipe, &factors));
    RG_TRY(check_factors(recipe, factors));
    recipe->factors = (uint32_t)factors;
    return RANDGRID_OK;
}

static rg_split split_of(uint32_t left, uint32_t middle, double share, double spread) {
    return (rg_split){left, middle, (float)share, (float)spread, share, spread};
}

// Returns the split of a span of two or more steps. `times` is NULL if the steps are equal.
static rg_split split_of_span(rg_subtree span, const double *times) {
    const uint32_t left = span.steps / 2;
    const uint32_t middle = span.first_step + left;
    if (!times)
        return split_of(span.first_step, middle, (double)left / span.steps,
                        sqrt((double)left * (span.steps - left) / span.steps));
    const double start = span.first_step ? times[span.first_step - 1] : 0;
    const double end = times[span.first_step + span.steps - 1];
    return split_of(span.first_step, middle, sqrt((times[middle - 1] - start) / (end - start)),
                    sqrt((end - times[middle - 1]) / (end - start)));
}

// Lists the splits of the Brownian bridge, one level after another. Each span is found by halving
// the whole path as often as its level says.
static void list_splits(const rg_stage *stage, const double *times, rg_split *splits) {
    rg_split *next = splits;
    *next++ = split_of(0, 0, 0, times ? 1 : sqrt((double)stage->steps));
    for (uint32_t level = 0; level <= stage->last_level; level++)
        for (uint32_t node = 0; node < 1U << level; node++) {
            rg_subtree span = {.steps = (uint32_t)stage->steps};
            while (span.level < level)
                span = rg_half_of(span, node >> (level - 1 - span.level) & 1);
            if (span.steps > 1)
                *next++ = split_of_span(span, times);
        }
}

typedef struct {
    const rg_stage *stage;
    randgrid_numbers correlation, times;
} order;

static randgrid_status list_factor(const order *self, const rg_transform *transform,
                                   void *columns) {
    const size_t size = self->stage->factors;
    const randgrid_status status = rg_cholesky(self->correlation, size, columns);
    // The table has room for doubles, so floats are packed at its start.
    for (size_t k = 0; transform->precision == RG_FLOAT32 && k < size * size; k++) {
        const float entry = (float)((double *)columns)[k];
        memset((double *)columns + k, 0, sizeof(double));
        memcpy((float *)columns + k, &entry, sizeof entry);
    }
    return status;
}

static randgrid_status build(const void *context, const rg_transform *transform, rg_table *table) {
    const order *self = context;
    const rg_stage *stage = self->stage;
    const size_t entries =
        stage->has_correlation ? (size_t)stage->factors * stage->factors + RG_FACTOR_PADDING : 0;
    table->plane_bytes = stage->has_bridge ? (uint32_t)(stage->steps * sizeof(rg_split)) : 0;
    void *cells = rg_table_allocate(table, table->plane_bytes + entries * sizeof(double));
    if (!cells)
        return RG_NO_MEMORY();
    if (stage->has_bridge)
        list_splits(stage, self->times.values, cells);
    return entries ? list_factor(self, transform, (char *)cells + table->plane_bytes) : RANDGRID_OK;
}

// Returns the recipe's times, or none if they are 1, 2, 3 and so on. Typing the default times then
// changes no value.
static randgrid_numbers unequal_times(const randgrid_recipe *recipe) {
    for (size_t k = 0; k < recipe->times.count; k++)
        if (recipe->times.values[k] != (double)k + 1)
            return recipe->times;
    return (randgrid_numbers){0};
}

static __attribute__((noinline)) randgrid_status make(const randgrid_recipe *recipe,
                                                      rg_transform *transform, rg_stage *stage) {
    const uint64_t steps = recipe->np / recipe->factors;
    const randgrid_numbers times = unequal_times(recipe);
    *stage = (rg_stage){steps,
                        recipe->factors,
                        recipe->bridge,
                        recipe->correlation.count > 0,
                        times.count > 0,
                        (uint32_t)(63 - __builtin_clzll(steps)),
                        .scaling = transform->scaling};
    transform->scaling = rg_affine(1, 0);
    if (!isfinite(rg_rounded(transform, fabs(recipe->mean) +
                                            furthest_score(recipe->factors) * recipe->stddev)))
        return rg_refuse_overflow(transform->precision == RG_FLOAT32, "--mean and --stddev");
    const rg_table_key key = {.law = (void (*)(void))build,
                              .parameters = {recipe->bridge ? (double)steps : 0, recipe->factors},
                              .numbers = recipe->correlation,
                              .more_numbers = times};
    return rg_table_hold(&key, build, &(order){stage, recipe->correlation, times}, transform,
                         &stage->table);
}

randgrid_status rg_stage_make(const randgrid_recipe *recipe, rg_transform *transform,
                              rg_stage *stage) {
    if (!rg_has_stage(recipe))
        return RANDGRID_OK;
    const rg_float_mode saved = rg_float_mode_enter();
    const randgrid_status status = make(recipe, transform, stage);
    rg_float_mode_leave(saved);
    return status;
}
