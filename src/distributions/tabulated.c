// A user's density, which is linear between the rows of a table.
#include <math.h>
#include <stdlib.h>

#include "distributions/distribution.h"
#include "distributions/scaling.h"
#include "distributions/thresholds.h"
#include "maths/search.h"

typedef struct {
    double x, density;
} row;

typedef struct {
    const row *rows;
    size_t segments;
    double span, tallest; // Masses are taken relative to these, so that none overflows.
} curve;

static curve curve_of(const randgrid_numbers *table) {
    curve found = {(const row *)table->values, .segments = table->count / 2 - 1};
    found.span = found.rows[found.segments].x - found.rows[0].x;
    for (size_t k = 0; k <= found.segments; k++)
        found.tallest = rg_max(found.tallest, found.rows[k].density);
    return found;
}

static double height_of(const curve *self, size_t k) {
    return self->rows[k].density / self->tallest;
}

static double mass_of(const curve *self, size_t k) {
    return (self->rows[k + 1].x - self->rows[k].x) / self->span *
           (height_of(self, k) + height_of(self, k + 1));
}

// Whether segment k is a gap in the support. A single point of zero density is not one.
static bool is_gap(const curve *self, size_t k) {
    return self->rows[k + 1].x > self->rows[k].x && !(mass_of(self, k) > 0);
}

static randgrid_status describe(const curve *self, const rg_transform *transform,
                                rg_segment *segments) {
    for (size_t first = 0, end = 0; first < self->segments; first = ++end) {
        while (end < self->segments && !is_gap(self, end))
            end++;
        const double lowest = rg_value_above(transform, self->rows[first].x);
        const double highest = -rg_value_above(transform, -self->rows[end].x);
        if (self->rows[first].x < self->rows[end].x && lowest > highest)
            return RG_BAD_RECIPE("--table: the type has no value between x = %.17g and %.17g",
                                 self->rows[first].x, self->rows[end].x);
        for (size_t k = first; k < end; k++)
            if (mass_of(self, k) > 0)
                segments[k] = (rg_segment){self->rows[k].x, self->rows[k + 1].x - self->rows[k].x,
                                           2 * height_of(self, k) /
                                               (height_of(self, k) + height_of(self, k + 1)),
                                           lowest, highest};
    }
    return RANDGRID_OK;
}

static randgrid_status build(const void *numbers, const rg_transform *transform, rg_table *table) {
    const curve self = curve_of(numbers);
    const double furthest = rg_max(fabs(self.rows[0].x), fabs(self.rows[self.segments].x));
    if (!isfinite(self.span) || !isfinite(rg_rounded(transform, furthest)))
        return rg_refuse_overflow(transform->precision == RG_FLOAT32, "--table");
    double *masses = malloc((self.segments + 1) * sizeof *masses);
    if (!masses)
        return RG_NO_MEMORY();
    bool has_mass = false;
    for (size_t k = 0; k < self.segments; k++)
        has_mass |= (masses[k] = mass_of(&self, k)) > 0;
    const randgrid_status status =
        has_mass
            ? rg_build_thresholds(masses, self.segments, self.segments * sizeof(rg_segment),
                                  transform, table)
            : RG_BAD_RECIPE("--table has no area: it needs two different x, and a density above 0");
    free(masses);
    RG_TRY(status);
    return describe(&self, transform, (rg_segment *)((char *)table->cells + table->segments_at));
}

static randgrid_status prepare(const randgrid_recipe *recipe, rg_mapping *mapping) {
    const rg_table_key key = {(void (*)(void))build, .numbers = recipe->table,
                              .is_for_range = true};
    mapping->transform.kind = RG_SEGMENT_KIND;
    return rg_table_hold(&key, build, &recipe->table, &mapping->transform, &mapping->table);
}

// Gauss's rule of three points is exact for a fourth power times a line.
static rg_theory theory(const rg_transform *transform, const randgrid_recipe *recipe) {
    (void)transform;
    static const double nodes[][2] = {{0.1127016653792583, 5}, {0.5, 8}, {0.8872983346207417, 5}};
    const curve self = curve_of(&recipe->table);
    size_t heaviest = 0;
    for (size_t k = 0; k < self.segments; k++)
        heaviest = mass_of(&self, k) > mass_of(&self, heaviest) ? k : heaviest;
    const double centre = self.rows[heaviest].x;
    rg_moment_sums sums = {0};
    for (size_t k = 0; k < self.segments; k++)
        for (int j = 0; j < 3; j++) {
            const double t = nodes[j][0];
            const double width = (self.rows[k + 1].x - self.rows[k].x) / self.span;
            rg_add_point(&sums, (self.rows[k].x - centre) / self.span + t * width,
                         nodes[j][1] * width *
                             ((1 - t) * height_of(&self, k) + t * height_of(&self, k + 1)));
        }
    return rg_theory_of_sums(&sums, centre, self.span, self.rows[0].x, self.rows[self.segments].x);
}

static const double example[] = {-1, 0, 0.5, 2, 0.5, 1, 2, 0, 3, 0, 3, 0.25, 7, 0.5};

const rg_distribution rg_tabulated_distribution = {
    .name = "tabulated",
    .help = "your own density, linear between the rows of --table",
    .sequence_version = 2,
    .gives = RG_REALS,
    .parameters = {RG_PARAMETER(table, "rows of x and density; a repeated x makes a step",
                                .default_value = NAN,
                                .example_numbers = {example, sizeof example / sizeof *example})},
    .prepare = prepare,
    .theory = theory,
};
