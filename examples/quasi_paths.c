// Prices an Asian call three ways: from Philox, from Sobol points, and from those through a
// Brownian bridge. The pricing code is the same for all three, and replicates give the error bar.
//
//     ./quasi_paths | python quasi_paths.py chart.png
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <randgrid/randgrid.h>

enum { DATES = 64, REPLICATES = 64, FEWEST_BITS = 6, MAX_BITS = 14 };
static const double spot = 100, strike = 100, rate = 0.05, volatility = 0.2, years = 1;

static void check(randgrid_status status) {
    if (status != RANDGRID_OK) {
        fprintf(stderr, "%s\n", randgrid_last_error());
        exit(1);
    }
}

static double discounted_payoff(const double normals[DATES]) {
    const double step = years / DATES;
    double log_return = 0;
    double average = 0;
    for (int date = 0; date < DATES; date++) {
        log_return += (rate - volatility * volatility / 2) * step;
        log_return += volatility * sqrt(step) * normals[date];
        average += spot * exp(log_return) / DATES;
    }
    return exp(-rate * years) * fmax(average - strike, 0);
}

// prices[bits] is from the first 2^bits paths.
static void price(const randgrid_recipe *recipe, double prices[MAX_BITS + 1]) {
    randgrid_cursor *cursor;
    check(randgrid_cursor_open(recipe, &cursor));
    double sum = 0;
    uint64_t path = 0;
    for (int bits = FEWEST_BITS; bits <= MAX_BITS; bits++) {
        for (; path >> bits == 0; path++) {
            double normals[DATES];
            check(randgrid_cursor_fill(cursor, path * DATES, DATES, normals));
            sum += discounted_payoff(normals);
        }
        prices[bits] = sum / (double)path;
    }
    randgrid_cursor_close(cursor);
}

static void study(const char *method, randgrid_generator generator, uint32_t bridge) {
    randgrid_recipe recipe;
    randgrid_recipe_init(&recipe, generator, RANDGRID_NORMAL);
    check(randgrid_recipe_set_shape(&recipe, 2, (uint64_t[]){1 << MAX_BITS, DATES}, NULL));
    recipe.seed = 1;
    recipe.bridge = bridge;
    double prices[REPLICATES][MAX_BITS + 1];
    for (recipe.replicate = 0; recipe.replicate < REPLICATES; recipe.replicate++)
        price(&recipe, prices[recipe.replicate]);

    for (int bits = FEWEST_BITS; bits <= MAX_BITS; bits++) {
        double mean = 0;
        double variance = 0;
        for (int k = 0; k < REPLICATES; k++)
            mean += prices[k][bits] / REPLICATES;
        for (int k = 0; k < REPLICATES; k++)
            variance += pow(prices[k][bits] - mean, 2) / (REPLICATES - 1);
        printf("%s,%d,%.6f,%.6f,%.6f\n", method, 1 << bits, mean, sqrt(variance / REPLICATES),
               sqrt(variance));
    }
}

int main(void) {
    puts("method,paths,price,standard_error,error_of_one_replicate");
    study("philox", RANDGRID_PHILOX, 0);
    study("sobol", RANDGRID_SOBOL, 0);
    study("sobol --bridge", RANDGRID_SOBOL, 1);
    return 0;
}
