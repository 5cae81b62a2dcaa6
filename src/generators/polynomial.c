#include "generators/polynomial.h"

#include <stdlib.h>
#include <string.h>

#include "base/status.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are also read as bytes");

static uint64_t word_at(const void *bytes, size_t word) {
    uint64_t value;
    memcpy(&value, (const char *)bytes + 8 * word, 8);
    return value;
}

// to ^= from * t^shift, which touches words + 1 words of `to`.
RG_WIDE_XOR static void add_shifted(uint64_t *restrict to, const uint64_t *restrict from,
                                    size_t words, size_t shift) {
    const unsigned up = shift % 64;
    to += shift / 64;
    to[0] ^= from[0] << up;
    for (size_t k = 1; k < words; k++)
        to[k] ^= from[k] << up | from[k - 1] >> 1 >> (63 - up);
    to[words] ^= from[words - 1] >> 1 >> (63 - up);
}

RG_WIDE_XOR static bool inner_product(const uint64_t *a, const void *b, size_t words) {
    uint64_t products = 0;
    for (size_t k = 0; k < words; k++)
        products ^= a[k] & word_at(b, k);
    return __builtin_parityll(products);
}

// Berlekamp and Massey's algorithm. The sequence is kept reversed, at each of eight bit offsets,
// so that a discrepancy is a plain AND of two arrays.
randgrid_status rg_minimal_polynomial(const uint32_t *words, size_t degree, uint64_t *polynomial) {
    const size_t length = 2 * degree;
    const size_t span = rg_polynomial_words(length) + 4;
    uint64_t *memory = calloc(11 * span, sizeof *memory);
    if (!memory)
        return RG_NO_MEMORY();
    uint64_t *current = memory + 8 * span;
    uint64_t *previous = current + span;
    uint64_t *spare = previous + span;
    for (size_t offset = 0; offset < 8; offset++)
        for (size_t i = 0; i + offset < length; i++)
            memory[offset * span + i / 64] |= (uint64_t)(words[length - 1 - i - offset] & 1)
                                              << i % 64;
    current[0] = previous[0] = 1;
    size_t order = 0;
    size_t previous_order = 0;
    for (size_t n = 0, gap = 1; n < length; n++, gap++) {
        const size_t start = length - 1 - n;
        const char *recent = (const char *)(memory + start % 8 * span) + start / 8;
        const size_t used = rg_polynomial_words(order);
        if (!inner_product(current, recent, used))
            continue;
        const bool grows = 2 * order <= n;
        if (grows)
            memcpy(spare, current, used * sizeof *spare);
        add_shifted(current, previous, rg_polynomial_words(previous_order), gap);
        if (grows) {
            uint64_t *const oldest = previous;
            previous = spare;
            spare = oldest;
            previous_order = order;
            order = n + 1 - order;
            gap = 0;
        }
    }
    memset(polynomial, 0, rg_polynomial_words(degree) * sizeof *polynomial);
    for (size_t i = 0; i <= degree; i++)
        polynomial[i / 64] |= (uint64_t)rg_coefficient(current, degree - i) << i % 64;
    free(memory);
    if (order != degree)
        return RG_FAIL(RANDGRID_UNSUPPORTED, "a twister's recurrence has degree %zu, not %zu",
                       order, degree);
    return RANDGRID_OK;
}

// Reduces a word at a time, adding for each of its bytes a multiple of the modulus from a table.
// That needs no carry-less multiplication, so it is the same code on every processor.
struct rg_squarer {
    size_t degree;
    size_t span;       // words in a multiple, the last of which is zero
    uint64_t *product; // 2 * span words
    // Multiple number j has the byte j in its bits from the modulus's degree up.
    uint64_t *multiples;
    // This starts with a zero word, so that every multiple has a zero word before it.
    uint64_t memory[];
};

static uint64_t bits_from(const uint64_t *polynomial, size_t power) {
    const uint64_t *words = polynomial + power / 64;
    return words[0] >> power % 64 | words[1] << 1 << (63 - power % 64);
}

rg_squarer *rg_squarer_open(const uint64_t *modulus, size_t degree) {
    const size_t words = rg_polynomial_words(degree);
    const size_t span = words + 2;
    rg_squarer *squarer = calloc(1, sizeof *squarer + (1 + 258 * span) * sizeof(uint64_t));
    if (!squarer)
        return NULL;
    squarer->degree = degree;
    squarer->span = span;
    squarer->multiples = squarer->memory + 1;
    squarer->product = squarer->multiples + 256 * span;
    uint64_t *multiple = squarer->product;
    // In Gray code order, each multiple takes one addition.
    for (unsigned step = 1; step < 256; step++) {
        add_shifted(multiple, modulus, words, (size_t)__builtin_ctz(step));
        memcpy(squarer->multiples + bits_from(multiple, degree) * span, multiple, span * 8);
    }
    return squarer;
}

static uint64_t spread(uint32_t half) {
    uint64_t x = half;
    x = (x | x << 16) & 0x0000ffff0000ffff;
    x = (x | x << 8) & 0x00ff00ff00ff00ff;
    x = (x | x << 4) & 0x0f0f0f0f0f0f0f0f;
    x = (x | x << 2) & 0x3333333333333333;
    return (x | x << 1) & 0x5555555555555555;
}

// Clears the 64 bits above the modulus's degree in `part`.
RG_WIDE_XOR static void reduce_word(const rg_squarer *squarer, uint64_t *restrict part) {
    const size_t span = squarer->span;
    const char *shifted[8];
    uint64_t excess = bits_from(part, squarer->degree);
    for (int byte = 7; byte >= 0; byte--) {
        const uint64_t *multiple = squarer->multiples + (excess >> 8 * byte & 0xff) * span;
        excess ^= bits_from(multiple, squarer->degree - 8 * (size_t)byte);
        shifted[byte] = (const char *)multiple - byte;
    }
    for (size_t k = 0; k < span; k++) {
        uint64_t sum = part[k];
        for (int byte = 0; byte < 8; byte++)
            sum ^= word_at(shifted[byte], k);
        part[k] = sum;
    }
}

void rg_squarer_square(rg_squarer *squarer, const uint64_t *polynomial, uint64_t *square) {
    const size_t words = rg_polynomial_words(squarer->degree);
    uint64_t *product = squarer->product;
    memset(product, 0, 2 * squarer->span * sizeof *product);
    for (size_t k = 0; k < words; k++) {
        product[2 * k] = spread((uint32_t)polynomial[k]);
        product[2 * k + 1] = spread((uint32_t)(polynomial[k] >> 32));
    }
    for (size_t word = words; word-- > 0;)
        reduce_word(squarer, product + word);
    memcpy(square, product, words * sizeof *square);
}

void rg_squarer_close(rg_squarer *squarer) { free(squarer); }
