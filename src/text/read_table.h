// A user's table or matrix, as people and their programs save one.
#pragma once

#include <stdbool.h>

#include "text/table_contents.h"

// Reads a table or a matrix of the given form. A refusal gives the line and the cause.
randgrid_status rg_table_read(FILE *file, const rg_numbers_form *form, rg_read_table *table);

// Tells the user which lines of the file `path` were not read as rows, if any were not.
void rg_note_skipped_lines(const char *path, const rg_numbers_form *form,
                           const rg_read_table *table,
                           void (*note)(void *context, const char *text), void *context);

// Parses a list of numbers that is typed as 1,2,3 or [1, 2, 3]. The numbers stay in memory until
// the process ends.
randgrid_status rg_parse_numbers(const char *option, const char *text, randgrid_numbers *numbers);

// Whether an option's text is a single number, and so is not the name of a file.
bool rg_is_one_number(const char *text);
