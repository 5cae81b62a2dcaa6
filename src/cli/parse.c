#include "cli/parse.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/integers.h"
#include "recipe/fields.h"

// Arithmetic stops growing here, above every number that is allowed.
#define TOO_LARGE ((rg_u128)1 << 100)

static rg_u128 scaled(rg_u128 number, rg_u128 factor) {
    return factor != 0 && number > TOO_LARGE / factor ? TOO_LARGE : number * factor;
}

static unsigned digit_value(char letter) {
    if (letter >= '0' && letter <= '9')
        return (unsigned)(letter - '0');
    return isxdigit((unsigned char)letter) ? (unsigned)(tolower(letter) - 'a' + 10) : 99;
}

// Appends digits to *number, and gives how many there were. An underscore may stand between two.
static size_t take_digits(const char **text, unsigned base, rg_u128 *number) {
    size_t count = 0;
    for (; digit_value(**text) < base; count++) {
        *number = scaled(*number, base) + digit_value(**text);
        ++*text;
        if (**text == '_' && digit_value((*text)[1]) < base)
            ++*text;
    }
    return count;
}

static rg_u128 power(rg_u128 base, rg_u128 exponent) {
    rg_u128 result = 1;
    for (int k = 0; k < 128 && (rg_u128)k < exponent; k++)
        result = scaled(result, base);
    return result;
}

// A point needs an exponent, since 1.000 is a thousand in much of the world.
static bool read_whole(const char *text, rg_u128 *number) {
    rg_u128 exponent = 0;
    size_t decimals = 0;
    *number = 0;
    text += *text == '+';
    if (strncasecmp(text, "0x", 2) == 0) {
        text += 2;
        return take_digits(&text, 16, number) && !*text;
    }
    if (!take_digits(&text, 10, number))
        return false;
    if (!*text)
        return true;
    if (*text == '^') {
        text++;
        const bool has_exponent = take_digits(&text, 10, &exponent);
        *number = power(*number, exponent);
        return has_exponent && !*text;
    }
    if (*text == '.') {
        text++;
        decimals = take_digits(&text, 10, number);
    }
    if (*text != 'e' && *text != 'E')
        return false;
    text += text[1] == '+' ? 2 : 1;
    if (!take_digits(&text, 10, &exponent) || *text)
        return false;
    for (; decimals > exponent && *number < TOO_LARGE; decimals--, *number /= 10)
        if (*number % 10 != 0)
            return false;
    if (decimals <= exponent)
        *number = scaled(*number, power(10, exponent - decimals));
    return true;
}

randgrid_status rg_parse_whole(const char *option, const char *text, uint64_t least, uint64_t most,
                               uint64_t *number) {
    rg_u128 wide;
    const bool negative = text[0] == '-';
    if (!read_whole(text + negative, &wide))
        return RG_REFUSAL("--%s takes a whole number (such as 250000, 250_000, 25e4, 2^18 or "
                          "0x40000), not '%.200s'",
                          option, text);
    if (negative || wide < least)
        return RG_REFUSAL("--%s must be at least %" PRIu64 ", not '%.200s'", option, least, text);
    if (wide > most)
        return RG_REFUSAL("--%s must be at most %" PRIu64 ", not '%.200s'", option, most, text);
    *number = (uint64_t)wide;
    return RANDGRID_OK;
}

randgrid_status rg_parse_real(const char *option, const char *text, double *number) {
    char *end;
    rg_u128 whole;
    *number = strtod(text, &end);
    if (*end || end == text || isspace((unsigned char)text[0])) {
        const bool negative = text[0] == '-';
        if (!read_whole(text + negative, &whole) || whole >= TOO_LARGE)
            return RG_REFUSAL("--%s takes a number (such as 0.25 or -3e-2), not '%.200s'", option,
                              text);
        *number = negative ? -(double)whole : (double)whole;
    }
    if (!isfinite(*number))
        return RG_REFUSAL("--%s must be finite, not '%.200s'", option, text);
    return RANDGRID_OK;
}

randgrid_status rg_parse_choice(const char *option, const char *text, const char *const *choices,
                                uint32_t *choice) {
    static const char *const aliases[][2] = {
        {"mtgp32", "mtgp32-23209"}, {"double", "float64"}, {"float", "float32"}};
    const char *name = text;
    for (size_t k = 0; k < RG_LENGTH(aliases); k++)
        if (strcasecmp(text, aliases[k][0]) == 0)
            name = aliases[k][1];
    for (*choice = 0; choices[*choice]; ++*choice)
        if (strcasecmp(name, choices[*choice]) == 0)
            return RANDGRID_OK;
    char listed[256];
    rg_list_choices(choices, 0, listed, sizeof listed);
    return RG_REFUSAL("--%s must be %s, not '%.200s'", option, listed, text);
}

// R keeps the words as signed integers, and shows -2^31 as NA.
static bool read_state_word(const char *start, size_t length, uint32_t *word) {
    char text[48] = "";
    if (length == 0 || length >= sizeof text)
        return false;
    memcpy(text, start, length - (start[length - 1] == 'L'));
    const bool negative = text[0] == '-';
    const rg_u128 half = (rg_u128)1 << 31;
    rg_u128 number = half;
    if (strcmp(text, "NA") != 0 && !read_whole(text + negative, &number))
        return false;
    *word = negative ? 0U - (uint32_t)number : (uint32_t)number;
    return number <= (negative ? half : UINT32_MAX);
}

randgrid_status rg_parse_state(const char *text, uint32_t state[6]) {
    enum { LECUYER_KIND = 7 };
    static const char spaces[] = " \t\r\n";
    uint32_t words[7];
    size_t count = 0;
    const char *at = text + strspn(text, spaces);
    const bool in_brackets = strncmp(at, "c(", 2) == 0;
    at += in_brackets ? 2 : strncmp(at, "[1]", 3) == 0 ? 3 : 0;
    bool valid = true;
    for (bool more = true; valid && more;) {
        at += strspn(at, spaces);
        const size_t length = strcspn(at, ",) \t\r\n");
        valid = count < RG_LENGTH(words) && read_state_word(at, length, &words[count++]);
        at += length + strspn(at + length, spaces);
        more = *at && *at != ')';
        at += *at == ',';
    }
    if (!valid || count < 6 || strcmp(at, in_brackets ? ")" : "") != 0)
        return RG_REFUSAL("--state takes six 32-bit words with commas between them, or R's "
                          ".Random.seed, not '%.200s'",
                          text);
    if (count == 7 && words[0] % 100 != LECUYER_KIND)
        return RG_REFUSAL("--state '%.200s' has seven words, but the first is not R's code for "
                          "L'Ecuyer-CMRG, which ends in 07",
                          text);
    memcpy(state, words + count - 6, 6 * sizeof *state);
    return RANDGRID_OK;
}
