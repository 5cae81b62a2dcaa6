// Tau-leaping for births and deaths in a row of cells, each with a birth rate of its own. It needs
// only <randgrid/draw.h>, and no library:
//
//     cc -O2 -I PREFIX/include tau_leaping.c
//
// A cell's population settles to a Poisson distribution, whose mean is its births in one leap over
// the chance of dying in one. The program prints how the populations compare with that.
#include <stdio.h>

#include <randgrid/draw.h>

enum { CELLS = 20000, LEAPS = 80, SEED = 1, REPLICATE = 0 };
static const double CHANCE_OF_DYING = 0.2;

static double births_per_leap(uint64_t cell) {
    const double place = (double)cell / CELLS;
    return 0.5 + 500 * place * place * place;
}

int main(void) {
    // Each use of random numbers has a stream of its own.
    const randgrid_stream births = randgrid_stream_of(SEED, "births", REPLICATE);
    const randgrid_stream deaths = randgrid_stream_of(SEED, "deaths", REPLICATE);

    static int64_t population[CELLS];
    for (uint64_t leap = 0; leap < LEAPS; leap++) {
        const randgrid_key birth_key = randgrid_key_of(births, leap);
        const randgrid_key death_key = randgrid_key_of(deaths, leap);
        for (uint64_t cell = 0; cell < CELLS; cell++) {
            randgrid_draws for_births = randgrid_draws_of(birth_key, cell);
            randgrid_draws for_deaths = randgrid_draws_of(death_key, cell);
            population[cell] -=
                randgrid_draw_binomial(&for_deaths, population[cell], CHANCE_OF_DYING);
            population[cell] += randgrid_draw_poisson(&for_births, births_per_leap(cell));
        }
    }

    double found = 0, expected = 0, scaled_squares = 0;
    for (uint64_t cell = 0; cell < CELLS; cell++) {
        const double mean = births_per_leap(cell) / CHANCE_OF_DYING;
        const double excess = (double)population[cell] - mean;
        found += (double)population[cell];
        expected += mean;
        scaled_squares += excess * excess / mean;
    }
    printf("population %.0f\n", found);
    printf("expected %.0f\n", expected);
    printf("variance_over_mean %.4f\n", scaled_squares / CELLS);
    return 0;
}
