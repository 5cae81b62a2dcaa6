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

rg_mrg_matrix rg_mrg_matrix_of(rg_u128 draws) {
    const rg_mrg_jump jump = rg_mrg_jump_of(draws);
    rg_mrg_state columns[3];
    for (int i = 0; i < 3; i++) {
        rg_mrg_state unit = {{0}, {0}};
        unit.first[i] = unit.second[i] = 1;
        columns[i] = rg_mrg_skip(unit, &jump);
    }
    rg_mrg_matrix matrix;
    for (int j = 0; j < 6; j++) {
        const uint32_t modulus = j < 3 ? RG_MRG_M1 : RG_MRG_M2;
        uint64_t sum_less_one = modulus - 1;
        for (int i = 0; i < 3; i++) {
            const uint64_t entry = j < 3 ? columns[i].first[j] : columns[i].second[j - 3];
            matrix.low[j][i] = nearest_residue(entry, modulus);
            matrix.high[j][i] = nearest_residue(entry << 16, modulus) / 65536;
            sum_less_one += entry;
        }
        matrix.constant[j] = nearest_residue(sum_less_one % modulus * ((modulus - 1) / 2), modulus);
    }
    return matrix;
}
