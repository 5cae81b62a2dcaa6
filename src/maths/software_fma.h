// A fused multiply-add in integer arithmetic, for the few x86-64 processors that have no
// instruction for it. The C library has one too, but <randgrid/draw.h> must need no library.
#pragma once

__extension__ typedef unsigned __int128 rg_fma_digits;

// The number digits * 2^exponent, with a sign.
typedef struct {
    rg_fma_digits digits;
    int exponent;
    bool is_negative;
} rg_fma_term;

// A subnormal number is taken for 0.
static inline rg_fma_term rg_fma_term_of(double x) {
    const uint64_t bits = rg_bits(x);
    const int biased = (int)(bits >> 52 & 0x7ff);
    const uint64_t leading = (uint64_t)1 << 52;
    const rg_fma_term term = {biased ? (bits & (leading - 1)) | leading : 0, biased - 1075,
                              bits >> 63 != 0};
    return term;
}

// Returns a * b + c, rounded once to `precision` binary digits. The arguments and the result must
// be finite, and a subnormal result becomes 0. No value of randgrid's depends on those cases.
//
// Both terms are shifted up until their leading digits are at about bit 124, which leaves zeros
// below them. The smaller is then shifted down to the larger's exponent. If that loses digits, it
// is so much the smaller that the sum keeps more than 100, and setting its last bit is enough to
// make the sum round as the exact one would.
static __attribute__((noinline, cold, const, unused)) double
rg_software_fma(double a, double b, double c, int precision) {
    const rg_fma_term x = rg_fma_term_of(a);
    const rg_fma_term y = rg_fma_term_of(b);
    const rg_fma_term product = {x.digits * y.digits << 20, x.exponent + y.exponent - 20,
                                 x.is_negative != y.is_negative};
    rg_fma_term addend = rg_fma_term_of(c);
    addend.digits <<= 72;
    addend.exponent -= 72;
    const bool product_leads =
        !addend.digits || (product.digits && product.exponent > addend.exponent);
    rg_fma_term sum = product_leads ? product : addend;
    rg_fma_term other = product_leads ? addend : product;
    if (other.digits) {
        const int shift = sum.exponent - other.exponent < 127 ? sum.exponent - other.exponent : 127;
        const rg_fma_digits kept = other.digits >> shift;
        other.digits = kept | (kept << shift != other.digits);
    }

    if (sum.is_negative == other.is_negative) {
        sum.digits += other.digits;
    } else if (sum.digits > other.digits) {
        sum.digits -= other.digits;
    } else {
        sum.digits = other.digits - sum.digits;
        sum.is_negative = other.is_negative && sum.digits; // Terms that cancel give +0.
    }
    const uint64_t sign = (uint64_t)sum.is_negative << 63;
    if (!sum.digits)
        return rg_from_bits(sign);

    const uint64_t high = (uint64_t)(sum.digits >> 64);
    const int zeros = high ? __builtin_clzll(high) : 64 + __builtin_clzll((uint64_t)sum.digits);
    const rg_fma_digits digits = sum.digits << zeros;
    const uint64_t kept = (uint64_t)(digits >> (128 - precision));
    const rg_fma_digits half = (rg_fma_digits)1 << 127;
    const rg_fma_digits rest = digits << precision;
    const uint64_t rounded = kept + (rest > half || (rest == half && kept % 2 == 1));
    const int biased = sum.exponent - zeros + 127 + 1023;
    if (biased < 1)
        return rg_from_bits(sign);
    // The leading digit, and any carry out of the rounding, add to the exponent.
    return rg_from_bits(sign | (((uint64_t)(biased - 1) << 52) + (rounded << (53 - precision))));
}
