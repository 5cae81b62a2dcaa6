#include "text/command.h"

#include <inttypes.h>
#include <string.h>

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

static bool is_named(const rg_field *field, const char *names) {
    char padded[32];
    snprintf(padded, sizeof padded, " %s ", field->name);
    return strstr(names, padded) != NULL;
}

static void put_field(FILE *out, const rg_field *field, const randgrid_recipe *recipe,
                      const char *source, const char *within) {
    if (!rg_field_can_be_typed(field, recipe)) {
        fprintf(out, " --%s ", field->form->columns ? "table" : field->option);
        put_shell_word(out, source[0] == '-' ? "./" : "", source);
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

char *rg_generate_command(const char *path, const char *source, const char *within,
                          const rg_dataset *dataset) {
    const randgrid_recipe *recipe = &dataset->recipe;
    randgrid_recipe defaults = rg_recipe_default(recipe->generator, recipe->distribution);
    memcpy(defaults.shape, recipe->shape, sizeof defaults.shape);
    rg_shape_choose_spacing(&defaults);
    const bool has_shape = rg_shape_axes(recipe) > 0;
    char *command = NULL;
    size_t length;
    FILE *out = open_memstream(&command, &length);
    if (!out)
        return NULL;
    fputs("randgrid generate ", out);
    put_shell_word(out, path[0] == '-' ? "./" : "", path);
    RG_EACH_FIELD (field) {
        const bool matters =
            is_named(field, " generator distribution ") ||
            (is_named(field, " seed ") && recipe->scramble != RANDGRID_UNSCRAMBLED) ||
            (field->kind == RG_FIELD_SHAPE && has_shape) ||
            !rg_field_equal(field, recipe, &defaults);
        if (field->is_of_layout ? !dataset->flat && !has_shape : matters)
            put_field(out, field, recipe, source, within);
    }
    if (dataset->flat)
        fprintf(out, " --count %" PRIu64, recipe->np);
    fclose(out);
    return command;
}
