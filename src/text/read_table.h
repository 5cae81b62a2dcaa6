// A user's table or matrix, as people and their programs save one.
#pragma once

#include <stdbool.h>

#include "text/table_contents.h"

// A refusal gives the line and the cause.
randgrid_status rg_table_read(FILE *file, const rg_numbers_form *form, rg_read_table *table);

// One column typed in a row, as 1,2,3 or [1, 2, 3]. The numbers last as long as the process.
randgrid_status rg_parse_numbers(const char *option, const char *text, randgrid_numbers *numbers);

// As against the name of a file.
bool rg_is_one_number(const char *text);
