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
