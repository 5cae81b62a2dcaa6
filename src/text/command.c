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

static void put_field(FILE *out, const rg_field *field, const randgrid_recipe *recipe,
                      const char *source, const char *within) {
    if (!rg_field_can_be_typed(field, recipe)) {
        fprintf(out, " --%s ", field->form->columns ? "table" : field->option);
        put_path(out, source);
        if (within) {
            fputs(" --dataset ", out);
            put_shell_word(out, "", within);
        }
        return;
    }
    if (field->kind == RG_FIELD_FLAG) {
        fprintf(out, " --%s", field->option);
        return;
    }
    char text[RG_FIELD_TEXT_BYTES];
    rg_field_text(field, recipe, text);
    fprintf(out, " --%s%s", field->option, strncmp(text, "--", 2) == 0 ? "=" : " ");
    put_shell_word(out, "", text);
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

char *rg_generate_command(const char *path, const char *source, const char *within,
                          const randgrid_recipe *recipe) {
    char *command = NULL;
    size_t length;
    FILE *out = begin_command(path, &command, &length);
    if (!out)
        return NULL;
    RG_EACH_FIELD (field)
        if (is_spelled_out(field, recipe))
            put_field(out, field, recipe, source, within);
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
