#include "support/reference.h"

#include "generators/generator.h"
#include "generators/mtgp_sets.h"
#include "support/testing.h"

static const uint64_t moduli[2] = {4294967087, 4294944443};

typedef struct {
    uint64_t entries[3][3];
} matrix;

typedef struct {
    uint64_t words[2][3];
} mrg_state;

// powers[c][k] moves component c on by 2^k draws.
static matrix powers[2][192];

static void prepare_powers(void) {
    powers[0][0] = (matrix){{{0, 1, 0}, {0, 0, 1}, {moduli[0] - 810728, 1403580, 0}}};
    powers[1][0] = (matrix){{{0, 1, 0}, {0, 0, 1}, {moduli[1] - 1370589, 0, 527612}}};
    for (int c = 0; c < 2; c++)
        for (size_t k = 1; k < RG_LENGTH(powers[c]); k++)
            for (int cell = 0; cell < 9; cell++) {
                const matrix *root = &powers[c][k - 1];
                rg_u128 sum = 0;
                for (int j = 0; j < 3; j++)
                    sum += (rg_u128)root->entries[cell / 3][j] * root->entries[j][cell % 3];
                powers[c][k].entries[cell / 3][cell % 3] = (uint64_t)(sum % moduli[c]);
            }
}

// By times * 2^shift draws.
static void advance(mrg_state *state, rg_u128 times, int shift) {
    for (; times != 0; times >>= 1, shift++) {
        if (!(times & 1))
            continue;
        const mrg_state old = *state;
        for (int c = 0; c < 2; c++)
            for (int row = 0; row < 3; row++) {
                uint64_t sum = 0;
                for (int j = 0; j < 3; j++)
                    sum += powers[c][shift].entries[row][j] * old.words[c][j] % moduli[c];
                state->words[c][row] = sum % moduli[c];
            }
    }
}

static void mrg_draws(const randgrid_recipe *recipe, rg_run slice, uint32_t (*draws)[2]) {
    const uint64_t d = recipe->resolution == 53 ? 2 : 1;
    mrg_state origin;
    if (powers[0][0].entries[0][1] == 0)
        prepare_powers();
    for (int k = 0; k < 6; k++)
        origin.words[k / 3][k % 3] = recipe->state[k];
    advance(&origin, recipe->seed, 127);
    advance(&origin, recipe->first_substream, 76);
    advance(&origin, recipe->offset, 0);
    for (uint64_t k = 0; k < slice.count; k++) {
        const uint64_t i = slice.first + k;
        const uint64_t n = i / recipe->nt % recipe->np;
        const uint64_t p = i % recipe->nt + recipe->nt * (i / recipe->nt / recipe->np);
        const bool packed = recipe->spacing == RANDGRID_PACKED;
        mrg_state state = origin;
        advance(&state, packed ? 0 : p, 76);
        advance(&state, d * (n + (packed ? (rg_u128)recipe->np * p : 0)), 0);
        for (uint64_t j = 0; j < d; j++) {
            advance(&state, 1, 0);
            const uint64_t a = state.words[0][2];
            const uint64_t b = state.words[1][2];
            draws[k][j] = (uint32_t)(a > b ? a - b : a + moduli[0] - b);
        }
    }
}

static uint32_t scramble(uint32_t v, size_t i) {
    return 1812433253U * (v ^ (v >> 30)) + (uint32_t)i;
}

static uint32_t by_bits(const uint32_t words[4], uint32_t bits) {
    uint32_t sum = 0;
    for (int k = 0; k < 4; k++)
        sum ^= bits >> k & 1 ? words[k] : 0;
    return sum;
}

// Draw k replaces x[k], which nothing reads again.
static void mtgp_sequence(const randgrid_recipe *recipe, uint32_t set, size_t count, uint32_t *x) {
    const uint32_t period = recipe->generator - RANDGRID_MTGP32_11213;
    const uint32_t exponent = (const uint32_t[]){11213, 23209, 44497}[period];
    const rg_mtgp_set *p = &rg_mtgp_sets[period][set];
    const size_t words = exponent / 32 + 1;
    const uint32_t h = p->recursion[2] ^ (p->recursion[3] << 16);
    const uint32_t g = h + (h >> 16);
    x[0] = (uint32_t)recipe->seed;
    x[1] = h ^ scramble(x[0], 1);
    for (size_t i = 2; i < words; i++)
        x[i] = ((g + (g >> 8)) & 0xff) * 0x01010101U ^ scramble(x[i - 1], i);
    for (size_t k = 0; k < count; k++) {
        const uint32_t a = (x[k] & UINT32_MAX << (32 - exponent % 32)) ^ x[k + 1];
        const uint32_t b = a ^ (a << p->left_shift) ^ (x[k + p->pos] >> p->right_shift);
        const uint32_t t = x[k + p->pos - 1];
        x[k + words] = b ^ by_bits(p->recursion, b);
        x[k] = x[k + words] ^ by_bits(p->tempering, t ^ (t >> 8) ^ (t >> 16) ^ (t >> 24));
    }
}

static void mt19937_sequence(const randgrid_recipe *recipe, size_t count, uint32_t *x) {
    x[0] = (uint32_t)recipe->seed;
    for (size_t i = 1; i < 624; i++)
        x[i] = scramble(x[i - 1], i);
    for (size_t k = 0; k < count; k++) {
        uint32_t y = (x[k] & 0x80000000U) | (x[k + 1] & 0x7fffffffU);
        y = x[k + 624] = x[k + 397] ^ (y >> 1) ^ (y & 1 ? 0x9908b0dfU : 0);
        y ^= y >> 11;
        y ^= (y << 7) & 0x9d2c5680U;
        y ^= (y << 15) & 0xefc60000U;
        x[k] = y ^ (y >> 18);
    }
}

void reference_twister_place(const randgrid_recipe *recipe, uint64_t index, uint32_t *set,
                             uint64_t *draw) {
    const rg_u128 sets = recipe->generator == RANDGRID_MT19937 ? 1 : recipe->sets;
    const uint64_t block = recipe->nt * recipe->np;
    const rg_u128 g = index / block * sets / recipe->nb;
    const uint64_t first_block = (uint64_t)((g * recipe->nb + sets - 1) / sets);
    *set = recipe->first_set + (uint32_t)g;
    *draw = (recipe->resolution == 53 ? 2 : 1) * (index - block * first_block);
}

static void twister_draws(const randgrid_recipe *recipe, rg_run slice, uint32_t (*draws)[2]) {
    uint32_t *x = NULL;
    for (uint64_t k = 0; k < slice.count; k++) {
        uint32_t set;
        uint64_t draw;
        reference_twister_place(recipe, slice.first + k, &set, &draw);
        if (k == 0 || draw == 0) {
            const size_t count =
                recipe->offset + draw +
                2 * rg_min_u64(slice.count, recipe->nt * recipe->np *
                                                (recipe->nb / rg_max_u64(1, recipe->sets) + 1));
            free(x);
            x = malloc((count + 2048) * sizeof *x);
            if (recipe->generator == RANDGRID_MT19937)
                mt19937_sequence(recipe, count, x);
            else
                mtgp_sequence(recipe, set, count, x);
        }
        memcpy(draws[k], x + recipe->offset + draw, sizeof draws[k]);
    }
    free(x);
}

static uint32_t philox_draw(uint64_t seed, uint64_t substream, rg_u128 draw) {
    const uint64_t block = (uint64_t)(draw / 4);
    uint32_t key[2] = {(uint32_t)seed, (uint32_t)(seed >> 32)};
    uint32_t x[4] = {(uint32_t)block, (uint32_t)(block >> 32), (uint32_t)substream,
                     (uint32_t)(substream >> 32)};
    for (int round = 0; round < 10; round++, key[0] += 0x9e3779b9, key[1] += 0xbb67ae85) {
        const uint64_t low = UINT64_C(0xd2511f53) * x[0];
        const uint64_t high = UINT64_C(0xcd9e8d57) * x[2];
        const uint32_t next[4] = {(uint32_t)(high >> 32) ^ x[1] ^ key[0], (uint32_t)high,
                                  (uint32_t)(low >> 32) ^ x[3] ^ key[1], (uint32_t)low};
        memcpy(x, next, sizeof x);
    }
    return x[draw % 4];
}

static void philox_draws(const randgrid_recipe *recipe, rg_run slice, uint32_t (*draws)[2]) {
    const uint64_t d = recipe->resolution == 53 ? 2 : 1;
    const bool packed = recipe->spacing == RANDGRID_PACKED;
    for (uint64_t k = 0; k < slice.count; k++) {
        const uint64_t i = slice.first + k;
        const uint64_t n = i / recipe->nt % recipe->np;
        const uint64_t p = i % recipe->nt + recipe->nt * (i / recipe->nt / recipe->np);
        const rg_u128 first = recipe->offset + d * (n + (packed ? (rg_u128)recipe->np * p : 0));
        for (uint64_t j = 0; j < d; j++)
            draws[k][j] =
                philox_draw(recipe->seed, recipe->first_substream + (packed ? 0 : p), first + j);
    }
}

static uint32_t reversed(uint32_t word) {
    uint32_t result = 0;
    for (int bit = 0; bit < 32; bit++)
        result = result << 1 | (word >> bit & 1);
    return result;
}

// The hash of docs/values.md, on a word whose bits are reversed.
static uint32_t owen_hash(uint64_t seed, uint64_t substream, uint32_t x) {
    x ^= x * 0x3d20adea;
    x += philox_draw(seed, substream, 0);
    x *= philox_draw(seed, substream, 1) | 1;
    x ^= x * 0x05526c56;
    return x ^ x * 0x53a22864;
}

static void sobol_draws(const randgrid_recipe *recipe, rg_run slice, uint32_t (*draws)[2]) {
    for (uint64_t k = 0; k < slice.count; k++) {
        const uint64_t i = slice.first + k;
        const uint64_t dimension = recipe->first_dimension + i / recipe->nt % recipe->np;
        uint64_t point =
            recipe->offset + i % recipe->nt + recipe->nt * (i / recipe->nt / recipe->np);
        if (recipe->scramble == RANDGRID_SHUFFLED)
            point = reversed(owen_hash(recipe->seed, UINT64_C(1) << 32, reversed((uint32_t)point)));
        uint32_t columns[32];
        uint32_t x = 0;
        rg_sobol_columns((uint32_t)dimension, columns);
        for (int bit = 0; bit < 32; bit++)
            x ^= (point ^ point >> 1) >> bit & 1 ? columns[bit] : 0;
        if (recipe->scramble != RANDGRID_UNSCRAMBLED)
            x = owen_hash(recipe->seed, dimension, x);
        draws[k][0] = reversed(x);
    }
}

uint64_t reference_working_seed(const randgrid_recipe *recipe) {
    if (!recipe->stream[0] && recipe->replicate == 0 && recipe->epoch == 0)
        return recipe->seed;
    uint64_t name = 14695981039346656037U;
    for (size_t k = 0; recipe->stream[k]; k++)
        name = (name ^ (uint8_t)recipe->stream[k]) * 1099511628211U;
    const uint64_t low = philox_draw(recipe->seed, ~recipe->epoch, (rg_u128)name * 4);
    const uint64_t high = philox_draw(recipe->seed, ~recipe->epoch, (rg_u128)name * 4 + 1);
    const uint64_t sum = (high << 32) + low + recipe->replicate;
    if (recipe->generator == RANDGRID_PHILOX || recipe->generator == RANDGRID_SOBOL)
        return sum;
    return recipe->generator == RANDGRID_MRG32K3A ? sum % (UINT64_C(1) << 63) : (uint32_t)sum;
}

void reference_draws(const randgrid_recipe *resolved, rg_run slice, uint32_t (*draws)[2]) {
    randgrid_recipe seeded = *resolved;
    const randgrid_recipe *recipe = &seeded;
    seeded.seed = reference_working_seed(resolved);
    if (recipe->generator == RANDGRID_MRG32K3A)
        mrg_draws(recipe, slice, draws);
    else if (recipe->generator == RANDGRID_PHILOX)
        philox_draws(recipe, slice, draws);
    else if (recipe->generator == RANDGRID_SOBOL)
        sobol_draws(recipe, slice, draws);
    else
        twister_draws(recipe, slice, draws);
}
