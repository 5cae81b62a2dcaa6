// The numbers are packed as a string of bits, in base 64. From dimension 1 on, in order of degree
// s, each has its polynomial's s - 1 inner coefficients, and then m_1 to m_s. m_k is odd and below
// 2^k, so only its upper k - 1 bits are kept.
#include "generators/generator.h"

#include "generators/sobol_directions.inc"

static uint32_t digit_of(char letter) {
    if (letter >= 'A')
        return (uint32_t)(letter >= 'a' ? letter - 'a' + 26 : letter - 'A');
    return letter >= '0' ? (uint32_t)(letter - '0' + 52) : 62 + (letter == '/');
}

static uint32_t take_bits(size_t *place, uint32_t count) {
    uint32_t bits = 0;
    for (; count > 0; count--, ++*place)
        bits = bits << 1 | (digit_of(packed[*place / 6]) >> (5 - *place % 6) & 1);
    return bits;
}

static size_t bits_of_degree(size_t s) { return s - 1 + s * (s - 1) / 2; }

static void find_m(uint32_t dimension, uint32_t m[RG_SOBOL_COLUMNS]) {
    size_t place = 0;
    uint32_t s = 1;
    for (dimension--; dimension >= of_degree[s]; dimension -= of_degree[s++])
        place += of_degree[s] * bits_of_degree(s);
    place += dimension * bits_of_degree(s);
    // the coefficients a_1 to a_s
    const uint32_t coefficients = take_bits(&place, s - 1) << 1 | 1;
    for (uint32_t k = 0; k < s; k++)
        m[k] = take_bits(&place, k) << 1 | 1;
    for (uint32_t k = s; k < RG_SOBOL_COLUMNS; k++) {
        m[k] = m[k - s];
        for (uint32_t j = 1; j <= s; j++)
            m[k] ^= (coefficients >> (s - j) & 1) * (m[k - j] << j);
    }
}

void rg_sobol_columns(uint32_t dimension, uint32_t columns[RG_SOBOL_COLUMNS]) {
    if (dimension > 0)
        find_m(dimension, columns);
    for (uint32_t k = 0; k < RG_SOBOL_COLUMNS; k++)
        columns[k] = rg_reverse_bits((dimension > 0 ? columns[k] : 1) << (31 - k));
}
