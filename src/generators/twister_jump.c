#include "generators/twister_jump.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/threads.h"
#include "generators/polynomial.h"

enum {
    STEPPED_BITS = 18, // Stepping through 2^18 draws costs about as much as applying one power.
    SHORTEST_JUMP = 1 << 22, // Stepping this far costs about as much as finding P.
    LAST_PLAIN_POWER = 13,   // t^(2^13) has a lower degree than any P, so it needs no reduction.
    POLYNOMIAL_ENTRY = 64,   // P's place in the cache, after the 64 powers
    SUM_WORDS = 64,          // This many words are summed at once, in registers.
};

typedef _Atomic(uint64_t *) cache_entry;
static cache_entry cache[RG_TWISTER_KINDS][POLYNOMIAL_ENTRY + 1];

// Threads may race to work out an entry. The results are equal, and the first one stays.
static const uint64_t *publish(cache_entry *entry, uint64_t *result) {
    uint64_t *earlier = NULL;
    if (atomic_compare_exchange_strong(entry, &earlier, result))
        return result;
    free(result);
    return earlier;
}

static uint64_t *new_polynomial(const rg_twister *twister) {
    // NOLINTNEXTLINE(*.UnixAPI): there is always at least one word
    return calloc(rg_polynomial_words(twister->degree), sizeof(uint64_t));
}

// Returns a new array of the state's words and the next `count` words, or NULL if there is no
// memory.
static uint32_t *continue_words(const rg_twister_state *state, size_t count) {
    uint32_t *x = malloc((state->twister.shape.words + count) * sizeof *x);
    if (x) {
        memcpy(x, state->x, state->twister.shape.words * sizeof *x);
        rg_twister_extend(&state->twister, x, count);
    }
    return x;
}

randgrid_status rg_twister_polynomial(const rg_twister_state *state, const uint64_t **polynomial) {
    cache_entry *entry = &cache[state->kind][POLYNOMIAL_ENTRY];
    *polynomial = atomic_load(entry);
    if (*polynomial)
        return RANDGRID_OK;
    RG_TRY(rg_check_stop());
    const rg_twister *twister = &state->twister;
    uint32_t *x = continue_words(state, 2 * (size_t)twister->degree);
    uint64_t *found = new_polynomial(twister);
    const randgrid_status status =
        x && found ? rg_minimal_polynomial(x + twister->shape.words, twister->degree, found)
                   : RG_NO_MEMORY();
    free(x);
    if (status == RANDGRID_OK)
        *polynomial = publish(entry, found);
    else
        free(found);
    return status;
}

randgrid_status rg_twister_power(const rg_twister_state *state, int k, const uint64_t **power) {
    cache_entry *powers = cache[state->kind];
    *power = atomic_load(&powers[k]);
    if (*power)
        return RANDGRID_OK;
    const uint64_t *modulus;
    RG_TRY(rg_twister_polynomial(state, &modulus));
    rg_squarer *squarer = rg_squarer_open(modulus, state->twister.degree);
    if (!squarer)
        return RG_NO_MEMORY();
    for (int next = k < LAST_PLAIN_POWER ? k : LAST_PLAIN_POWER; next <= k; next++) {
        const uint64_t *root = *power;
        *power = atomic_load(&powers[next]);
        if (*power)
            continue;
        uint64_t *found = rg_check_stop() == RANDGRID_OK ? new_polynomial(&state->twister) : NULL;
        if (!found)
            break;
        if (root)
            rg_squarer_square(squarer, root, found);
        else
            found[(1U << next) / 64] = UINT64_C(1) << (1U << next) % 64;
        *power = publish(&powers[next], found);
    }
    rg_squarer_close(squarer);
    RG_TRY(rg_check_stop());
    return *power ? RANDGRID_OK : RG_NO_MEMORY();
}

// x[n + j] is the XOR of x[i + j] over the coefficients i of t^n mod P.
RG_WIDE_XOR static randgrid_status apply_power(rg_twister_state *state, const uint64_t *power) {
    typedef uint32_t octet __attribute__((vector_size(32), aligned(4), may_alias));
    const rg_twister *twister = &state->twister;
    const size_t words = rg_polynomial_words(twister->degree);
    uint32_t *x = continue_words(state, twister->degree + SUM_WORDS);
    if (!x)
        return RG_NO_MEMORY();
    for (size_t j = 0; j < twister->shape.words; j += SUM_WORDS) {
        octet sums[SUM_WORDS / 8] = {{0}};
        for (size_t word = 0; word < words; word++)
            for (uint64_t bits = power[word]; bits != 0; bits &= bits - 1) {
                const octet *terms = (const octet *)(x + j + 64 * word + __builtin_ctzll(bits));
                for (size_t k = 0; k < RG_LENGTH(sums); k++)
                    sums[k] ^= terms[k];
            }
        memcpy(state->x + j, sums, rg_min_u64(SUM_WORDS, twister->shape.words - j) * sizeof *x);
    }
    free(x);
    return RANDGRID_OK;
}

randgrid_status rg_twister_jump(rg_twister_state *state, uint64_t draws) {
    const uint64_t stepped = draws < SHORTEST_JUMP ? draws : draws % (1U << STEPPED_BITS);
    RG_TRY(rg_twister_step(state, stepped));
    // The highest power comes first, since the squarings that find it also find all the lower ones.
    for (int k = 63; k >= STEPPED_BITS; k--) {
        if (!((draws - stepped) >> k & 1))
            continue;
        const uint64_t *power;
        RG_TRY(rg_twister_power(state, k, &power));
        RG_TRY(apply_power(state, power));
        RG_TRY(rg_check_stop());
    }
    return RANDGRID_OK;
}

randgrid_status rg_twister_at(const rg_twister_grid *grid, uint64_t index,
                              rg_twister_state *state) {
    const uint32_t sequence = rg_sequence_of_value(grid, index);
    const uint64_t within =
        (index - rg_values_of_sequence(grid, sequence).first) * grid->draws_per_value;
    rg_twister_seed(state, grid->generator, grid->first_set + sequence, grid->seed);
    if (within <= UINT64_MAX - grid->offset)
        return rg_twister_jump(state, grid->offset + within);
    RG_TRY(rg_twister_jump(state, grid->offset));
    return rg_twister_jump(state, within);
}
