#include "base/status.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[RG_ERROR_BYTES];
static _Thread_local bool is_spelled_for_library;

void rg_set_error(const char *format, ...) {
    char next[RG_ERROR_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(next, sizeof next, format, arguments);
    va_end(arguments);
    memcpy(message, next, strlen(next) + 1);
    is_spelled_for_library = false;
}

const char *rg_error_message(void) { return message; }

static bool is_lower_case(char letter) { return letter >= 'a' && letter <= 'z'; }

static bool is_in_word(char letter) {
    return is_lower_case((char)(letter | 0x20)) || (letter >= '0' && letter <= '9') ||
           letter == '_';
}

// A quotation opens only where no word goes before it, which tells it from an apostrophe.
void rg_spell_options_as_fields(char *text) {
    char *out = text;
    char before = ' ';
    for (const char *in = text; *in; before = out[-1]) {
        const char *quote_end = *in == '\'' && !is_in_word(before) ? strchr(in + 1, '\'') : NULL;
        if (quote_end) {
            while (in <= quote_end)
                *out++ = *in++;
        } else if (!is_in_word(before) && before != '-' && strncmp(in, "--", 2) == 0 &&
                   is_lower_case(in[2])) {
            for (in += 2; is_lower_case(*in) || *in == '-'; in++)
                *out++ = (char)(*in == '-' ? '_' : *in);
        } else {
            *out++ = *in++;
        }
    }
    *out = '\0';
}

const char *rg_error_for_library(void) {
    if (!is_spelled_for_library)
        rg_spell_options_as_fields(message);
    is_spelled_for_library = true;
    return message;
}

void rg_set_verbatim_error(const char *text) {
    rg_set_error("%s", text);
    is_spelled_for_library = true;
}
