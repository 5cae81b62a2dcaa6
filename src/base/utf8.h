// Text in UTF-8.
#pragma once

#include <stddef.h>

// The length of the well-formed character at `text`, or 0.
size_t rg_character_length(const char *text);
