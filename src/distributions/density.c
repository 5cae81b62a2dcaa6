// The density is integrated inwards from each tail, so that a small probability is a sum of small
// terms and keeps its relative accuracy. y's range is cut into panels, over each of which the
// density changes so little that a polynomial of degree 15 matches it to rounding. A quantile is
// then a search for its panel, and Newton's method on that polynomial's integral.
#include "distributions/density.h"

#include <math.h>
#include <stdlib.h>

#include "base/integers.h"
#include "distributions/elementary.h"
#include "distributions/scaling.h"

enum { TERMS = 16, MAX_PANELS = 1 << 15, NEWTON_STEPS = 5 };

#define WIDEST 0.5
// The most that the log density may change over a panel, summed over its two halves.
#define MAX_CHANGE 0.5
// Where the log density is below this, the remaining mass is under 2^-60 of the smallest v.
#define NEGLIGIBLE (-88.0)

typedef struct {
    double start, width;
    double below; // the mass of the earlier panels
    // The mass within the first fraction t of the panel is t times this polynomial in t.
    double mass[TERMS];
} panel;

// The upper tail is taken as the lower tail of -y.
typedef struct {
    const rg_density *density;
    double sign;
    panel *panels;
    size_t count;
    double total;
} tail;

static double log_density(const tail *self, double y) {
    return self->density->log_density(self->density->parameters, self->sign * y);
}

// Returns where the next panel ends, going from `y` towards `end`. `*width` holds the previous
// panel's width, and is updated.
static double step_from(const tail *self, double y, double end, double *width) {
    const double here = log_density(self, y);
    for (*width = rg_min(2 * *width, WIDEST);; *width /= 2) {
        const double next = end > y ? rg_min(y + *width, end) : rg_max(y - *width, end);
        const double middle = log_density(self, y / 2 + next / 2);
        if (next == y || fabs(middle - here) + fabs(log_density(self, next) - middle) <= MAX_CHANGE)
            return next;
    }
}

static void integrate(const tail *self, panel *part) {
    // Chebyshev's nodes on (0, 1), in 1024ths.
    static const double nodes[TERMS] = {2,   22,  60,  116, 187, 271, 363,  462,
                                        562, 661, 753, 837, 908, 964, 1002, 1022};
    double t[TERMS];
    double x[TERMS];
    for (int j = 0; j < TERMS; j++) {
        t[j] = nodes[j] / 1024;
        x[j] = rg_exp(log_density(self, part->start + t[j] * part->width));
    }
    rg_interpolate(TERMS, t, x, part->mass);
    for (int power = 0; power < TERMS; power++)
        part->mass[power] *= part->width / (power + 1);
}

static double mass_within(const panel *part, double t, double *slope) {
    double sum = 0;
    *slope = 0;
    for (int power = TERMS - 1; power >= 0; power--) {
        sum = (sum + part->mass[power]) * t;
        *slope = *slope * t + (power + 1) * part->mass[power];
    }
    return sum;
}

// Cuts one tail into panels and integrates them. Returns false if it takes too many panels.
static bool cut_into_panels(tail *self, double first, double last) {
    double width = WIDEST;
    double y = 0;
    for (size_t steps = 0; y > first && log_density(self, y) > NEGLIGIBLE; steps++) {
        if (steps == MAX_PANELS)
            return false;
        y = step_from(self, y, first, &width);
    }
    double lost = 0; // what rounding has dropped from the total, as in Kahan's summation
    for (; y < last && (y < 0 || log_density(self, y) > NEGLIGIBLE); self->count++) {
        if (self->count == MAX_PANELS)
            return false;
        panel *part = &self->panels[self->count];
        const double next = step_from(self, y, last, &width);
        *part = (panel){.start = y, .width = next - y, .below = self->total};
        integrate(self, part);
        double unused;
        const double added = mass_within(part, 1, &unused) + lost;
        self->total += added;
        lost = added - (self->total - part->below);
        y = next;
    }
    return self->total > 0;
}

static double quantile(const void *context, double v, bool is_upper) {
    const tail *tails = context;
    const rg_density *density = tails->density;
    const bool is_mirrored = is_upper && density->law.is_symmetric;
    const tail *self = &tails[is_upper && !is_mirrored];
    const double wanted = v * self->total;
    const panel *part = self->panels;
    for (size_t left = self->count; left > 1; left -= left / 2)
        part += part[left / 2].below <= wanted ? left / 2 : 0;
    // Newton's method. The slope changes by less than a factor of 1.7 within a panel, so it
    // converges in a few steps.
    double t = 0;
    for (int step = 0; step <= NEWTON_STEPS; step++) {
        double slope;
        const double change = (wanted - part->below - mass_within(part, t, &slope)) / slope;
        t = rg_min(t + change, 1);
        if (fabs(change) <= 0x1p-30 * t)
            break;
    }
    const double y = part->start + t * part->width;
    return density->value(density->parameters, is_upper ? -y : y);
}

static randgrid_status build_with(tail tails[2], const rg_transform *transform, rg_table *table) {
    const rg_density *density = tails->density;
    rg_law law = density->law;
    law.quantile = quantile;
    law.context = tails;
    if (!cut_into_panels(&tails[0], density->first, density->last) ||
        (!law.is_symmetric && !cut_into_panels(&tails[1], -density->last, -density->first)))
        return rg_refuse_extreme(law.options);
    return rg_build_table(&law, transform, table);
}

static randgrid_status build(const void *density, const rg_transform *transform, rg_table *table) {
    // Only the pages that are used are ever touched.
    panel *panels = malloc(sizeof(panel[2][MAX_PANELS]));
    if (!panels)
        return RG_NO_MEMORY();
    tail tails[2] = {{density, 1, .panels = panels}, {density, -1, .panels = panels + MAX_PANELS}};
    const randgrid_status status = build_with(tails, transform, table);
    free(panels);
    return status;
}

randgrid_status rg_map_by_density(const rg_density *density, rg_mapping *mapping) {
    const double *given = density->parameters;
    const rg_table_key key = {.law = (void (*)(void))density->value,
                              .parameters = {given[0], given[1], given[2], given[3],
                                             density->law.lowest, density->law.highest}};
    mapping->transform.kind = RG_TABLE_KIND;
    mapping->transform.scaling = rg_affine(1, 0);
    return rg_table_hold(&key, build, density, &mapping->transform, &mapping->table);
}
