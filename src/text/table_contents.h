// The numbers that were read from a user's file, and the lines that were passed over.
#pragma once

#include <stdio.h>

#include "recipe/numbers.h"

typedef struct {
    double *values; // From malloc(). The caller frees it, even after a failure.
    size_t count;
    // How many lines were skipped as a title or a header, and the number of the last of them.
    size_t header_lines, last_header_line;
    char last_header[64]; // the start of that last line
    // In a table of one column, the first line between two rows that was skipped, or 0.
    size_t gap_line;
} rg_read_table;

static inline void rg_note_header_line(rg_read_table *table, size_t number, const char *text) {
    table->header_lines++;
    table->last_header_line = number;
    snprintf(table->last_header, sizeof table->last_header, "%.60s", text);
}
