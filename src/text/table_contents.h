// The numbers that were read from a user's file, and the lines that were passed over.
#pragma once

#include <stdio.h>

#include "recipe/numbers.h"

typedef struct {
    double *values; // from malloc(), for the caller to free even after a failure
    size_t count;
    size_t header_lines, last_header_line; // that were passed over as a title or a header
    char last_header[64];                  // the start of the last of them
    size_t gap_line; // in one column, where lines between two rows were first passed over
} rg_read_table;

static inline void rg_note_header_line(rg_read_table *table, size_t number, const char *text) {
    table->header_lines++;
    table->last_header_line = number;
    snprintf(table->last_header, sizeof table->last_header, "%.60s", text);
}
