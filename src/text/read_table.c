#include "text/read_table.h"

#include <stdlib.h>
#include <string.h>

#include "base/strings.h"
#include "text/parse.h"

randgrid_status rg_table_read(FILE *file, const rg_numbers_form *form, rg_read_table *table) {
    RG_IN_C_LOCALE;
    *table = (rg_read_table){0};
    return form->columns ? rg_read_columns(file, form, table) : rg_read_matrix(file, form, table);
}

void rg_note_skipped_lines(const char *path, const rg_numbers_form *form,
                           const rg_read_table *table,
                           void (*note)(void *context, const char *text), void *context) {
    const size_t rows = table->count / rg_columns_of(form, (randgrid_numbers){NULL, table->count});
    char text[RG_ERROR_BYTES];
    if (table->header_lines > 0) {
        snprintf(text, sizeof text,
                 "'%s' has %zu rows, after %zu line%s of title or header (line %zu: %s)", path,
                 rows, table->header_lines, rg_plural(table->header_lines), table->last_header_line,
                 table->last_header);
        note(context, text);
    }
    if (table->gap_line > 0) {
        snprintf(text, sizeof text,
                 "'%s' has %zu rows: empty lines and comments, such as line %zu, are not counted",
                 path, rows, table->gap_line);
        note(context, text);
    }
}

static randgrid_status parse_list(const char *option, char *text, rg_read_table *table) {
    char *rest = rg_unwrap(text);
    const char *separators = strchr(rest, ',') ? "," : " \t\n;";
    while (rest && *rest) {
        const char *cell = rg_trim(strsep(&rest, separators));
        if (*cell || *separators == ',')
            RG_TRY(rg_parse_real(option, cell, &table->values[table->count++]));
    }
    return RANDGRID_OK;
}

static bool starts_rows(const char *text) {
    text += strspn(text, " \t");
    return text[0] == '[' && text[1 + strspn(text + 1, " \t\n")] == '[';
}

// Parses [[1, 2], [3, 4]].
static randgrid_status parse_rows(const char *option, char *text, const rg_numbers_form *form,
                                  rg_read_table *table) {
    char *rest = strchr(text, '[') + 1;
    size_t rows = 0;
    size_t columns = form->columns;
    while (*(rest += strspn(rest, ", \t\n")) == '[' && strchr(rest, ']')) {
        const size_t before = table->count;
        RG_TRY(parse_list(option, strsep(&rest, "]") + 1, table));
        columns = columns ? columns : table->count;
        if (++rows * columns != table->count)
            return RG_REFUSAL("--%s: row %zu has %zu number%s, and not %zu", option, rows,
                              table->count - before, rg_plural(table->count - before), columns);
    }
    if (strcmp(rg_trim(rest), "]") != 0)
        return RG_REFUSAL("--%s is not rows in brackets, such as [[1, 0.5], [0.5, 1]]", option);
    if (!form->columns && rows != columns)
        return RG_REFUSAL("--%s is not square: it has %zu row%s of %zu numbers", option, rows,
                          rg_plural(rows), columns);
    return RANDGRID_OK;
}

randgrid_status rg_read_typed(const char *text, const char *option, const rg_numbers_form *form,
                              rg_read_table *table) {
    char *copy = strdup(text);
    table->values = calloc(strlen(text) + 1, sizeof *table->values);
    const randgrid_status status = !copy || !table->values ? RG_NO_MEMORY()
                                   : starts_rows(copy)     ? parse_rows(option, copy, form, table)
                                                           : parse_list(option, copy, table);
    free(copy);
    RG_TRY(status);
    return table->count ? RANDGRID_OK : RG_REFUSAL("--%s is empty", option);
}

randgrid_status rg_parse_numbers(const char *option, const char *text, const rg_numbers_form *form,
                                 randgrid_numbers *numbers) {
    rg_read_table table = {0};
    const randgrid_status status = rg_read_typed(text, option, form, &table);
    if (status == RANDGRID_OK)
        return rg_keep_numbers(table.values, table.count, numbers);
    free(table.values);
    return status;
}

bool rg_is_typed_numbers(const char *text, const rg_numbers_form *form) {
    if (form == &rg_weights_form || starts_rows(text))
        return true;
    if (form == &rg_times_form)
        return !text[strspn(text, "0123456789.eE+-,; \t\r\n[]()")];
    char *end;
    (void)strtod(text, &end);
    return form == &rg_matrix_form && end > text && !end[strspn(end, " \t\r\n")];
}
