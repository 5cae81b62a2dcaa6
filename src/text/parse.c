#include "text/parse.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/integers.h"

// Numbers that are being parsed stop growing at this value, which is above every limit. So they
// cannot overflow.
#define TOO_LARGE ((rg_u128)1 << 100)

static rg_u128 scaled(rg_u128 number, rg_u128 factor) {
    return factor != 0 && number > TOO_LARGE / factor ? TOO_LARGE : number * factor;
}

static unsigned digit_value(char letter) {
    if (letter >= '0' && letter <= '9')
        return (unsigned)(letter - '0');
    return isxdigit((unsigned char)letter) ? (unsigned)(tolower(letter) - 'a' + 10) : 99;
}

// Appends digits to *number, and returns how many there were. An underscore may stand between two
// digits.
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

// A decimal point is allowed only with an exponent, since 1.000 means a thousand in much of the
// world.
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

randgrid_status rg_parse_signed(const char *option, const char *text, int64_t *number) {
    const bool negative = text[0] == '-';
    uint64_t size;
    RG_TRY(rg_parse_whole(option, text + negative, 0, UINT64_MAX, &size));
    if (size > (uint64_t)INT64_MAX + negative)
        return RG_REFUSAL("--%s must fit in int64, and '%.200s' does not", option, text);
    *number = (int64_t)(negative ? 0 - size : size);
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
    if (isnan(*number) || (isinf(*number) && !strpbrk(text, "iI")))
        return RG_REFUSAL("--%s must be finite, not '%.200s'", option, text);
    return RANDGRID_OK;
}

randgrid_status rg_parse_choice(const char *option, const char *text, rg_choices *choices,
                                uint32_t *choice) {
    for (*choice = 0; choices(*choice).name; ++*choice) {
        const rg_choice known = choices(*choice);
        if (strcasecmp(text, known.name) == 0 ||
            (known.alias && strcasecmp(text, known.alias) == 0))
            return RANDGRID_OK;
    }
    return RG_REFUSAL("--%s must be %s, not '%.200s'", option,
                      rg_list_choices(choices, UINT32_MAX).text, text);
}

char *rg_trim(char *text) {
    while (isspace((unsigned char)*text))
        text++;
    for (size_t length = strlen(text); length > 0 && isspace((unsigned char)text[length - 1]);)
        text[--length] = '\0';
    return text;
}

char *rg_unwrap(char *text) {
    static const char brackets[] = "()[]{}";
    text = rg_trim(text);
    char *inner = text + (strncmp(text, "c(", 2) == 0); // R writes a list as c(...).
    const char *bracket = *inner ? strchr(brackets, *inner) : NULL;
    const size_t length = strlen(inner);
    if (!bracket || (bracket - brackets) % 2 || inner[length - 1] != bracket[1])
        return text;
    inner[length - 1] = '\0';
    return rg_trim(inner + 1);
}
