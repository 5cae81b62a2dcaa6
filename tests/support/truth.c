#include "support/truth.h"

#include <math.h>

#define M1 4294967087.0

static bool is_mrg(const randgrid_recipe *recipe) { return recipe->generator == RANDGRID_MRG32K3A; }

static bool is_from_table(const randgrid_recipe *recipe) {
    return recipe->sequence_version == 2 && recipe->distribution != RANDGRID_UNIFORM;
}

static double single_fraction(const randgrid_recipe *recipe, uint32_t draw) {
    return is_mrg(recipe) ? draw * 0x1.000000d00000bp-32 : (draw + 0.5) * 0x1p-32;
}

double contract_fraction(const randgrid_recipe *recipe, const uint32_t draws[2]) {
    if (recipe->resolution == 32)
        return single_fraction(recipe, draws[0]);
    const double second = single_fraction(recipe, draws[1]);
    return fmin(is_mrg(recipe) ? ((draws[0] - 1) + second) * (1 / M1)
                               : (draws[0] + second) * 0x1p-32,
                1 - 0x1p-53);
}

float contract_fractionf(const randgrid_recipe *recipe, uint32_t draw) {
    return fminf((is_mrg(recipe) ? (float)draw : (float)draw + 0.5f) * 0x1p-32f, 1 - 0x1p-24f);
}

fraction true_fraction(const randgrid_recipe *recipe, const uint32_t draws[2]) {
    long double above = is_mrg(recipe) ? draws[0] : draws[0] + 0.5L;
    long double below = is_mrg(recipe) ? M1 + 1 : 0x1p32;
    if (recipe->type == RANDGRID_FLOAT64 && (!is_from_table(recipe) || recipe->resolution == 53)) {
        above = contract_fraction(recipe, draws);
        below = 1;
    }
    return (fraction){fminl(above, below - above) / below, (above - below / 2) / below};
}

// Newton's method on the distribution function, from the side where it does not cancel.
static long double quantile(fraction u, long double x) {
    for (int step = 0; step < 2; step++) {
        const long double excess = u.nearer > 0.25L ? erfl(x * M_SQRT1_2l) / 2 - fabsl(u.centred)
                                                    : u.nearer - erfcl(x * M_SQRT1_2l) / 2;
        x -= excess * sqrtl(2 * M_PIl) * expl(x * x / 2);
    }
    return u.centred < 0 ? -x : x;
}

long double true_value(uint32_t distribution, fraction u, double guess) {
    if (distribution == RANDGRID_NORMAL)
        return u.centred == 0 ? 0 : quantile(u, fabs(guess));
    if (distribution == RANDGRID_EXPONENTIAL)
        return u.centred < 0 ? -logl(u.nearer) : -log1pl(-u.nearer);
    return u.centred < 0 ? u.nearer : 1 - u.nearer;
}

double error_in_ulps(double found, long double truth, bool single) {
    if (truth == 0)
        return found == 0 && !signbit(found) ? 0 : INFINITY;
    const double error = fabs((double)(found - truth));
    return isfinite(error) ? ldexp(error, (single ? 23 : 52) - ilogb((double)truth)) : INFINITY;
}

double error_of_table(uint32_t distribution, fraction u, double found, long double truth) {
    if (truth == 0)
        return found == 0 ? 0 : INFINITY;
    const double x = (double)truth;
    const double slope = distribution == RANDGRID_NORMAL ? sqrt(2 * M_PI) * exp(x * x / 2) : exp(x);
    const double error = fabs((double)(found - truth)) / (fabs(x) + slope * (double)u.nearer);
    return isfinite(error) ? error : INFINITY;
}

double error_of(const randgrid_recipe *recipe, fraction u, double found, long double truth) {
    return is_from_table(recipe) ? error_of_table(recipe->distribution, u, found, truth)
                                 : error_in_ulps(found, truth, recipe->type == RANDGRID_FLOAT32);
}

double error_limit(const randgrid_recipe *recipe) {
    if (is_from_table(recipe) && recipe->type == RANDGRID_FLOAT32)
        return 0x1p-21;
    if (is_from_table(recipe))
        return recipe->resolution == 53 ? 0x1p-44 : 0x1p-34;
    if (recipe->distribution == RANDGRID_UNIFORM && recipe->type == RANDGRID_FLOAT64)
        return 0;
    return recipe->distribution == RANDGRID_NORMAL ? 6 : 2;
}
