// The cells of one line of a table, and the numbers in them.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Cuts a comment off the line. False if no more than separators and space is left.
bool rg_strip_comment(char *line);

enum { RG_MOST_CELLS = 300 };
typedef struct {
    size_t count; // of all, though only the first RG_MOST_CELLS are kept
    char *of[RG_MOST_CELLS];
    bool starts_quoted;
} rg_cells;

// Cuts the line up in place. The separator ' ' is any run of white space. Quotes and the space
// around a cell are dropped, and so are empty cells at the end.
void rg_split(char *line, char separator, rg_cells *cells);

typedef enum {
    RG_NO_NUMBER,
    RG_NO_MARK,        // as in 12 and 1e5
    RG_POINT,          // as in 1.5
    RG_COMMA,          // as in 0,5, which can only be a decimal comma
    RG_DOUBTFUL_COMMA, // as in 1,500
} rg_decimal_mark;

// A number that is too large is infinite.
rg_decimal_mark rg_cell_number(const char *cell, double *number);

// Whether it starts as a number does, or is one of the words for a missing one.
bool rg_is_meant_as_number(const char *cell);

// Whether some word of it is one, in ASCII or in full-width digits.
bool rg_has_number(const char *text);
