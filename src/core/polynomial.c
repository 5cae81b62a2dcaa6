#include "core/polynomial.h"

#include <stdlib.h>
#include <string.h>

#include "core/error.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are also read as bytes");

static uint64_t word_at(const void *bytes, size_t word) {
    uint64_t value;
    memcpy(&value, (const char *)bytes + 8 * word, 8);
    return value;
}

// to ^= from * t^shift, which touches words + 1 words of `to`.
static void add_shifted(uint64_t *restrict to, const uint64_t *restrict from, size_t words,
                        size_t shift) {
    const unsigned up = shift % 64;
    to += shift / 64;
    to[0] ^= from[0] << up;
    for (size_t k = 1; k < words; k++)
        to[k] ^= from[k] << up | from[k - 1] >> 1 >> (63 - up);
    to[words] ^= from[words - 1] >> 1 >> (63 - up);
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
        uint64_t products = 0;
        for (size_t k = 0; k < used; k++)
            products ^= current[k] & word_at(recent, k);
        if (!__builtin_parityll(products))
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

// Reduces eight bits at a time, by a table of the modulus's multiples. That needs no carry-less
// multiplication, so it is the same code on every processor.
struct rg_squarer {
    size_t degree;
    size_t span;          // words in a multiple
    uint64_t *product;    // 2 * span + 1 words
    uint64_t multiples[]; // number j has the byte j above the modulus's degree
};

static unsigned byte_at(const uint64_t *polynomial, size_t power) {
    const unsigned char *bytes = (const unsigned char *)polynomial + power / 8;
    return (bytes[0] | (unsigned)bytes[1] << 8) >> power % 8 & 0xff;
}

rg_squarer *rg_squarer_open(const uint64_t *modulus, size_t degree) {
    const size_t words = rg_polynomial_words(degree);
    const size_t span = words + 1;
    rg_squarer *squarer = calloc(1, sizeof *squarer + (258 * span + 1) * sizeof(uint64_t));
    if (!squarer)
        return NULL;
    squarer->degree = degree;
    squarer->span = span;
    squarer->product = squarer->multiples + 256 * span;
    uint64_t *multiple = squarer->product;
    for (unsigned step = 1; step < 256; step++) { // in Gray code order: one addition each
        add_shifted(multiple, modulus, words, (size_t)__builtin_ctz(step));
        memcpy(squarer->multiples + byte_at(multiple, degree) * span, multiple, span * 8);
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

static void add_bytes(unsigned char *restrict to, const unsigned char *restrict from,
                      size_t count) {
    for (size_t k = 0; k < count; k++)
        to[k] ^= from[k];
}

void rg_squarer_square(rg_squarer *squarer, const uint64_t *polynomial, uint64_t *square) {
    const size_t span = squarer->span;
    const size_t words = span - 1;
    uint64_t *product = squarer->product;
    memset(product, 0, (2 * span + 1) * sizeof *product);
    for (size_t k = 0; k < words; k++) {
        product[2 * k] = spread((uint32_t)polynomial[k]);
        product[2 * k + 1] = spread((uint32_t)(polynomial[k] >> 32));
    }
    for (size_t shift = squarer->degree / 8 + 1; shift-- > 0;) {
        const unsigned excess = byte_at(product, squarer->degree + 8 * shift);
        add_bytes((unsigned char *)product + shift,
                  (const unsigned char *)(squarer->multiples + excess * span), 8 * span);
    }
    memcpy(square, product, words * sizeof *square);
}

void rg_squarer_close(rg_squarer *squarer) { free(squarer); }
