// A dataset as a paper's methods section would give it.
#pragma once

#include "io/attributes.h"

// A sentence, an empty line, and a line for each reference. To be freed; NULL if out of memory.
char *rg_citation(const rg_description *about, const char *command);
