#include "recipe/names.h"

#include <stdbool.h>
#include <string.h>

#include "base/utf8.h"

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
