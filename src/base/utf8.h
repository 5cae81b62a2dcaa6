// Text in UTF-8.
#pragma once

#include <stddef.h>

// Returns the number of bytes in the character at `text`, or 0 if it is not well-formed UTF-8.
size_t rg_character_length(const char *text);
