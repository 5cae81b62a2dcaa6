#include "base/strings.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

rg_words rg_size_words(double bytes) {
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    int unit = 0;
    for (; bytes >= 1024 && unit < 6; unit++)
        bytes /= 1024;
    rg_words words;
    snprintf(words.text, sizeof words.text, "%.*f %s", unit == 0 ? 0 : 2, bytes, units[unit]);
    return words;
}

rg_words rg_time_words(double seconds) {
    rg_words words;
    const long whole = seconds < 1e9 ? (long)seconds : 1000000000;
    if (seconds < 60)
        snprintf(words.text, sizeof words.text, "%.*f s", seconds < 10 ? 2 : 0, seconds);
    else if (seconds < 3600)
        snprintf(words.text, sizeof words.text, "%ld min %ld s", whole / 60, whole % 60);
    else
        snprintf(words.text, sizeof words.text, "%ld h %ld min", whole / 3600, whole / 60 % 60);
    return words;
}

size_t rg_character_length(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (bytes[0] < 0x80)
        return 1;
    const size_t length = (size_t)__builtin_clz(~((uint32_t)bytes[0] << 24));
    if (length < 2 || length > 4)
        return 0;
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t k = 1; k < length; k++) {
        if ((bytes[k] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[k] & 0x3fU);
    }
    const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= least[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

static bool is_control(const unsigned char *at) {
    return at[0] < 0x20 || at[0] == 0x7f || (at[0] == 0xc2 && at[1] < 0xa0);
}

randgrid_status rg_take_name(const char *what, const char *text, char name[RANDGRID_NAME_BYTES]) {
    const size_t length = strnlen(text, RANDGRID_NAME_BYTES);
    if (length == 0)
        return RG_BAD_RECIPE("%s is empty", what);
    if (length == RANDGRID_NAME_BYTES)
        return RG_BAD_RECIPE("%s is longer than %d bytes", what, RANDGRID_NAME_BYTES - 1);
    for (const char *at = text; *at; at += rg_character_length(at)) {
        if (rg_character_length(at) == 0)
            return RG_BAD_RECIPE("%s is not UTF-8, at byte %td", what, at - text + 1);
        if (is_control((const unsigned char *)at))
            return RG_BAD_RECIPE("%s has a control character: '%s'", what, text);
    }
    memmove(name, text, length);
    memset(name + length, 0, RANDGRID_NAME_BYTES - length);
    return RANDGRID_OK;
}

// The C library has the C locale built in, so making one allocates nothing and cannot fail.
locale_t rg_enter_c_locale(void) { return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0)); }

void rg_leave_c_locale(const locale_t *earlier) { freelocale(uselocale(*earlier)); }
