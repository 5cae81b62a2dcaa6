// Reads the lines of a table, cuts them into cells, and reads the numbers in those. The file is
// UTF-8, with any kind of line end, and with or without a byte-order mark.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include "base/status.h"

enum { RG_LONGEST_TEXT_LINE = 1 << 16 };

typedef struct {
    FILE *file;
    size_t number; // of the latest line, counting from 1
    uint64_t bytes;
    bool follows_return; // The latest line ended in a carriage return, which a newline may follow.
} rg_line_reader;

// Gives the next line that is not empty or a comment, without its end and its comment. `*found` is
// false after the last line. A refusal names the line.
randgrid_status rg_read_filled_line(rg_line_reader *reader, char line[RG_LONGEST_TEXT_LINE],
                                    bool *found);

// Puts the line's number before the message of a refusal.
static inline randgrid_status rg_at_line(randgrid_status status, size_t number) {
    return status == RANDGRID_OK ? status
                                 : RG_FAIL(status, "line %zu: %s", number, rg_error_message());
}

// Cuts any comment off the line. Returns false if nothing but separators and white space is left.
bool rg_strip_comment(char *line);

enum { RG_MAX_CELLS = 1040 }; // a row of the largest matrix, with its name and some to spare
typedef struct {
    // the number of cells in the line, of which only the first RG_MAX_CELLS are kept
    size_t count;
    char *of[RG_MAX_CELLS];
    bool starts_quoted;
} rg_cells;

static inline size_t rg_kept_cells(const rg_cells *cells) {
    return cells->count < RG_MAX_CELLS ? cells->count : RG_MAX_CELLS;
}

// Cuts the line into cells, in place. The separator ' ' stands for any run of white space. Quotes
// and white space around a cell are dropped, and so are empty cells at the end of the line.
void rg_split(char *line, char separator, rg_cells *cells);

typedef enum {
    RG_NO_NUMBER,
    RG_NO_MARK,        // as in 12 and 1e5
    RG_POINT,          // as in 1.5
    RG_COMMA,          // as in 0,5, which can only be a decimal comma
    RG_DOUBTFUL_COMMA, // as in 1,500
} rg_decimal_mark;

// Reads a cell as a number, and returns its kind of decimal mark. A number that is too large
// becomes infinite.
rg_decimal_mark rg_cell_number(const char *cell, double *number);

bool rg_is_number(const char *cell);
size_t rg_count_numbers_in(const rg_cells *cells, size_t from);

// The decimal marks of the numbers that have been read from one file. It starts zeroed.
typedef struct {
    size_t first_line[RG_DOUBTFUL_COMMA + 1]; // the first line with each kind of mark, or 0
    rg_decimal_mark latest;
} rg_decimal_marks;

// Reads a cell that must be a finite number, and notes its mark.
randgrid_status rg_take_number(const char *cell, size_t line, rg_decimal_marks *marks,
                               double *number);

// Refuses a file whose commas could be read in two ways.
randgrid_status rg_check_decimal_marks(const rg_decimal_marks *marks);

// Whether the cell is a word for a missing number, such as NA, or a spreadsheet's error value.
bool rg_is_missing_number(const char *cell);

// Whether the cell is such a missing number, or starts as a number does.
bool rg_is_meant_as_number(const char *cell);

// Whether some word of the text starts with a digit, in ASCII or in full-width digits.
bool rg_has_number(const char *text);
