// The two distributions that a user gives as a table. Neighbouring rows bound a segment. In
// `tabulated` the density is linear within a segment. In `histogram` a segment is a bin, within
// which the density is constant.
#include <math.h>
#include <stdlib.h>

#include "distributions/distribution.h"
#include "distributions/scaling.h"
#include "distributions/thresholds.h"
#include "maths/search.h"

typedef struct {
    double x, height; // The height is a density, or the count of the bin that starts at x.
} row;

typedef struct {
    const row *rows;
    size_t segments;
    bool is_histogram;
    double span, tallest; // Masses are taken relative to these, so that none overflows.
} curve;

static curve curve_of(const randgrid_recipe *recipe) {
    curve found = {(const row *)recipe->table.values, .segments = recipe->table.count / 2 - 1,
                   .is_histogram = recipe->distribution == RANDGRID_HISTOGRAM};
    found.span = found.rows[found.segments].x - found.rows[0].x;
    for (size_t k = 0; k <= found.segments; k++)
        found.tallest = rg_max(found.tallest, found.rows[k].height);
    return found;
}

static double height_of(const curve *self, size_t k) {
    return self->rows[k].height / self->tallest;
}

static double mass_of(const curve *self, size_t k) {
    if (self->is_histogram)
        return height_of(self, k);
    return (self->rows[k + 1].x - self->rows[k].x) / self->span *
           (height_of(self, k) + height_of(self, k + 1));
}

// Returns the density at the start of segment k, divided by the segment's mean density.
static double starting_density(const curve *self, size_t k) {
    return self->is_histogram
               ? 1
               : 2 * height_of(self, k) / (height_of(self, k) + height_of(self, k + 1));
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
                                           starting_density(self, k), lowest, highest};
    }
    return RANDGRID_OK;
}

static randgrid_status build(const void *recipe, const rg_transform *transform, rg_table *table) {
    const curve self = curve_of(recipe);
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
        has_mass ? rg_build_thresholds(masses, self.segments, self.segments * sizeof(rg_segment),
                                       transform, table)
                 : RG_BAD_RECIPE("--table has no area: it needs two different x, and a %s above 0",
                                 self.is_histogram ? "count" : "density");
    free(masses);
    RG_TRY(status);
    return describe(&self, transform, (rg_segment *)((char *)table->cells + table->segments_at));
}

static randgrid_status prepare(const randgrid_recipe *recipe, rg_mapping *mapping) {
    const rg_table_key key = {(void (*)(void))build,
                              {recipe->distribution},
                              .numbers = recipe->table,
                              .is_for_range = true};
    mapping->transform.kind = RG_SEGMENT_KIND;
    return rg_table_hold(&key, build, recipe, &mapping->transform, &mapping->table);
}

static randgrid_status prepare_histogram(const randgrid_recipe *recipe, rg_mapping *mapping) {
    const row *last = (const row *)recipe->table.values + (recipe->table.count / 2 - 1);
    if (last->height != 0)
        return RG_BAD_RECIPE("--table ends with a count, so the last bin, from %.10g, has no upper "
                             "edge: add a row with that edge and the count 0. If the rows give the "
                             "bins' centres, give their lower edges instead",
                             last->x);
    return prepare(recipe, mapping);
}

// Gauss's rule of three points is exact for a fourth power times a line.
static rg_theory theory(const rg_transform *transform, const randgrid_recipe *recipe) {
    (void)transform;
    static const double nodes[][2] = {{0.1127016653792583, 5}, {0.5, 8}, {0.8872983346207417, 5}};
    const curve self = curve_of(recipe);
    size_t heaviest = 0;
    for (size_t k = 0; k < self.segments; k++)
        heaviest = mass_of(&self, k) > mass_of(&self, heaviest) ? k : heaviest;
    const double centre = self.rows[heaviest].x;
    rg_moment_sums sums = {0};
    for (size_t k = 0; k < self.segments; k++)
        for (int j = 0; j < 3 && mass_of(&self, k) > 0; j++) {
            const double t = nodes[j][0];
            const double width = (self.rows[k + 1].x - self.rows[k].x) / self.span;
            const double start = starting_density(&self, k);
            rg_add_point(&sums, (self.rows[k].x - centre) / self.span + t * width,
                         nodes[j][1] * mass_of(&self, k) * ((1 - t) * start + t * (2 - start)));
        }
    return rg_theory_of_sums(&sums, centre, self.span, self.rows[0].x, self.rows[self.segments].x);
}

static const double example[] = {-1, 0, 0.5, 2, 0.5, 1, 2, 0, 3, 0, 3, 0.25, 7, 0.5};

const rg_distribution rg_tabulated_distribution = {
    .name = "tabulated",
    .help = "your own density, linear between the rows of --table; for bins, see histogram",
    .sequence_version = 2,
    .gives = RG_REALS,
    .parameters = {RG_PARAMETER(table, "rows of x and density; a repeated x makes a step",
                                .default_value = NAN,
                                .example_numbers = {example, sizeof example / sizeof *example})},
    .prepare = prepare,
    .theory = theory,
};

static const double example_bins[] = {-1, 3, 0.5, 20, 0.75, 0, 2, 7.5, 7, 0};

const rg_distribution rg_histogram_distribution = {
    .name = "histogram",
    .help = "your own bins and their counts, in --table; for a density, see tabulated",
    .sequence_version = 2,
    .gives = RG_REALS,
    .parameters = {RG_PARAMETER(
        table, "rows of lower edge and count, then the last edge; or of low, high and count",
        .default_value = NAN,
        .example_numbers = {example_bins, sizeof example_bins / sizeof *example_bins})},
    .prepare = prepare_histogram,
    .theory = theory,
};
