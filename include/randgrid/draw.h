/* Random numbers inside your own loops and kernels, which depend only on a key and an id.
 *
 *     const randgrid_stream noise = randgrid_stream_of(seed, "thermostat", replicate);
 *     const randgrid_key key = randgrid_key_of(noise, step);
 *
 *     randgrid_draws draws = randgrid_draws_of(key, particle_id);
 *     for (int axis = 0; axis < 3; axis++)
 *         velocity[axis] += sigma * randgrid_draw_normal(&draws);
 *
 * This header needs no library and no set-up. It works in C99, C++17, CUDA and HIP, on the host and
 * on the device. The structs are plain values, which you may copy and pass to kernels, but their
 * fields are not for you to read. There is no shared state, so any thread may call any function.
 *
 * One key and id always give the same draws. So give each use in a program a stream of its own.
 *
 * The bits do not depend on the compiler or its flags. Where they could not be kept, compiling
 * stops with an error. The program must keep to the default rounding, which is to nearest. */
#ifndef RANDGRID_DRAW_H
#define RANDGRID_DRAW_H

#include <randgrid/maths/count_quantiles.h>
#include <randgrid/maths/philox.h>
#include <randgrid/maths/quantile_ranges.h>
#include <randgrid/maths/real_quantiles.h>

/* ---- Quantile functions ----
 *
 * Each returns the least value whose distribution function is at least u. The fraction u must be at
 * least 2^-65 and below 1, as every uniform value of randgrid's is. An argument outside its range
 * gives NaN, or RANDGRID_NO_COUNT for a whole number. */

#define RANDGRID_NO_COUNT INT64_MIN

/* The standard normal distribution. */
RG_FUNCTION double randgrid_quantile_normal(double u) {
    return rg_is_fraction(u) ? rg_standard_normal(u) : rg_not_a_number();
}

/* `mean` is from 0 to 2e9. */
RG_FUNCTION int64_t randgrid_quantile_poisson(double u, double mean) {
    if (!rg_is_fraction(u) || !rg_is_poisson_mean(mean))
        return RANDGRID_NO_COUNT;
    return (int64_t)rg_poisson_quantile(u, mean);
}

/* `trials` is from 0 to 2e9, and `probability` from 0 to 1. */
RG_FUNCTION int64_t randgrid_quantile_binomial(double u, int64_t trials, double probability) {
    if (!rg_is_fraction(u) || !rg_is_trials(trials) || !rg_is_probability(probability))
        return RANDGRID_NO_COUNT;
    return (int64_t)rg_binomial_quantile(u, (double)trials, probability);
}

/* The shape `alpha` is from 0.01 to 1e9, and the scale is 1. The result is above 0. */
RG_FUNCTION double randgrid_quantile_gamma(double u, double alpha) {
    if (!rg_is_fraction(u) || !rg_is_gamma_shape(alpha))
        return rg_not_a_number();
    return rg_gamma_quantile(u, alpha);
}

/* Each shape is from 0.05 to 1e5. The result is above 0 and below 1. */
RG_FUNCTION double randgrid_quantile_beta(double u, double alpha, double beta) {
    if (!rg_is_fraction(u) || !rg_is_beta_shape(alpha) || !rg_is_beta_shape(beta))
        return rg_not_a_number();
    return rg_beta_quantile(u, alpha, beta);
}

/* ---- Streams, keys and ids ---- */

typedef struct {
    uint64_t seed, name_hash;
    uint32_t replicate;
} randgrid_stream;

typedef struct {
    uint64_t working_seed;
} randgrid_key;

/* The draws of one id, and how many of them have been used. */
typedef struct {
    uint64_t working_seed, id, next_block;
    uint32_t held[3], held_count; /* the unused draws of the latest block */
} randgrid_draws;

/* Returns the stream for one use of random numbers. Streams with different seeds, names or
 * replicates are independent. `name` may have any length, and is not needed afterwards. */
RG_FUNCTION __attribute__((nonnull)) randgrid_stream
randgrid_stream_of(uint64_t seed, const char *name, uint32_t replicate) {
    const randgrid_stream stream = {seed, rg_hash_of_name(name), replicate};
    return stream;
}

/* Returns a stream's key for one time step or iteration. `epoch` is below 2^63. */
RG_FUNCTION randgrid_key randgrid_key_of(randgrid_stream stream, uint64_t epoch) {
    const randgrid_key key = {
        rg_seed_of_stream(stream.seed, stream.name_hash, epoch, stream.replicate)};
    return key;
}

/* Returns the draws of one particle, cell or path, from their start. Any `id` may be used. */
RG_FUNCTION randgrid_draws randgrid_draws_of(randgrid_key key, uint64_t id) {
    const randgrid_draws draws = {key.working_seed, id, 0, {0, 0, 0}, 0};
    return draws;
}

/* ---- Drawing ----
 *
 * Each function returns the id's next value, and moves `draws` on. A float and `bits` take one
 * draw. The others take two, whatever their arguments are, and even if those are out of range. */

/* The held draws are shifted, and not indexed, so that a GPU can keep them in registers. */
RG_INLINE uint32_t rg_take_held_draw(randgrid_draws *draws) {
    const uint32_t draw = draws->held[0];
    draws->held[0] = draws->held[1];
    draws->held[1] = draws->held[2];
    draws->held_count--;
    return draw;
}

/* Returns the first draw of the next block, and holds the other three. */
RG_INLINE uint32_t rg_start_next_block(randgrid_draws *draws) {
    const rg_philox_keys keys = rg_philox_keys_of(draws->working_seed);
    const rg_philox_block block = rg_philox(&keys, draws->id, draws->next_block++);
    draws->held[0] = block.word[1];
    draws->held[1] = block.word[2];
    draws->held[2] = block.word[3];
    draws->held_count = 3;
    return block.word[0];
}

/* 32 random bits. */
RG_INLINE uint32_t randgrid_draw_bits(randgrid_draws *draws) {
    return draws->held_count > 0 ? rg_take_held_draw(draws) : rg_start_next_block(draws);
}

/* A value above 0 and below 1, with at least 53 random bits. */
RG_INLINE double randgrid_draw_uniform(randgrid_draws *draws) {
    const rg_draw_range range = RG_WORD_RANGE;
    uint32_t first = draws->held[0];
    uint32_t second;
    if (draws->held_count >= 2) {
        first = rg_take_held_draw(draws);
        second = rg_take_held_draw(draws);
    } else if (draws->held_count == 1) {
        second = rg_start_next_block(draws);
    } else {
        first = rg_start_next_block(draws);
        second = rg_take_held_draw(draws);
    }
    return rg_pair_fraction(&range, first, second);
}

/* A normal value with mean 0 and standard deviation 1. */
RG_FUNCTION double randgrid_draw_normal(randgrid_draws *draws) {
    return rg_standard_normal(randgrid_draw_uniform(draws));
}

/* An exponential value with mean 1. */
RG_FUNCTION double randgrid_draw_exponential(randgrid_draws *draws) {
    return rg_minus_log(randgrid_draw_uniform(draws));
}

/* The same three distributions as floats, which are made of 32 random bits. */
RG_FUNCTION float randgrid_draw_uniformf(randgrid_draws *draws) {
    const rg_draw_range range = RG_WORD_RANGE;
    return rg_fractionf(&range, randgrid_draw_bits(draws));
}

RG_FUNCTION float randgrid_draw_normalf(randgrid_draws *draws) {
    const rg_draw_range range = RG_WORD_RANGE;
    const rg_scaling standard = {1, 0, 0, 0, 1, 0, 0, 0, 0};
    return rg_normalf(&standard, &range, randgrid_draw_bits(draws));
}

RG_FUNCTION float randgrid_draw_exponentialf(randgrid_draws *draws) {
    const rg_draw_range range = RG_WORD_RANGE;
    const rg_scaling standard = {1, 0, 0, 0, 1, 0, 0, 0, 0};
    return rg_exponentialf(&standard, &range, randgrid_draw_bits(draws));
}

/* A whole number from `min` to `max`, both included. There may be at most 2^37 such numbers, which
 * keeps their probabilities within a relative 2^-16 of equal. Other bounds give RANDGRID_NO_COUNT.
 */
RG_FUNCTION int64_t randgrid_draw_integer(randgrid_draws *draws, int64_t min, int64_t max) {
    const double u = randgrid_draw_uniform(draws);
    const uint64_t span = (uint64_t)max - (uint64_t)min;
    if (max < min || span >> 37 != 0)
        return RANDGRID_NO_COUNT;
    return min + (int64_t)rg_scaled_below((double)(span + 1), u);
}

/* Each of these four is the quantile, as above, of the next uniform value. */
RG_FUNCTION int64_t randgrid_draw_poisson(randgrid_draws *draws, double mean) {
    return randgrid_quantile_poisson(randgrid_draw_uniform(draws), mean);
}

RG_FUNCTION int64_t randgrid_draw_binomial(randgrid_draws *draws, int64_t trials,
                                           double probability) {
    return randgrid_quantile_binomial(randgrid_draw_uniform(draws), trials, probability);
}

RG_FUNCTION double randgrid_draw_gamma(randgrid_draws *draws, double alpha) {
    return randgrid_quantile_gamma(randgrid_draw_uniform(draws), alpha);
}

RG_FUNCTION double randgrid_draw_beta(randgrid_draws *draws, double alpha, double beta) {
    return randgrid_quantile_beta(randgrid_draw_uniform(draws), alpha, beta);
}

#endif
