#include "text/command.h"

#include <string.h>

#include "recipe/encoding.h"
#include "recipe/shape.h"

static void put_shell_word(FILE *out, const char *start, const char *text) {
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
                                "0123456789_-+./:,@%=";
    // To zsh, a word that starts with = is the path of a command.
    const char *quote = text[strspn(text, plain)] || text[0] == '=' ? "'" : "";
    fprintf(out, "%s%s", quote, start);
    for (const char *letter = text; *letter; letter++)
        if (*letter == '\'')
            fputs("'\\''", out);
        else
            fputc(*letter, out);
    fputs(quote, out);
}

// A name that starts with a dash would be taken for an option.
static void put_path(FILE *out, const char *path) {
    put_shell_word(out, path[0] == '-' ? "./" : "", path);
}

// A command spells out the defaults too, so that it gives the same bits whatever they become. It
// leaves out only what cannot be typed for this recipe, such as an empty stream.
static bool is_spelled_out(const rg_field *field, const randgrid_recipe *recipe) {
    const void *value = rg_field_in(field, recipe);
    if (!rg_field_applies(field, recipe))
        return false;
    if (field->is_of_layout)
        return rg_is_sized_by_layout(recipe);
    if (value == &recipe->seed || value == &recipe->replicate)
        return recipe->scramble != RANDGRID_UNSCRAMBLED;
    if (value == &recipe->epoch)
        return rg_takes_stream(recipe);
    return value == &recipe->no_stream ? recipe->no_stream : rg_field_is_recorded(field, recipe);
}

bool rg_is_read_from_file(const rg_field *field, const randgrid_recipe *recipe, size_t max_typed) {
    if (field->kind != RG_FIELD_NUMBERS || rg_field_text_is_exact(field, recipe))
        return false;
    const randgrid_numbers *numbers = rg_field_in(field, recipe);
    return numbers->count > (field->form == &rg_times_form ? RG_TYPE_MANY_NUMBERS : max_typed);
}

static void put_option(FILE *out, const char *option, const char *text) {
    fprintf(out, " --%s%s", option, strncmp(text, "--", 2) == 0 ? "=" : " ");
    put_shell_word(out, "", text);
}

// Writes a list as 1,2,3, and rows as '[[1,2],[3,4]]'.
static void put_numbers(FILE *out, const rg_field *field, randgrid_numbers numbers) {
    const size_t columns = rg_columns_of(field->form, numbers);
    fprintf(out, " --%s %s", field->option, columns > 1 ? "'[[" : "");
    for (size_t k = 0; k < numbers.count; k++) {
        char text[RG_FIELD_TEXT_BYTES];
        rg_real_text(numbers.values[k], text);
        fprintf(out, "%s%s", k == 0 ? "" : columns > 1 && k % columns == 0 ? "],[" : ",", text);
    }
    fputs(columns > 1 ? "]]'" : "", out);
}

static void put_field(FILE *out, const rg_field *field, const randgrid_recipe *recipe) {
    char text[RG_FIELD_TEXT_BYTES];
    rg_field_text(field, recipe, text);
    if (field->kind == RG_FIELD_NUMBERS)
        put_numbers(out, field, *(const randgrid_numbers *)rg_field_in(field, recipe));
    else if (field->kind == RG_FIELD_FLAG)
        fprintf(out, " --%s", field->option);
    else
        put_option(out, field->option, text);
}

// Whether a study's command gives the field once, before its variables. A stream stays with its
// variable, since only that lets two variables share draws.
static bool is_common(const rg_field *field, const randgrid_variable *variables, size_t count) {
    const randgrid_recipe *first = variables->recipe;
    const void *value = rg_field_in(field, first);
    bool is_same = variables->name && field->owner != RG_OF_DISTRIBUTIONS &&
                   value != &first->distribution && value != first->stream &&
                   value != &first->no_stream;
    for (size_t k = 0; is_same && k < count; k++)
        is_same = is_spelled_out(field, variables[k].recipe) &&
                  rg_field_equal(field, variables[k].recipe, first);
    return is_same;
}

static void put_variable(FILE *out, const randgrid_variable *variable,
                         const bool common[RG_FIELD_COUNT], size_t max_typed) {
    bool reads_file = false;
    if (variable->name)
        put_option(out, "variable", variable->name);
    RG_EACH_FIELD (field) {
        if (common[field - rg_fields] || !is_spelled_out(field, variable->recipe))
            continue;
        if (!rg_is_read_from_file(field, variable->recipe, max_typed)) {
            put_field(out, field, variable->recipe);
            continue;
        }
        fprintf(out, " --%s ", field->form == &rg_weights_form ? "table" : field->option);
        put_path(out, variable->table_path);
        reads_file = true;
    }
    if (reads_file && variable->table_dataset)
        put_option(out, "dataset", variable->table_dataset);
}

// Returns a stream that holds "randgrid generate FILE". Closing it completes `command`.
static FILE *begin_command(const char *path, char **command, size_t *length) {
    FILE *out = open_memstream(command, length);
    if (out) {
        fputs("randgrid generate ", out);
        put_path(out, path);
    }
    return out;
}

char *rg_generate_command(const char *path, const randgrid_variable *variables, size_t count,
                          size_t max_typed) {
    char *command = NULL;
    size_t length;
    FILE *out = begin_command(path, &command, &length);
    if (!out)
        return NULL;
    bool common[RG_FIELD_COUNT];
    RG_EACH_FIELD (field) {
        common[field - rg_fields] = is_common(field, variables, count);
        if (common[field - rg_fields])
            put_field(out, field, variables->recipe);
    }
    for (size_t k = 0; k < count; k++)
        put_variable(out, &variables[k], common, max_typed);
    fclose(out);
    return command;
}

char *rg_resume_command(const char *path, const char *partial) {
    char *command = NULL;
    size_t length;
    FILE *out = begin_command(path, &command, &length);
    if (!out)
        return NULL;
    fputs(" --like ", out);
    put_path(out, partial);
    fclose(out);
    return command;
}
