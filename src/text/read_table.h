// Reads a user's table or matrix, as people and their programs save one.
#pragma once

#include <stdbool.h>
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

// Reads a table or a matrix of the given form. A refusal gives the line and the cause.
randgrid_status rg_table_read(FILE *file, const rg_numbers_form *form, rg_read_table *table);

// Tells the user which lines of the file `path` were not read as rows, if any were not.
void rg_note_skipped_lines(const char *path, const rg_numbers_form *form,
                           const rg_read_table *table,
                           void (*note)(void *context, const char *text), void *context);

// Parses numbers that are typed as a list, 1,2,3 or [1, 2, 3], or as rows, [[1, 2], [3, 4]]. They
// stay in memory until the process ends.
randgrid_status rg_parse_numbers(const char *option, const char *text, const rg_numbers_form *form,
                                 randgrid_numbers *numbers);

// Parses the same text into `table`, which starts zeroed.
randgrid_status rg_read_typed(const char *text, const char *option, const rg_numbers_form *form,
                              rg_read_table *table);

// Whether the text of an option for an array is its numbers, and so is not the name of a file.
bool rg_is_typed_numbers(const char *text, const rg_numbers_form *form);

// Reads a table that has a fixed number of columns: any form but a matrix.
// `table` starts zeroed.
randgrid_status rg_read_columns(FILE *file, const rg_numbers_form *form, rg_read_table *table);

// Reads a correlation matrix: the whole of it or one triangle, with or without names.
// `table` starts zeroed, and gets the whole matrix, row after row.
randgrid_status rg_read_matrix(FILE *file, const rg_numbers_form *form, rg_read_table *table);
