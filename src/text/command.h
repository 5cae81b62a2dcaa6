// The command line that makes a dataset or a study. Each function returns text that is safe to
// paste into a shell, or NULL if there is no memory. The caller frees it.
#pragma once

#include "recipe/encoding.h"

// How many numbers of a table, weights or a matrix a command spells out. It reads a longer array
// from a file. A list of times is always spelled out up to the largest of these limits, which keeps
// one argument below the 128 KiB that Linux allows.
enum { RG_TYPE_FEW_NUMBERS = 27, RG_TYPE_MANY_NUMBERS = RG_MAX_IN_ATTRIBUTE };

// Whether a command with that limit must read this field from a file.
bool rg_is_read_from_file(const rg_field *field, const randgrid_recipe *recipe, size_t max_typed);

// Returns "randgrid generate FILE RECIPE" for some resolved variables. A dataset that is not part
// of a study is given as one variable whose name is NULL.
char *rg_generate_command(const char *path, const randgrid_variable *variables, size_t count,
                          size_t max_typed);

// Returns "randgrid generate FILE --like PARTIAL".
char *rg_resume_command(const char *path, const char *partial);
