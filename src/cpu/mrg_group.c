#include "cpu/mrg_group.h"

static double centred_word(uint64_t word, uint32_t modulus) {
    const int64_t middle = (modulus - 1) / 2;
    return (double)((int64_t)word - middle);
}

static double nearest_residue(uint64_t x, uint32_t modulus) {
    return centred_word((x + (modulus - 1) / 2) % modulus, modulus);
}

void rg_mrg_group_set(rg_mrg_group *group, size_t lane, const rg_mrg_state *state) {
    group->oldest = 0;
    for (int j = 0; j < 3; j++) {
        group->words[j].of[0][lane] = centred_word(state->first[j], RG_MRG_M1);
        group->words[j].of[1][lane] = centred_word(state->second[j], RG_MRG_M2);
    }
}

void rg_mrg_group_spread(rg_mrg_group *group, rg_mrg_state state,
                         const rg_mrg_jump *between_lanes) {
    for (size_t lane = 0; lane < RG_GROUP; lane++) {
        rg_mrg_group_set(group, lane, &state);
        state = rg_mrg_skip(state, between_lanes);
    }
}

static const uint32_t moduli[2] = {RG_MRG_M1, RG_MRG_M2};

// The multipliers must be below the modulus.
static rg_mrg_combination combination_of(const uint64_t multipliers[3], uint32_t modulus) {
    rg_mrg_combination combination;
    uint64_t sum_less_one = modulus - 1;
    for (int i = 0; i < 3; i++) {
        combination.low[i] = nearest_residue(multipliers[i], modulus);
        combination.high[i] = nearest_residue(multipliers[i] << 16, modulus) / 65536;
        sum_less_one += multipliers[i];
    }
    // Centring the words adds this much to the combination.
    combination.constant = nearest_residue(sum_less_one % modulus * ((modulus - 1) / 2), modulus);
    return combination;
}

typedef struct {
    uint64_t of[2][3][3]; // by component, row and column
} integer_matrix;

static integer_matrix integer_matrix_of(rg_u128 draws) {
    const rg_mrg_jump jump = rg_mrg_jump_of(draws);
    integer_matrix matrix;
    for (int i = 0; i < 3; i++) {
        rg_mrg_state unit = {{0}, {0}};
        unit.first[i] = unit.second[i] = 1;
        const rg_mrg_state column = rg_mrg_skip(unit, &jump);
        for (int j = 0; j < 3; j++) {
            matrix.of[0][j][i] = column.first[j];
            matrix.of[1][j][i] = column.second[j];
        }
    }
    return matrix;
}

static rg_mrg_matrix split_matrix(const integer_matrix *integers) {
    rg_mrg_matrix matrix;
    for (int component = 0; component < 2; component++)
        for (int j = 0; j < 3; j++)
            matrix.rows[component][j] =
                combination_of(integers->of[component][j], moduli[component]);
    return matrix;
}

rg_mrg_matrix rg_mrg_matrix_of(rg_u128 draws) {
    const integer_matrix integers = integer_matrix_of(draws);
    return split_matrix(&integers);
}

static uint64_t cofactor(const uint64_t a[3][3], int row, int column, uint32_t modulus) {
    const uint64_t *upper = a[(row + 1) % 3];
    const uint64_t *lower = a[(row + 2) % 3];
    const int left = (column + 1) % 3;
    const int right = (column + 2) % 3;
    return (upper[left] * lower[right] % modulus + (modulus - upper[right]) * lower[left]) %
           modulus;
}

// By the Cayley-Hamilton theorem a matrix A obeys A^3 = trace A^2 - (sum of the diagonal's
// cofactors) A
// + determinant. So each word of the states that A makes, one from another, obeys it too.
static rg_mrg_combination recurrence_of(const uint64_t a[3][3], uint32_t modulus) {
    uint64_t multipliers[3] = {0};
    for (int k = 0; k < 3; k++) {
        multipliers[0] = (multipliers[0] + a[0][k] * cofactor(a, 0, k, modulus)) % modulus;
        multipliers[1] = (multipliers[1] + modulus - cofactor(a, k, k, modulus)) % modulus;
        multipliers[2] = (multipliers[2] + a[k][k]) % modulus;
    }
    return combination_of(multipliers, modulus);
}

static void split_words(const rg_mrg_words *words, rg_mrg_split_words *split) {
    for (int component = 0; component < 2; component++)
        for (size_t lane = 0; lane < RG_GROUP; lane++) {
            const double word = words->of[component][lane];
            const double high = word + 0x1.8p68 - 0x1.8p68; // rounds to a multiple of 2^16
            split->high.of[component][lane] = high;
            split->low.of[component][lane] = word - high;
        }
}

void rg_mrg_leaper_start(rg_mrg_leaper *leaper, const rg_kernels *kernels, rg_mrg_state state,
                         rg_u128 distance) {
    const rg_mrg_jump between_lanes = rg_mrg_jump_of(distance);
    const integer_matrix leap = integer_matrix_of(RG_GROUP * distance);
    const rg_mrg_matrix to_next_group = split_matrix(&leap);
    for (int component = 0; component < 2; component++)
        leaper->recurrences[component] = recurrence_of(leap.of[component], moduli[component]);
    // After three draws, a state's words are those that the draws were made from.
    for (int k = 0; k < 3; k++)
        (void)rg_mrg_draw(&state);
    rg_mrg_group states;
    rg_mrg_group_spread(&states, state, &between_lanes);
    leaper->oldest = 0;
    for (int k = 0; k < 3; k++) {
        for (int draw = 0; draw < 2; draw++)
            split_words(&states.words[draw], &leaper->rings[draw][k]);
        kernels->mrg_skip(&states, &to_next_group, &states);
    }
}
