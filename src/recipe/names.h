// The names of streams and axes.
#pragma once

#include "base/status.h"

// Copies 1 to 63 bytes of UTF-8 with no control character, and pads them with zeros. `text` may be
// `name` itself. A refusal starts with `what`.
randgrid_status rg_take_name(const char *what, const char *text, char name[RANDGRID_NAME_BYTES]);
