#include "text/lines.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/integers.h"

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

#define NO_BREAK_SPACE "\302\240"
#define MINUS_SIGN "\342\210\222"
#define DIGITS "0123456789"

// A spreadsheet's error value starts with # as a comment does, and its name depends on the
// language: #N/A, #NV, #DIV/0!, #WERT!, #¡NUM!. Each is one word in capitals. Most have a slash or
// end in an exclamation or a question mark, and the others are listed. Any such word also counts if
// it is a cell with a number beside it.
static bool is_spreadsheet_error(const char *text) {
    static const char *const plain[] = {"#NV", "#YOK", "#HI\303\201NYZIK",
                                        "#NEN\303\215_K_DISPOZICI"};
    const size_t length = strcspn(text, " \t,;\"");
    if (text[0] != '#' || length < 3 || !(isupper((unsigned char)text[1]) || text[1] & 0x80))
        return false;
    for (size_t k = 0; k < length; k++)
        if (islower((unsigned char)text[k]))
            return false;
    for (size_t k = 0; k < RG_LENGTH(plain); k++)
        if (length == strlen(plain[k]) && strncmp(text, plain[k], length) == 0)
            return true;
    const bool precedes_number =
        text[length] && strchr("\t,;", text[length]) && isdigit((unsigned char)text[length + 1]);
    return strchr("!?", text[length - 1]) || (length <= 6 && memchr(text, '/', length)) ||
           precedes_number;
}

bool rg_strip_comment(char *line) {
    bool is_quoted = false;
    bool has_content = false;
    for (char *at = line; *at; at++) {
        if (strncmp(at, NO_BREAK_SPACE, 2) == 0)
            at[0] = at[1] = ' ';
        is_quoted ^= *at == '"';
        if (*at == '#' && !is_quoted && !is_spreadsheet_error(at)) {
            *at = '\0';
            break;
        }
        has_content |= !strchr(" \t\f,;\032", *at); // DOS ends a file with \032.
    }
    return has_content;
}

static char *trimmed(char *start, char *end) {
    while (start < end && isspace((unsigned char)*start))
        start++;
    while (end > start && isspace((unsigned char)end[-1]))
        end--;
    *end = '\0';
    return start;
}

void rg_split(char *line, char separator, rg_cells *cells) {
    size_t count = 0;
    cells->count = 0;
    cells->starts_quoted = line[strspn(line, " \t")] == '"';
    for (char *at = line; at;) {
        at += separator == ' ' ? strspn(at, " \t") : 0;
        char *end = at;
        for (bool is_quoted = false;
             *end && (is_quoted || (*end != separator && (separator != ' ' || *end != '\t')));
             end++)
            is_quoted ^= *end == '"';
        char *next = *end ? end + 1 : NULL;
        char *cell = trimmed(at, end);
        const size_t length = strlen(cell);
        if (length > 0)
            cells->count = count + 1;
        if (length > 1 && strchr("\"'", *cell) && cell[length - 1] == *cell)
            cell = trimmed(cell + 1, cell + length - 1);
        if (count < RG_MAX_CELLS)
            cells->of[count] = cell;
        count++;
        at = next;
    }
}

// The cell is copied into the form that strtod() takes, with a plain minus sign, a decimal point,
// and an E for Fortran's exponent D.
rg_decimal_mark rg_cell_number(const char *cell, double *number) {
    char plain[400];
    const bool has_minus_sign = strncmp(cell, MINUS_SIGN, 3) == 0;
    const size_t length = strlen(cell += has_minus_sign ? 2 : 0);
    if (length >= sizeof plain)
        return RG_NO_NUMBER;
    memcpy(plain, cell, length + 1);
    if (has_minus_sign)
        plain[0] = '-';
    char *digits = plain + (*plain == '-' || *plain == '+');
    const size_t whole = strspn(digits, DIGITS);
    char *at = digits + whole;
    rg_decimal_mark mark = *at == '.' ? RG_POINT : *at == ',' ? RG_COMMA : RG_NO_MARK;
    if (mark != RG_NO_MARK) {
        const size_t decimals = strspn(at + 1, DIGITS);
        if (mark == RG_COMMA && decimals == 3 && whole >= 1 && whole <= 3 && *digits != '0' &&
            !at[4])
            mark = RG_DOUBTFUL_COMMA;
        *at = '.';
        at += 1 + decimals;
    }
    if (*at && !strchr("eEdD", *at))
        return RG_NO_NUMBER;
    *at = *at ? 'e' : '\0';
    char *end;
    *number = strtod(plain, &end);
    return end == plain || *end ? RG_NO_NUMBER : mark;
}

static const char *after_sign(const char *cell) {
    return cell + (strncmp(cell, MINUS_SIGN, 3) == 0 ? 3 : *cell == '-' || *cell == '+');
}

bool rg_is_missing_number(const char *cell) {
    static const char *const missing[] = {"NA",       "N/A",  "NaN",  "inf",
                                          "infinity", "null", "None", "<NA>"};
    cell = after_sign(cell);
    for (size_t k = 0; k < RG_LENGTH(missing); k++)
        if (strcasecmp(cell, missing[k]) == 0)
            return true;
    return is_spreadsheet_error(cell);
}

bool rg_is_meant_as_number(const char *cell) {
    const char *digits = after_sign(cell);
    return isdigit((unsigned char)digits[*digits == '.' || *digits == ',']) ||
           rg_is_missing_number(cell);
}

bool rg_is_number(const char *cell) {
    double unused;
    return rg_cell_number(cell, &unused) != RG_NO_NUMBER;
}

size_t rg_count_numbers_in(const rg_cells *cells, size_t from) {
    size_t numbers = 0;
    for (size_t k = from; k < rg_kept_cells(cells); k++)
        numbers += rg_is_number(cells->of[k]);
    return numbers;
}

randgrid_status rg_take_number(const char *cell, size_t line, rg_decimal_marks *marks,
                               double *number) {
    const rg_decimal_mark mark = marks->latest = rg_cell_number(cell, number);
    if (mark == RG_NO_NUMBER || !isfinite(*number))
        return RG_REFUSAL("'%.60s' is not a finite number", cell);
    *number += 0; // which turns -0 into 0
    if (!marks->first_line[mark])
        marks->first_line[mark] = line;
    return RANDGRID_OK;
}

randgrid_status rg_check_decimal_marks(const rg_decimal_marks *marks) {
    const size_t *first = marks->first_line;
    const size_t comma = first[RG_COMMA] ? first[RG_COMMA] : first[RG_DOUBTFUL_COMMA];
    if (comma && first[RG_POINT])
        return RG_REFUSAL("line %zu has a comma in a number, but line %zu has a decimal point: use "
                          "one kind of decimal mark, and nothing between thousands",
                          comma, first[RG_POINT]);
    if (comma && !first[RG_COMMA])
        return RG_REFUSAL("line %zu has a comma that could be a decimal one, or stand between "
                          "thousands: use a decimal point, and nothing between thousands",
                          comma);
    return RANDGRID_OK;
}

bool rg_has_number(const char *text) {
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        const bool starts_word =
            at == (const unsigned char *)text || !(isalnum(at[-1]) || at[-1] == '_');
        if ((starts_word && isdigit(*at)) ||
            (at[0] == 0xef && at[1] == 0xbc && at[2] >= 0x90 && at[2] <= 0x99))
            return true;
    }
    return false;
}
