// The lines of a UTF-8 text file, whatever their ends, with or without a byte-order mark.
#pragma once

#include <stdbool.h>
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
