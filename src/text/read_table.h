// A user's table or matrix, as people and their programs save one.
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "recipe/numbers.h"

typedef struct {
    double *values; // from malloc(), for the caller to free even after a failure
    size_t count;
    size_t header_lines, last_header_line; // that were passed over as a title or a header
    char last_header[64];                  // the start of the last of them
    size_t gap_line; // in one column, where lines between two rows were first passed over
} rg_read_table;

// A refusal gives the line and the cause.
randgrid_status rg_table_read(FILE *file, const rg_numbers_form *form, rg_read_table *table);

// One column typed in a row, as 1,2,3 or [1, 2, 3]. The numbers last as long as the process.
randgrid_status rg_parse_numbers(const char *option, const char *text, randgrid_numbers *numbers);

// As against the name of a file.
bool rg_is_one_number(const char *text);
