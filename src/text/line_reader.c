#include "text/line_reader.h"

#include <errno.h>
#include <string.h>

// The largest table, with room for long numbers and row names. It ends a file of endless comments.
enum { MOST_BYTES = 256 << 20 };

static int next_byte(rg_line_reader *reader) {
    reader->bytes++;
    return reader->held_count > 0 ? reader->held[--reader->held_count]
                                  : getc_unlocked(reader->file);
}

rg_line_reader rg_line_reader_of(FILE *file) {
    rg_line_reader reader = {.file = file, .unit_bytes = 1, .held_count = 3};
    for (int k = 2; k >= 0; k--)
        reader.held[k] = getc(file);
    const int *held = reader.held;
    if (held[2] == 0xef && held[1] == 0xbb && held[0] == 0xbf)
        reader.held_count = 0;
    if ((held[2] == 0xff && held[1] == 0xfe) || (held[2] == 0xfe && held[1] == 0xff)) {
        reader.is_big_endian = held[2] == 0xfe;
        reader.unit_bytes = 2;
        reader.held_count = 1;
    }
    return reader;
}

static int next_unit(rg_line_reader *reader) {
    const int first = next_byte(reader);
    if (reader->unit_bytes == 1 || first == EOF)
        return first;
    const int second = next_byte(reader) & 0xff;
    return reader->is_big_endian ? first << 8 | second : second << 8 | first;
}

// Only names could hold a surrogate pair, so it does not matter that each half is put alone.
static char *put_unit(const rg_line_reader *reader, int unit, char *end) {
    if (reader->unit_bytes == 1 || unit < 0x80) {
        *end = (char)unit;
        return end + 1;
    }
    if (unit >= 0x800)
        *end++ = (char)(0xe0 | unit >> 12);
    *end++ = (char)((unit >= 0x800 ? 0x80 : 0xc0) | (unit >> 6 & 0x3f));
    *end++ = (char)(0x80 | (unit & 0x3f));
    return end;
}

randgrid_status rg_read_line(rg_line_reader *reader, char line[RG_LONGEST_TEXT_LINE], bool *found) {
    char *end = line;
    int unit = next_unit(reader);
    if (reader->follows_return && unit == '\n')
        unit = next_unit(reader);
    *found = unit != EOF;
    reader->number += *found;
    for (; unit != EOF && unit != '\n' && unit != '\r'; unit = next_unit(reader)) {
        if (unit == 0)
            return RG_REFUSAL("it is not text. Save a spreadsheet or an array as CSV");
        if (end - line >= RG_LONGEST_TEXT_LINE - 4)
            return RG_REFUSAL("it is longer than %d KiB", RG_LONGEST_TEXT_LINE >> 10);
        end = put_unit(reader, unit, end);
    }
    *end = '\0';
    reader->follows_return = unit == '\r';
    if (reader->bytes > MOST_BYTES)
        return RG_REFUSAL("the file is larger than %d MiB", MOST_BYTES >> 20);
    return ferror(reader->file) ? RG_FAILURE("%s", strerror(errno)) : RANDGRID_OK;
}
