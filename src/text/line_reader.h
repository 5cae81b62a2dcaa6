// The lines of a text file, whatever their ends, with a byte-order mark, and in UTF-8 or UTF-16.
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "base/status.h"

enum { RG_LONGEST_TEXT_LINE = 1 << 16 };

typedef struct {
    FILE *file;
    size_t number; // of the latest line, from 1
    uint64_t bytes;
    int held[3], held_count; // bytes that were read too soon
    int unit_bytes;
    bool is_big_endian, follows_return;
} rg_line_reader;

rg_line_reader rg_line_reader_of(FILE *file);

// Gives the line in UTF-8 without its end, and `*found` is false after the last. A refusal gives
// only the cause.
randgrid_status rg_read_line(rg_line_reader *reader, char line[RG_LONGEST_TEXT_LINE], bool *found);
