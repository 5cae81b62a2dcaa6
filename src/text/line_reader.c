#include "text/line_reader.h"

#include <errno.h>
#include <string.h>

#include "text/cells.h"

// This limit leaves room for the largest table, with long numbers and row names. It keeps a file of
// endless comments from being read for ever.
enum { MAX_BYTES = 256 << 20 };

#define BYTE_ORDER_MARK "\357\273\277"

static int next_byte(rg_line_reader *reader) {
    reader->bytes++;
    return getc_unlocked(reader->file);
}

static randgrid_status read_line(rg_line_reader *reader, char line[RG_LONGEST_TEXT_LINE],
                                 bool *found) {
    size_t length = 0;
    int byte = next_byte(reader);
    if (reader->follows_return && byte == '\n')
        byte = next_byte(reader);
    *found = byte != EOF;
    reader->number += *found;
    for (; byte != EOF && byte != '\n' && byte != '\r'; byte = next_byte(reader)) {
        // UTF-16 has a zero byte in every digit.
        if (byte == 0)
            return RG_REFUSAL("it is not text, or it is UTF-16. Save it as CSV, in UTF-8");
        if (length == RG_LONGEST_TEXT_LINE - 1)
            return RG_REFUSAL("it is longer than %d KiB", RG_LONGEST_TEXT_LINE >> 10);
        line[length++] = (char)byte;
    }
    line[length] = '\0';
    if (reader->number == 1 && strncmp(line, BYTE_ORDER_MARK, 3) == 0)
        memmove(line, line + 3, length - 2);
    reader->follows_return = byte == '\r';
    if (reader->bytes > MAX_BYTES)
        return RG_REFUSAL("the file is larger than %d MiB", MAX_BYTES >> 20);
    return ferror(reader->file) ? RG_FAILURE("%s", strerror(errno)) : RANDGRID_OK;
}

randgrid_status rg_read_filled_line(rg_line_reader *reader, char line[RG_LONGEST_TEXT_LINE],
                                    bool *found) {
    do {
        const randgrid_status status = read_line(reader, line, found);
        RG_TRY(rg_at_line(status, reader->number));
    } while (*found && !rg_strip_comment(line));
    return RANDGRID_OK;
}
