// Helpers for text: sizes and times in words, UTF-8, users' names for things, and the decimal
// point.
#pragma once

#include <locale.h>
#include <stddef.h>
#include <stdint.h>

#include "base/status.h"

// Sizes and times as people read them. Use the result's `text` within the same expression.

typedef struct {
    char text[32];
} rg_words;

rg_words rg_size_words(double bytes);
rg_words rg_time_words(double seconds);

static inline const char *rg_plural(uint64_t count) { return count == 1 ? "" : "s"; }

// Returns the number of bytes in the character at `text`, or 0 if it is not well-formed UTF-8.
size_t rg_character_length(const char *text);

// Copies 1 to 63 bytes of UTF-8 with no control character, and pads them with zeros. `text` may be
// `name` itself. A refusal starts with `what`.
randgrid_status rg_take_name(const char *what, const char *text, char name[RANDGRID_NAME_BYTES]);

// Numbers in recipes have a decimal point whatever the locale of the calling program, which Python
// and graphical toolkits may set.

// Makes the calling thread use the C locale, and returns the locale that it had.
locale_t rg_enter_c_locale(void);
void rg_leave_c_locale(const locale_t *earlier);

// This declaration makes the calling thread use the C locale until the end of the scope.
#define RG_IN_C_LOCALE                                                                             \
    __attribute__((cleanup(rg_leave_c_locale), unused)) const locale_t rg_earlier_locale =         \
        rg_enter_c_locale()
