// A matrix is small, so all its lines are read first. The widest row gives its size N, and the last
// N lines are then its rows. Whatever comes before them is a title or a header, unless it could be
// one more row.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "text/lines.h"
#include "text/read_table.h"

enum { MAX_HEADER_LINES = 48 };

typedef struct {
    size_t number;
    char *text;
    char *copy; // a copy of the text, which is cut into `cells`
    rg_cells cells;
} line;

typedef enum { WHOLE, LOWER_TRIANGLE, UPPER_TRIANGLE } matrix_part;

typedef struct {
    const rg_numbers_form *form;
    line *lines;
    size_t count;
    size_t size;  // the number of rows and of columns
    size_t names; // 1 if the rows start with names, and otherwise 0
    matrix_part part;
    rg_decimal_marks marks;
} parser;

static randgrid_status refuse_size(const parser *self) {
    return RG_REFUSAL("there are more than %zu rows", self->form->max_rows);
}

static randgrid_status read_lines(parser *self, FILE *file, char text[RG_LONGEST_TEXT_LINE]) {
    rg_line_reader reader = {.file = file};
    for (bool found;;) {
        RG_TRY(rg_read_filled_line(&reader, text, &found));
        if (!found)
            return self->count ? RANDGRID_OK : RG_REFUSAL("it has no rows");
        if (self->count == self->form->max_rows + MAX_HEADER_LINES)
            return refuse_size(self);
        line *next = &self->lines[self->count++];
        *next = (line){reader.number, strdup(text), strdup(text), {0}};
        if (!next->text || !next->copy)
            return RG_NO_MEMORY();
    }
}

// Returns how many numbers the lines hold when they are cut at this separator.
static size_t split_lines(parser *self, char separator) {
    size_t numbers = 0;
    for (line *each = self->lines; each < self->lines + self->count; each++) {
        memcpy(each->copy, each->text, strlen(each->text) + 1);
        rg_split(each->copy, separator, &each->cells);
        numbers += rg_count_numbers_in(&each->cells, 0);
    }
    return numbers;
}

static void split_at_best_separator(parser *self) {
    char best = ';';
    size_t most = 0;
    for (const char *separator = ";\t, "; *separator; separator++) {
        const size_t numbers = split_lines(self, *separator);
        if (numbers > most)
            best = *separator;
        most = rg_max_u64(most, numbers);
    }
    split_lines(self, best);
}

static size_t count_filled(const rg_cells *cells, size_t from) {
    size_t filled = 0;
    for (size_t k = from; k < rg_kept_cells(cells); k++)
        filled += *cells->of[k] != '\0';
    return filled;
}

// Tells a row from a title. Every row of a correlation matrix has a number, and a title seldom has
// as many numbers as words.
static bool is_mostly_numbers(const rg_cells *cells) {
    const size_t numbers = rg_count_numbers_in(cells, 0);
    return numbers > 0 && 2 * numbers >= count_filled(cells, 0);
}

static bool is_name(const char *cell) {
    return *cell && !rg_is_number(cell) && !rg_is_missing_number(cell);
}

// Whether the rows start with names. Names that are numbers can be recognised only from the header,
// whose corner pandas leaves empty and R leaves out.
static bool has_row_names(const parser *self, size_t width) {
    const rg_cells *last = &self->lines[self->count - 1].cells;
    if (last->count > 1 && is_name(last->of[0]))
        return true;
    double name = 0;
    if (width < 2 || self->count < width || last->count == 0)
        return false;
    // A number that could be a correlation is a name only where it counts the rows.
    rg_cell_number(last->of[0], &name);
    if (fabs(name) <= 1 && name != (double)width - 2 && name != (double)width - 1)
        return false;
    const rg_cells *header = &self->lines[self->count - width].cells;
    if (header->count == width)
        return !*header->of[0] || (is_name(header->of[0]) && rg_is_number(header->of[1]));
    return header->count == width - 1 && header->starts_quoted && !is_mostly_numbers(header);
}

// Goes up from the last line, since the rows of an upper triangle get wider towards the top.
static randgrid_status find_size(parser *self) {
    size_t width = 0;
    size_t rows = 0;
    for (; rows < self->count; rows++) {
        const rg_cells *cells = &self->lines[self->count - 1 - rows].cells;
        if (rows > width || rg_count_numbers_in(cells, 0) == 0)
            break;
        width = is_mostly_numbers(cells) ? rg_max_u64(width, cells->count) : width;
    }
    const line *last = &self->lines[self->count - 1];
    self->names = width > 0 && has_row_names(self, width);
    self->size = width - self->names;
    if (self->size == 0)
        return RG_REFUSAL("line %zu, '%.60s', is not a row of numbers", last->number, last->text);
    if (self->size > self->form->max_rows)
        return refuse_size(self);
    if (rows < self->size)
        return RG_REFUSAL("it is not square: it has %zu row%s of %zu numbers", rows,
                          rows == 1 ? "" : "s", self->size);
    return RANDGRID_OK;
}

// A header may be numbers too, such as maturities or pandas' 0, 1, 2. It differs from a first row,
// which starts with 1 and has no number beyond 1.
static bool could_be_first_row(const parser *self, const rg_cells *cells) {
    if (cells->count <= self->names ||
        rg_count_numbers_in(cells, self->names) < rg_kept_cells(cells) - self->names)
        return false;
    for (size_t k = self->names; k < rg_kept_cells(cells); k++) {
        double number;
        rg_cell_number(cells->of[k], &number);
        if (fabs(number) > 1.5 || (k == self->names && number < 0.5))
            return false;
    }
    return true;
}

static randgrid_status take_header(const parser *self, rg_read_table *table) {
    for (const line *each = self->lines; each < self->lines + self->count - self->size; each++) {
        if (could_be_first_row(self, &each->cells))
            return RG_REFUSAL("it is not square: from line %zu on it has %zu rows of %zu numbers",
                              each->number, (size_t)(self->lines + self->count - each), self->size);
        rg_note_header_line(table, each->number, each->text);
    }
    return RANDGRID_OK;
}

// Whether name `k` is what pandas or R calls row or column k when it has no name: k, k + 1 or V(k +
// 1).
static bool is_default_name(const char *name, size_t k) {
    double number;
    return rg_cell_number(name + (*name == 'V'), &number) == RG_NO_MARK &&
           (number == (double)k || number == (double)k + 1);
}

// Rows in another order than the columns would give each factor another's correlations.
static randgrid_status check_names(const parser *self, const line *rows) {
    const rg_cells *header = rows > self->lines ? &rows[-1].cells : NULL;
    if (!self->names || !header || header->count < self->size || header->count > self->size + 1)
        return RANDGRID_OK;
    char *const *columns = header->of + (header->count - self->size);
    for (size_t k = 0; k < self->size; k++) {
        const char *name = rows[k].cells.count ? rows[k].cells.of[0] : "";
        if (strcmp(name, columns[k]) != 0 && !is_default_name(name, k) &&
            !is_default_name(columns[k], k))
            return RG_REFUSAL(
                "line %zu: row %zu is named '%.60s', but column %zu is named '%.60s'. "
                "Put the rows and the columns in the same order",
                rows[k].number, k + 1, name, k + 1, columns[k]);
    }
    return RANDGRID_OK;
}

// A row of an upper triangle may keep its empty cells or, between spaces, lack them.
static randgrid_status take_row(parser *self, const line *given, size_t row, double *matrix) {
    const size_t size = self->size;
    const size_t first = self->part == UPPER_TRIANGLE ? row : 0;
    const size_t end = self->part == LOWER_TRIANGLE ? row + 1 : size;
    const rg_cells *cells = &given->cells;
    const bool has_empty_cells =
        cells->count == self->names + end && count_filled(cells, self->names) <= end - first;
    if (cells->count != self->names + end - first && !has_empty_cells)
        return RG_REFUSAL("it has %zu column%s, where %zu %s wanted", cells->count,
                          cells->count == 1 ? "" : "s", self->names + end - first,
                          self->names + end - first == 1 ? "is" : "are");
    for (size_t column = first; column < end; column++) {
        double *entry = &matrix[row * size + column];
        RG_TRY(rg_take_number(cells->of[cells->count - (end - column)], given->number, &self->marks,
                              entry));
        if (self->part != WHOLE)
            matrix[column * size + row] = *entry;
    }
    return RANDGRID_OK;
}

static randgrid_status parse(parser *self, rg_read_table *table) {
    split_at_best_separator(self);
    RG_TRY(find_size(self));
    const size_t size = self->size;
    const line *rows = self->lines + self->count - size;
    RG_TRY(take_header(self, table));
    RG_TRY(check_names(self, rows));
    if (count_filled(&rows[0].cells, self->names) == 1)
        self->part = LOWER_TRIANGLE;
    else if (count_filled(&rows[size - 1].cells, self->names) == 1)
        self->part = UPPER_TRIANGLE;
    table->values = malloc(size * size * sizeof *table->values);
    if (!table->values)
        return RG_NO_MEMORY();
    for (size_t row = 0; row < size; row++)
        RG_TRY(rg_at_line(take_row(self, &rows[row], row, table->values), rows[row].number));
    table->count = size * size;
    return rg_check_decimal_marks(&self->marks);
}

randgrid_status rg_read_matrix(FILE *file, const rg_numbers_form *form, rg_read_table *table) {
    parser self = {.form = form,
                   .lines = malloc((form->max_rows + MAX_HEADER_LINES) * sizeof(line))};
    char *text = malloc(RG_LONGEST_TEXT_LINE);
    randgrid_status status = self.lines && text ? read_lines(&self, file, text) : RG_NO_MEMORY();
    if (status == RANDGRID_OK)
        status = parse(&self, table);
    for (size_t k = 0; k < self.count; k++) {
        free(self.lines[k].text);
        free(self.lines[k].copy);
    }
    free(self.lines);
    free(text);
    return status;
}
