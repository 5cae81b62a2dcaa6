// The first lines are held back until their layout is known, which is taken from the last of them
// that makes sense as a row: its separator, and whether it starts with a row's name. Lines before
// the first row are a title or a header only if they could not be a row with a mistake in it.
// After that every line must be a row.
#include "text/read_table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "text/cells.h"
#include "text/line_reader.h"
#include "text/parse.h"

enum { HELD_LINES = 48 };

typedef struct {
    size_t number;
    char text[RG_LONGEST_TEXT_LINE];
} line;

typedef struct {
    const rg_numbers_form *form;
    rg_read_table *table;
    size_t room, last_row_line;
    char separator;
    size_t columns, names; // of numbers; and 1 if the rows start with names

    size_t first_with[RG_DOUBTFUL_COMMA + 1]; // the first line with each decimal mark
    bool could_be_pairs;                      // one column so far could be two, parted by commas

    rg_line_reader reader;
    size_t held_count;
    line held[HELD_LINES];
    char scratch[RG_LONGEST_TEXT_LINE];
} parser;

static void split(parser *self, const line *given, char separator, rg_cells *cells) {
    memcpy(self->scratch, given->text, strlen(given->text) + 1);
    rg_split(self->scratch, separator, cells);
}

static size_t count_numbers(const rg_cells *cells, size_t from) {
    size_t numbers = 0;
    double unused;
    for (size_t k = from; k < cells->count && k < RG_MOST_CELLS; k++)
        numbers += rg_cell_number(cells->of[k], &unused) != RG_NO_NUMBER;
    return numbers;
}

// pandas and R leave the corner above the rows' names empty, or leave it out.
static bool has_corner(parser *self, char separator, size_t cells_in_row) {
    for (const line *each = self->held; each < self->held + self->held_count; each++) {
        rg_cells cells;
        split(self, each, separator, &cells);
        if (cells.count > 0 && cells.count == cells_in_row && !*cells.of[0])
            return true;
        if (cells.count + 1 == cells_in_row && cells.starts_quoted && !count_numbers(&cells, 0))
            return true;
    }
    return false;
}

// With `must_fit`, only a layout with the columns that the form wants is taken.
static bool take_layout(parser *self, const line *row, char separator, bool must_fit) {
    const size_t wanted = self->form->columns;
    rg_cells cells;
    split(self, row, separator, &cells);
    if (cells.count == 0 || (separator != ' ' && !strchr(row->text, separator)) ||
        count_numbers(&cells, 1) < rg_smaller(cells.count, RG_MOST_CELLS) - 1)
        return false;
    const bool starts_with_text = count_numbers(&cells, 0) == count_numbers(&cells, 1);
    const size_t count = cells.count;
    const bool may_have_names = count > 1 && (!wanted || count == wanted + 1);
    const bool has_names =
        may_have_names && ((starts_with_text && !wanted) || has_corner(self, separator, count));
    if ((starts_with_text && !has_names) || (must_fit && wanted && count - has_names != wanted))
        return false;
    self->separator = separator;
    self->names = has_names;
    self->columns = wanted ? wanted : count - has_names;
    return true;
}

static randgrid_status find_layout(parser *self) {
    for (int must_fit = 1; must_fit >= 0; must_fit--)
        for (size_t k = self->held_count; k-- > 0;)
            for (const char *separator = ";\t, "; *separator; separator++)
                if (take_layout(self, &self->held[k], *separator, must_fit))
                    return RANDGRID_OK;
    if (self->held_count == 0)
        return RG_REFUSAL("it has no rows");
    const line *last = &self->held[self->held_count - 1];
    const char *separator = strpbrk(last->text, ";\t,");
    rg_cells cells;
    split(self, last, (char)(separator ? *separator : ' '), &cells);
    return RG_REFUSAL("line %zu, '%.60s', has %zu column%s, and neither it nor any line before is "
                      "a row of just %s",
                      last->number, last->text, cells.count, cells.count == 1 ? "" : "s",
                      self->form->row_words);
}

// A matrix's columns may be numbered from 0, which could not be its first row.
static bool counts_from_0(const rg_cells *cells) {
    double number;
    for (size_t k = 0; k < cells->count && k < RG_MOST_CELLS; k++)
        if (rg_cell_number(cells->of[k], &number) != RG_NO_MARK || number != (double)k)
            return false;
    return true;
}

static bool is_header(parser *self, const line *given) {
    rg_cells cells;
    split(self, given, self->separator, &cells);
    if (cells.count == 0 || (self->names && !*cells.of[0]) ||
        (!self->form->columns && counts_from_0(&cells)))
        return true;
    size_t meant = 0;
    for (size_t k = 0; k < cells.count && k < RG_MOST_CELLS; k++)
        meant += rg_is_meant_as_number(cells.of[k]);
    return meant == 0 ||
           (cells.count != self->names + self->columns && !rg_is_meant_as_number(cells.of[0]));
}

static randgrid_status make_room(parser *self) {
    rg_read_table *table = self->table;
    if (table->count / self->columns == self->form->most_rows ||
        self->columns > self->form->most_rows)
        return RG_REFUSAL("there are more than %zu rows", self->form->most_rows);
    if (table->count + self->columns <= self->room)
        return RANDGRID_OK;
    self->room = 2 * self->room + 2 * self->columns;
    double *grown = realloc(table->values, self->room * sizeof *grown);
    if (!grown)
        return RG_NO_MEMORY();
    table->values = grown;
    return RANDGRID_OK;
}

static randgrid_status take_row(parser *self, line *given) {
    rg_read_table *table = self->table;
    rg_cells cells;
    rg_split(given->text, self->separator, &cells);
    RG_TRY(make_room(self));
    if (cells.count != self->names + self->columns)
        return RG_REFUSAL("it has %zu column%s, where %zu %s wanted: %s%s", cells.count,
                          cells.count == 1 ? "" : "s", self->names + self->columns,
                          self->names + self->columns == 1 ? "is" : "are",
                          self->names ? "a name, and " : "", self->form->row_words);
    double *row = table->values + table->count;
    const double *before = table->count ? row - self->columns : NULL;
    rg_decimal_mark mark = RG_NO_MARK;
    for (size_t k = 0; k < self->columns; k++) {
        const char *cell = cells.of[self->names + k];
        mark = rg_cell_number(cell, &row[k]);
        if (mark == RG_NO_NUMBER || !isfinite(row[k]))
            return RG_REFUSAL("'%.60s' is not a finite number", cell);
        row[k] += 0; // which turns -0 into 0
        if (!self->first_with[mark])
            self->first_with[mark] = given->number;
    }
    self->could_be_pairs &= mark >= RG_COMMA && (!before || floor(*row) > floor(*before));
    table->count += self->columns;
    const char *fault = self->form->fault(row, before);
    return fault ? RG_REFUSAL("%s", fault) : RANDGRID_OK;
}

static randgrid_status at_line(randgrid_status status, size_t number) {
    return status == RANDGRID_OK ? status
                                 : RG_FAIL(status, "line %zu: %s", number, rg_error_message());
}

// With no second column to tell by, a spoilt first row looks like a header, and a missing number
// like an empty row. Either would shift all the rest.
static randgrid_status watch_one_column(parser *self, const line *row) {
    rg_read_table *table = self->table;
    if (table->count == 0 && rg_has_number(table->last_header))
        return RG_REFUSAL("line %zu: '%s' is not a number. If it is a title, start it with #",
                          table->last_header_line, table->last_header);
    if (table->count > 0 && row->number > self->last_row_line + 1 && !table->gap_line)
        table->gap_line = self->last_row_line + 1;
    self->last_row_line = row->number;
    return RANDGRID_OK;
}

static randgrid_status take_line(parser *self, line *given) {
    rg_read_table *table = self->table;
    if (table->count > 0 || !is_header(self, given)) {
        RG_TRY(self->names + self->columns == 1 ? watch_one_column(self, given) : RANDGRID_OK);
        return at_line(take_row(self, given), given->number);
    }
    table->header_lines++;
    table->last_header_line = given->number;
    snprintf(table->last_header, sizeof table->last_header, "%.60s", given->text);
    return RANDGRID_OK;
}

// Passes over comments and empty rows.
static randgrid_status next_line(parser *self, line *next, bool *found) {
    do {
        const randgrid_status status = rg_read_line(&self->reader, next->text, found);
        RG_TRY(at_line(status, next->number = self->reader.number));
    } while (*found && !rg_strip_comment(next->text));
    return RANDGRID_OK;
}

static randgrid_status check_commas(const parser *self) {
    const size_t *first_with = self->first_with;
    const size_t comma =
        first_with[RG_COMMA] ? first_with[RG_COMMA] : first_with[RG_DOUBTFUL_COMMA];
    if (comma && first_with[RG_POINT])
        return RG_REFUSAL("line %zu has a comma in a number, but line %zu has a decimal point: use "
                          "one kind of decimal mark, and nothing between thousands",
                          comma, first_with[RG_POINT]);
    if (comma && !first_with[RG_COMMA])
        return RG_REFUSAL("line %zu has a comma that could be a decimal one, or stand between "
                          "thousands: use a decimal point, and nothing between thousands",
                          comma);
    if (self->could_be_pairs && self->columns == 1 && self->separator == ' ')
        return RG_REFUSAL("line %zu could have a decimal comma, or two columns: give one column, "
                          "with decimal points",
                          comma);
    return RANDGRID_OK;
}

static randgrid_status read_all(parser *self) {
    bool found = true;
    while (found && self->held_count < HELD_LINES) {
        RG_TRY(next_line(self, &self->held[self->held_count], &found));
        self->held_count += found;
    }
    RG_TRY(find_layout(self));
    for (size_t k = 0; k < self->held_count; k++)
        RG_TRY(take_line(self, &self->held[k]));
    while (found) {
        RG_TRY(next_line(self, self->held, &found));
        RG_TRY(found ? take_line(self, self->held) : RANDGRID_OK);
    }
    const size_t rows = self->table->count / self->columns;
    if (rows == 0)
        return RG_REFUSAL("it has no rows");
    if (!self->form->columns && rows != self->columns)
        return RG_REFUSAL("it is not square: it has %zu row%s of %zu numbers", rows,
                          rows == 1 ? "" : "s", self->columns);
    return check_commas(self);
}

randgrid_status rg_table_read(FILE *file, const rg_numbers_form *form, rg_read_table *table) {
    *table = (rg_read_table){0};
    parser *self = malloc(sizeof *self);
    if (!self)
        return RG_NO_MEMORY();
    memset(self, 0, offsetof(parser, held));
    self->form = form;
    self->table = table;
    self->could_be_pairs = true;
    self->reader = rg_line_reader_of(file);
    const randgrid_status status = read_all(self);
    free(self);
    return status;
}

static randgrid_status parse_list(const char *option, char *text, double *values, size_t *count) {
    char *rest = rg_unwrap(text);
    const char *separators = strchr(rest, ',') ? "," : " \t\n;";
    while (rest && *rest) {
        const char *cell = rg_trim(strsep(&rest, separators));
        if (*cell || *separators == ',')
            RG_TRY(rg_parse_real(option, cell, &values[(*count)++]));
    }
    return *count ? RANDGRID_OK : RG_REFUSAL("--%s is empty", option);
}

randgrid_status rg_parse_numbers(const char *option, const char *text, randgrid_numbers *numbers) {
    char *copy = strdup(text);
    double *values = calloc(strlen(text) + 1, sizeof *values);
    size_t count = 0;
    const randgrid_status status =
        copy && values ? parse_list(option, copy, values, &count) : RG_NO_MEMORY();
    free(copy);
    if (status == RANDGRID_OK)
        return rg_keep_numbers(values, count, numbers);
    free(values);
    return status;
}

bool rg_is_one_number(const char *text) {
    char *end;
    (void)strtod(text, &end);
    return end > text && !end[strspn(end, " \t\r\n")];
}
