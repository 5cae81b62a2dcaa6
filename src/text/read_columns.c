// The first lines are held back until the table's layout is known. The layout is the separator, and
// whether each row starts with a name. It is taken from the last of the held lines that makes sense
// as a row. Lines before the first row count as a title or a header only if they could not be a row
// with a mistake in it. After that every line must be a row.
//
// A histogram has two forms, which the layout tells apart. In the form with two columns, the last
// row may lack its count.
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/integers.h"
#include "text/lines.h"
#include "text/read_table.h"

enum { HELD_LINES = 48 };

typedef struct {
    size_t number;
    char text[RG_LONGEST_TEXT_LINE];
} line;

typedef struct {
    const rg_numbers_form *form;
    rg_read_table *table;
    size_t capacity, last_row_line;
    char separator;
    size_t names;          // 1 if the rows start with names, and otherwise 0
    bool has_named_header; // The header above named rows has been passed.
    bool has_last_edge;    // A histogram's row without a count has been read.
    double row_number;     // the latest row's name if that is a number, and otherwise NAN

    rg_decimal_marks marks;
    bool has_comma_in_every_row;

    rg_line_reader reader;
    size_t held_count;
    line held[HELD_LINES];
    char scratch[RG_LONGEST_TEXT_LINE];
} parser;

static void split(parser *self, const line *given, char separator, rg_cells *cells) {
    memcpy(self->scratch, given->text, strlen(given->text) + 1);
    rg_split(self->scratch, separator, cells);
}

// Whether some line is a header above rows that start with names. pandas and R leave the corner
// above the names empty, or leave it out. A corner that has a name of its own counts only above
// names that are text, since numbers there would be a column of data.
static bool has_corner(parser *self, char separator, size_t cells_in_row, bool are_names_text) {
    for (const line *each = self->held; each < self->held + self->held_count; each++) {
        rg_cells cells;
        split(self, each, separator, &cells);
        const bool is_text = rg_count_numbers_in(&cells, 0) == 0;
        if (cells.count == cells_in_row && (!*cells.of[0] || (is_text && are_names_text)))
            return true;
        if (cells.count + 1 == cells_in_row && cells.starts_quoted && is_text)
            return true;
    }
    return false;
}

// With `must_fit`, only a layout with the columns that the form wants is taken.
static bool take_layout(parser *self, const rg_numbers_form *form, const line *row, char separator,
                        bool must_fit) {
    const size_t wanted = form->columns;
    rg_cells cells;
    split(self, row, separator, &cells);
    if (cells.count == 0 || (separator != ' ' && !strchr(row->text, separator)) ||
        rg_count_numbers_in(&cells, 1) < rg_kept_cells(&cells) - 1)
        return false;
    const bool starts_with_text = !rg_is_number(cells.of[0]);
    const size_t count = cells.count;
    const bool has_names =
        count == wanted + 1 && has_corner(self, separator, count, starts_with_text);
    if ((starts_with_text && !has_names) || (must_fit && count - has_names != wanted))
        return false;
    self->form = form;
    self->separator = separator;
    self->names = has_names;
    return true;
}

static bool take_layout_of_line(parser *self, const line *row, bool must_fit) {
    const bool is_histogram = self->form == &rg_histogram_form;
    for (const char *separator = ";\t, "; *separator; separator++)
        if (take_layout(self, self->form, row, *separator, must_fit) ||
            (is_histogram && take_layout(self, &rg_bins_form, row, *separator, true)))
            return true;
    return false;
}

// A histogram's last line may be short, so it is tried after all the others.
static randgrid_status find_layout(parser *self) {
    const size_t count = self->held_count;
    const size_t postponed = self->form == &rg_histogram_form;
    for (int must_fit = 1; must_fit >= 0; must_fit--)
        for (size_t k = count; k-- > 0;)
            if (take_layout_of_line(self, &self->held[(k + count - postponed) % count], must_fit))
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

// A name may start with a digit, as 2theta does, if it has a letter too.
static bool has_only_names(const rg_cells *cells) {
    for (size_t k = 0; k < rg_kept_cells(cells); k++) {
        const char *letter = cells->of[k];
        while (*letter && !isalpha((unsigned char)*letter))
            letter++;
        if (!*letter || rg_is_number(cells->of[k]) || rg_is_missing_number(cells->of[k]))
            return false;
    }
    return true;
}

static bool is_header(parser *self, const line *given) {
    const size_t row_cells = self->names + self->form->columns;
    rg_cells cells;
    split(self, given, self->separator, &cells);
    if (cells.count == 0)
        return true;
    if (self->has_named_header || (cells.count == 1 && !*cells.of[0]))
        return false;
    size_t meant = 0;
    for (size_t k = 0; k < rg_kept_cells(&cells); k++)
        meant += rg_is_meant_as_number(cells.of[k]);
    if (cells.count != row_cells)
        return !rg_is_meant_as_number(cells.of[0]);
    const bool is_names = meant == 0 || (row_cells > 1 && has_only_names(&cells));
    self->has_named_header = self->names && (is_names || !*cells.of[0]);
    return is_names || self->has_named_header;
}

// pandas writes the header 0, or 0,1 and so on, above columns that have no names.
static randgrid_status check_is_no_default_header(parser *self, const line *given) {
    rg_cells cells;
    split(self, given, self->separator, &cells);
    if (given->number > 1 || cells.count != self->form->columns ||
        (cells.count > 1 && self->separator == ' '))
        return RANDGRID_OK;
    for (size_t k = 0; k < cells.count; k++)
        if (cells.of[k][0] != (char)('0' + k) || cells.of[k][1])
            return RANDGRID_OK;
    return RG_REFUSAL(
        "'%.60s' could be a row, or the header that pandas gives columns with no names. "
        "If it is that header, delete it. If it is a row, put a header above it",
        given->text);
}

// A category is numbered by its row. So names that are numbers must count the rows, and the last
// row must not be a sum of the others.
static randgrid_status check_name_of_weight(parser *self, const char *name) {
    const double before = self->row_number;
    if (strcasecmp(name, "total") == 0 || strcasecmp(name, "sum") == 0)
        return RG_REFUSAL("'%s' would be one more category: delete that row, or rename it", name);
    if (rg_cell_number(name, &self->row_number) == RG_NO_NUMBER) {
        self->row_number = NAN;
        return RANDGRID_OK;
    }
    const double number = self->row_number;
    if (self->table->count == 0 ? number == 0 || number == 1
                                : isnan(before) || number == before + 1)
        return RANDGRID_OK;
    return RG_REFUSAL("this row is named %.60s, but it would be category %zu, since categories are "
                      "numbered by their rows. Sort the rows and give every number a row, or leave "
                      "the names out",
                      name, self->table->count);
}

static randgrid_status make_room(parser *self) {
    rg_read_table *table = self->table;
    const size_t columns = self->form->columns;
    if (table->count / columns == self->form->max_rows)
        return RG_REFUSAL("there are more than %zu rows", self->form->max_rows);
    if (table->count + columns <= self->capacity)
        return RANDGRID_OK;
    self->capacity = 2 * self->capacity + 2 * columns;
    double *grown = realloc(table->values, self->capacity * sizeof *grown);
    if (!grown)
        return RG_NO_MEMORY();
    table->values = grown;
    return RANDGRID_OK;
}

// Whether a row has an x but no second number, as the last edge of a histogram does.
static bool is_edge_alone(const parser *self, const rg_cells *cells) {
    const size_t second = self->names + 1;
    return self->form->columns == 2 &&
           (cells->count == second ||
            (cells->count == second + 1 && rg_is_missing_number(cells->of[second])));
}

// Checks that a row has all its cells. The last row of a histogram is given its count of 0.
static randgrid_status check_cells(parser *self, rg_cells *cells) {
    static char zero[] = "0";
    const size_t wanted = self->names + self->form->columns;
    if (self->has_last_edge)
        return RG_REFUSAL("the row before has no count, which only the last row may lack");
    if (self->form == &rg_histogram_form && is_edge_alone(self, cells)) {
        self->has_last_edge = true;
        cells->count = wanted;
        cells->of[wanted - 1] = zero;
    }
    const bool suggests_bins =
        self->form == &rg_table_form && (is_edge_alone(self, cells) || cells->count == wanted + 1);
    const char *advice = suggests_bins ? ". " RG_HISTOGRAM_ADVICE : "";
    if (cells->count != wanted)
        return RG_REFUSAL("it has %zu column%s, where %zu %s wanted: %s%s%s", cells->count,
                          cells->count == 1 ? "" : "s", wanted, wanted == 1 ? "is" : "are",
                          self->names ? "a name, and " : "", self->form->row_words, advice);
    return suggests_bins
               ? RG_REFUSAL("'%.60s' is not a finite number%s", cells->of[wanted - 1], advice)
               : RANDGRID_OK;
}

static randgrid_status take_row(parser *self, line *given) {
    rg_read_table *table = self->table;
    const size_t columns = self->form->columns;
    rg_cells cells;
    if (table->count == 0)
        RG_TRY(check_is_no_default_header(self, given));
    rg_split(given->text, self->separator, &cells);
    RG_TRY(make_room(self));
    RG_TRY(check_cells(self, &cells));
    if (self->names && self->form == &rg_weights_form)
        RG_TRY(check_name_of_weight(self, cells.of[0]));
    double *row = table->values + table->count;
    for (size_t k = 0; k < columns; k++)
        RG_TRY(rg_take_number(cells.of[self->names + k], given->number, &self->marks, &row[k]));
    self->has_comma_in_every_row &= self->marks.latest >= RG_COMMA;
    const char *fault = self->form->fault(row, table->count ? row - columns : NULL);
    table->count += columns;
    return fault ? RG_REFUSAL("%s", fault) : RANDGRID_OK;
}

// In a table of one column, a spoilt first row looks like a header, and a missing number looks like
// an empty line. Either would shift all the later categories. So the first is refused, and the
// second is noted.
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
    if (self->table->count == 0 && is_header(self, given)) {
        rg_note_header_line(self->table, given->number, given->text);
        return RANDGRID_OK;
    }
    if (self->names + self->form->columns == 1)
        RG_TRY(watch_one_column(self, given));
    return rg_at_line(take_row(self, given), given->number);
}

static randgrid_status next_line(parser *self, line *next, bool *found) {
    RG_TRY(rg_read_filled_line(&self->reader, next->text, found));
    next->number = self->reader.number;
    return RANDGRID_OK;
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static randgrid_status has_repeated_whole_part(const rg_read_table *table, bool *is_repeated) {
    double *parts = malloc(table->count * sizeof *parts);
    if (!parts)
        return RG_NO_MEMORY();
    for (size_t k = 0; k < table->count; k++)
        parts[k] = floor(table->values[k]);
    qsort(parts, table->count, sizeof *parts, by_value);
    for (size_t k = 1; k < table->count; k++)
        *is_repeated |= parts[k] == parts[k - 1];
    free(parts);
    return RANDGRID_OK;
}

// Rows such as 1,50 are one column with decimal commas, or else categories and their counts. They
// can only be the former if a category would occur twice, and the header has no comma either.
static randgrid_status check_is_one_column(const parser *self) {
    const rg_read_table *table = self->table;
    bool is_one_column = false;
    if (self->names + self->form->columns > 1 || self->separator != ' ' ||
        !self->has_comma_in_every_row)
        return RANDGRID_OK;
    if (!strchr(table->last_header, ','))
        RG_TRY(has_repeated_whole_part(table, &is_one_column));
    if (is_one_column)
        return RANDGRID_OK;
    if (self->form != &rg_weights_form)
        return RG_REFUSAL("each row could have a decimal comma, or two columns: give one column, "
                          "with decimal points");
    return RG_REFUSAL(
        "each row could have a decimal comma, or two columns. If the rows are weights "
        "such as %.6g, write them with decimal points. If they are categories and their "
        "counts, give only the counts, in the order of the categories",
        table->values[0]);
}

// Times are often saved in a single row. Their number must be that of the steps, so a decimal comma
// that is taken for a separator cannot go unnoticed.
static bool is_one_row_of_times(parser *self) {
    return self->form == &rg_times_form && self->held_count == 1;
}

static randgrid_status convert_bins(rg_read_table *table) {
    double *bins = table->values;
    const randgrid_status status =
        rg_histogram_of_bins((randgrid_numbers){bins, table->count}, &table->values, &table->count);
    free(bins);
    return status;
}

static randgrid_status read_all(parser *self) {
    bool found = true;
    while (found && self->held_count < HELD_LINES) {
        RG_TRY(next_line(self, &self->held[self->held_count], &found));
        self->held_count += found;
    }
    if (is_one_row_of_times(self)) {
        const rg_read_table *table = self->table;
        RG_TRY(rg_read_typed(self->held->text, "times", self->form, self->table));
        return rg_check_numbers(self->form, "times",
                                (randgrid_numbers){table->values, table->count});
    }
    RG_TRY(find_layout(self));
    for (size_t k = 0; k < self->held_count; k++)
        RG_TRY(take_line(self, &self->held[k]));
    while (found) {
        RG_TRY(next_line(self, self->held, &found));
        RG_TRY(found ? take_line(self, self->held) : RANDGRID_OK);
    }
    if (self->table->count == 0)
        return RG_REFUSAL("it has no rows");
    RG_TRY(check_is_one_column(self));
    RG_TRY(rg_check_decimal_marks(&self->marks));
    return self->form == &rg_bins_form ? convert_bins(self->table) : RANDGRID_OK;
}

randgrid_status rg_read_columns(FILE *file, const rg_numbers_form *form, rg_read_table *table) {
    parser *self = malloc(sizeof *self);
    if (!self)
        return RG_NO_MEMORY();
    memset(self, 0, offsetof(parser, held));
    self->form = form;
    self->table = table;
    self->has_comma_in_every_row = true;
    self->reader.file = file;
    const randgrid_status status = read_all(self);
    free(self);
    return status;
}
