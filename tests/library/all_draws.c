// The worst error of each transform over all 2^32 draws. It takes minutes, so it is not a CTest.
//
//     all_draws [1|2]    for that sequence version; 2 also checks that mirrored normals are
//     negatives
//
// Away from the ends and the centre, the truth at one draw is carried to the next few by a Taylor
// series whose first missing term is below 2^-64 of the value.
#include <math.h>
#include <stdio.h>

#include "base/integers.h"
#include "cpu/kernels.h"
#include "maths/mrg32k3a.h"
#include "support/cases.h"
#include "support/truth.h"

enum { RUN = 512 };

typedef struct {
    double error;
    uint32_t draw;
} worst;

static bool is_mrg(const randgrid_recipe *recipe) { return recipe->generator == RANDGRID_MRG32K3A; }

static void series_at(uint32_t distribution, fraction u, long double x, long double terms[5]) {
    if (distribution == RANDGRID_NORMAL) {
        const long double w = sqrtl(2 * M_PIl) * expl(x * x / 2);
        const long double shape[5] = {x, 1, x / 2, (1 + 2 * x * x) / 6, x * (7 + 6 * x * x) / 24};
        for (int k = 0; k < 5; k++)
            terms[k] = shape[k] * powl(w, k);
        return;
    }
    const long double w = -1 / (u.centred + 0.5L);
    terms[0] = x;
    for (int k = 1; k < 5; k++)
        terms[k] = distribution == RANDGRID_EXPONENTIAL ? powl(w, k) / k : k == 1;
}

static void check_run(const randgrid_recipe *recipe, const uint32_t *draws, const void *values,
                      size_t count, worst *so_far) {
    const bool single = recipe->type == RANDGRID_FLOAT32;
    const fraction start = true_fraction(recipe, draws);
    const bool smooth = start.nearer > 0x1p-9L && fabsl(start.centred) > 0x1p-12L;
    const long double per_draw = is_mrg(recipe) ? 1 / (RG_MRG_M1 + 1.0L) : 0x1p-32L;
    const double first_u = contract_fraction(recipe, draws);
    long double t[5] = {0};
    double slack = 0; // a little less than the limit allows for moving the fraction
    for (size_t k = 0; k < count; k++) {
        const double x = single ? ((const float *)values)[k] : ((const double *)values)[k];
        long double truth;
        if (k == 0 || !smooth) {
            truth = true_value(recipe->distribution, true_fraction(recipe, draws + k), x);
            if (k == 0)
                series_at(recipe->distribution, start, truth, t);
            if (smooth && recipe->sequence_version == 2)
                slack = 0.999 * (double)(fabsl(t[1]) * start.nearer);
        } else {
            const long double d = single || recipe->sequence_version == 2
                                      ? (int)k * per_draw
                                      : contract_fraction(recipe, draws + k) - first_u;
            truth = t[0] + d * (t[1] + d * (t[2] + d * (t[3] + d * t[4])));
        }
        // An error of 1 is at least this part of the value, which rules most draws out cheaply.
        const double unit = recipe->sequence_version == 2 ? 1 : single ? 0x1p-24 : 0x1p-53;
        if (fabs((double)(x - truth)) < so_far->error * (fabs(x) + slack) * unit)
            continue;
        const double error = error_of(recipe, true_fraction(recipe, draws + k), x, truth);
        if (error > so_far->error)
            *so_far = (worst){error, draws[k]};
    }
}

static bool mirrors_are_negatives(const randgrid_recipe *recipe, const rg_mapping *mapping,
                                  uint32_t *draws, const void *values, size_t count) {
    double others[RUN];
    for (size_t k = 0; k < count; k++)
        draws[k] = (is_mrg(recipe) ? RG_MRG_M1 + 1 : UINT32_MAX) - draws[k];
    rg_kernels_available(0)->transform(mapping, draws, count, others);
    bool all = true;
    for (size_t k = 0; k < count; k++)
        all &= recipe->type == RANDGRID_FLOAT32
                   ? ((const float *)values)[k] == -((float *)others)[k]
                   : ((const double *)values)[k] == -others[k];
    return all;
}

static worst check_all(const randgrid_recipe *recipe) {
    const rg_mapping mapping = plan_of(recipe).mapping;
    const uint64_t end = is_mrg(recipe) ? RG_MRG_M1 + UINT64_C(1) : UINT64_C(1) << 32;
    worst so_far = {0};
    for (uint64_t first = is_mrg(recipe); first < end; first += RUN) {
        uint32_t draws[RUN + RG_GROUP] = {0};
        double values[RUN];
        const size_t count = rg_min_u64(RUN, end - first);
        for (size_t k = 0; k < count; k++)
            draws[k] = (uint32_t)(first + k);
        rg_kernels_available(0)->transform(&mapping, draws, count, values);
        check_run(recipe, draws, values, count, &so_far);
        if (recipe->sequence_version == 2 && recipe->distribution == RANDGRID_NORMAL &&
            !mirrors_are_negatives(recipe, &mapping, draws, values, count))
            return (worst){INFINITY, (uint32_t)first};
    }
    return so_far;
}

int main(int argc, char **argv) {
    const uint32_t version = argc > 1 && argv[1][0] == '2' ? 2 : 1;
    static const char *const names[] = {"uniform", "exponential", "normal"};
    int failures = 0;
    for (uint32_t distribution = version - 1; distribution < RANDGRID_BITS; distribution++)
        for (uint32_t type = distribution == RANDGRID_UNIFORM; type <= RANDGRID_FLOAT32; type++)
            for (int mrg = 1; mrg >= 0; mrg--) {
                randgrid_recipe recipe =
                    rg_recipe_default(mrg ? RANDGRID_MRG32K3A : RANDGRID_MT19937, distribution);
                recipe.type = type;
                recipe.resolution = 32;
                recipe.sequence_version = version;
                const worst found = check_all(&recipe);
                printf("%s float%d %s: %.3f %s at draw %u\n", names[distribution], type ? 32 : 64,
                       mrg ? "MRG32k3a" : "words",
                       version == 1 ? found.error : found.error / error_limit(&recipe),
                       version == 1 ? "ulp" : "of the limit", found.draw);
                fflush(stdout);
                failures += found.error > error_limit(&recipe);
            }
    return failures != 0;
}
