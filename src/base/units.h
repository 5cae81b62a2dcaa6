// Sizes and times as people read them. Use the result's `text` within the same expression.
#pragma once

#include <stdint.h>

typedef struct {
    char text[32];
} rg_words;

rg_words rg_size_words(double bytes);
rg_words rg_time_words(double seconds);

static inline const char *rg_plural(uint64_t count) { return count == 1 ? "" : "s"; }
