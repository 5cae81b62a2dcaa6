#include "support/tails.h"

#include <math.h>
#include <mpfr.h>
#include <stdlib.h>

enum { BITS = 160 };
typedef long double real;

typedef struct {
    real lower, upper;
} tails;

static tails swapped(tails both) { return (tails){both.upper, both.lower}; }

// sum += factor * function(x)
static void add_term(mpfr_t sum, real factor, int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t),
                     real x, real more) {
    MPFR_DECL_INIT(term, BITS);
    MPFR_DECL_INIT(other, BITS);
    mpfr_set_ld(term, x, MPFR_RNDN);
    mpfr_set_ld(other, more, MPFR_RNDN);
    mpfr_add(term, term, other, MPFR_RNDN);
    function(term, term, MPFR_RNDN);
    mpfr_set_ld(other, factor, MPFR_RNDN);
    mpfr_fma(sum, term, other, sum, MPFR_RNDN);
}

static real exp_of(mpfr_t sum) {
    mpfr_exp(sum, sum, MPFR_RNDN);
    return mpfr_get_ld(sum, MPFR_RNDN);
}

// One more level a / (b + ...) of a continued fraction, by Lentz's method. False once it is
// settled.
typedef struct {
    real value, c, d;
} fraction;

static bool deepen(fraction *f, real a, real b) {
    f->d = 1 / (b + a * f->d);
    f->c = b + a / f->c;
    f->value *= f->c * f->d;
    return fabsl(f->c * f->d - 1) > 0x1p-62L;
}

static tails gamma_tails(real a, real x) {
    if (x <= 0)
        return (tails){0, 1};
    MPFR_DECL_INIT(sum, BITS);
    mpfr_set_ld(sum, -x, MPFR_RNDN);
    add_term(sum, a, mpfr_log, x, 0);
    add_term(sum, -1, mpfr_lngamma, a, 0);
    const real front = exp_of(sum);
    if (x < a + 1) {
        real series = 0;
        real term = 1 / a;
        for (long n = 1; term > series * 0x1p-80L; n++) {
            series += term;
            term *= x / (a + (real)n);
        }
        return (tails){front * series, 1 - front * series};
    }
    fraction f = {x - a + 1, x - a + 1, 0};
    for (long n = 1; deepen(&f, (real)n * (a - (real)n), x - a + 1 + 2 * (real)n);)
        n++;
    return (tails){1 - front / f.value, front / f.value};
}

// The lower tail where x is below the mean. y is 1 - x, and the smaller of them is exact.
static tails beta_below_mean(real a, real b, real x, real y) {
    if (x <= 0)
        return (tails){0, 1};
    MPFR_DECL_INIT(sum, BITS);
    mpfr_set_zero(sum, 1);
    add_term(sum, a, mpfr_log, x < y ? x : 1, x < y ? 0 : -y);
    add_term(sum, b, mpfr_log, x < y ? 1 : y, x < y ? -x : 0);
    add_term(sum, 1, mpfr_lngamma, a, b);
    add_term(sum, -1, mpfr_lngamma, a, 0);
    add_term(sum, -1, mpfr_lngamma, b, 0);
    // Didonato and Morris's form, whose terms do not cancel when a is large and x is near 1.
    const real lambda = (x < y ? a - (a + b) * x : (a + b) * y - b) + 1;
    fraction f = {a * lambda / (a + 1), a * lambda / (a + 1), 0};
    for (long k = 1;; k++) {
        const real m = (real)k;
        const real odd = a + 2 * m - 1;
        if (!deepen(&f, (a + m - 1) * (a + b + m - 1) * m * (b - m) * x * x / (odd * odd),
                    m + m * (b - m) * x / odd + (a + m) * (lambda + m * (1 + y)) / (odd + 2)))
            break;
    }
    const real lower = exp_of(sum) / f.value;
    return (tails){lower, 1 - lower};
}

static tails beta_tails(real a, real b, real x, real y) {
    return x * (b + 1) < y * (a + 1) ? beta_below_mean(a, b, x, y)
                                     : swapped(beta_below_mean(b, a, y, x));
}

static real normal_between(real low, real high) {
    MPFR_DECL_INIT(sum, BITS);
    MPFR_DECL_INIT(end, BITS);
    MPFR_DECL_INIT(root, BITS);
    const real ends[2] = {high <= 0 ? -high : low, high <= 0 ? -low : high};
    mpfr_sqrt_ui(root, 2, MPFR_RNDN);
    mpfr_set_zero(sum, 1);
    for (int k = 0; k < 2; k++) {
        mpfr_set_ld(end, ends[k], MPFR_RNDN);
        mpfr_div(end, end, root, MPFR_RNDN);
        mpfr_erfc(end, end, MPFR_RNDN);
        (k ? mpfr_sub : mpfr_add)(sum, sum, end, MPFR_RNDN);
    }
    return mpfr_get_ld(sum, MPFR_RNDN) / 2;
}

static tails normal_tails(real low, real high, real x) {
    x = fminl(fmaxl(x, low), high);
    const real below = normal_between(low, x);
    const real above = normal_between(x, high);
    return (tails){below / (below + above), above / (below + above)};
}

static tails student_tails(real dof, real x) {
    const real beyond =
        beta_tails(dof / 2, 0.5L, dof / (dof + x * x), x * x / (dof + x * x)).lower / 2;
    return x < 0 ? (tails){beyond, 1 - beyond} : (tails){1 - beyond, beyond};
}

static tails tabulated_tails(randgrid_numbers table, real x) {
    real masses[2] = {0, 0};
    for (const double *row = table.values; row + 2 < table.values + table.count; row += 2) {
        const real cut = fminl(fmaxl(x, row[0]), row[2]);
        const real width = (real)row[2] - row[0];
        const real height =
            width > 0 ? (row[1] * (row[2] - cut) + row[3] * (cut - row[0])) / width : 0;
        masses[0] += (cut - row[0]) * (row[1] + height);
        masses[1] += (row[2] - cut) * (row[3] + height);
    }
    return (tails){masses[0] / (masses[0] + masses[1]), masses[1] / (masses[0] + masses[1])};
}

static tails categorical_tails(randgrid_numbers weights, real x) {
    real masses[2] = {0, 0};
    for (size_t k = 0; k < weights.count; k++)
        masses[k > x] += weights.values[k];
    return (tails){masses[0] / (masses[0] + masses[1]), masses[1] / (masses[0] + masses[1])};
}

static tails binomial_tails(real trials, real p, real k) {
    return k < 0 || k >= trials ? (tails){k >= 0, k < 0} : beta_tails(trials - k, k + 1, 1 - p, p);
}

static tails both_tails(const randgrid_recipe *recipe, real x) {
    const real positive = fmaxl(x, 0);
    switch (recipe->distribution) {
    case RANDGRID_LOGNORMAL:
        return normal_tails(-INFINITY, INFINITY, logl(positive) / recipe->sigma);
    case RANDGRID_GAMMA:
        return gamma_tails(recipe->alpha, x);
    case RANDGRID_CHI_SQUARE:
        return gamma_tails(recipe->dof / 2, x / 2);
    case RANDGRID_STUDENT_T:
        return student_tails(recipe->dof, x);
    case RANDGRID_BETA:
        return beta_tails(recipe->alpha, recipe->beta, x, 1 - x);
    case RANDGRID_WEIBULL:
        return (tails){-expm1l(-powl(positive, recipe->alpha)),
                       expl(-powl(positive, recipe->alpha))};
    case RANDGRID_TRUNCATED_NORMAL:
        return normal_tails(recipe->low, recipe->high, x);
    case RANDGRID_TABULATED:
        return tabulated_tails(recipe->table, x);
    case RANDGRID_POISSON:
        return x < 0 ? (tails){0, 1} : swapped(gamma_tails(x + 1, recipe->mean));
    case RANDGRID_BINOMIAL:
        return binomial_tails(recipe->trials, recipe->probability, x);
    case RANDGRID_CATEGORICAL:
        return categorical_tails(recipe->weights, x);
    default:
        abort();
    }
}

long double tail_probability(const randgrid_recipe *recipe, long double x, bool is_upper) {
    const tails both = both_tails(recipe, x);
    return is_upper ? both.upper : both.lower;
}
