#include "cli/citation.h"

#include <stdlib.h>

#include "text/command.h"

#define BRIDGE_REFERENCE                                                                           \
    "B. Moskowitz and R. E. Caflisch (1996). Smoothness and dimension reduction in quasi-Monte "   \
    "Carlo methods. Mathematical and Computer Modelling 23, 37-54.\n"

static void put_subject(FILE *out, const randgrid_variable *variables, size_t count) {
    const char *kind = rg_generator_of(variables->recipe)->is_quasi ? "quasi-" : "pseudo-";
    for (size_t k = 1; k < count; k++)
        if (rg_generator_of(variables[k].recipe)->is_quasi !=
            rg_generator_of(variables->recipe)->is_quasi)
            kind = "";
    fprintf(out, "The %srandom values (", kind);
    for (size_t k = 0; k < count; k++) {
        const randgrid_recipe *recipe = variables[k].recipe;
        if (variables[k].name)
            fprintf(out, "%s%s: ", k ? "; " : "", variables[k].name);
        fprintf(out, "%s, from %s, in sequence version %u", rg_distribution_of(recipe)->name,
                rg_generator_of(recipe)->name, recipe->sequence_version);
    }
    fputc(')', out);
}

static void put_missing_arrays(FILE *out, const randgrid_variable *variable) {
    RG_EACH_FIELD (field)
        if (rg_is_read_from_file(field, variable->recipe, RG_TYPE_MANY_NUMBERS))
            fprintf(
                out,
                " The numbers of the %s%s%s are too many to spell out, so the command reads "
                "them from %s. They must be published too: \"randgrid info --json\" lists them.",
                field->name, variable->name ? " of " : "", variable->name ? variable->name : "",
                variable->table_path);
}

// Writes each of the lines that is not in `*text` yet, which is what `out` has written.
static void put_new_lines(FILE *out, char *const *text, const char *lines) {
    for (const char *end; (end = strchr(lines, '\n')) != NULL; lines = end + 1) {
        const size_t length = (size_t)(end + 1 - lines);
        if (fflush(out) == 0 && !memmem(*text, strlen(*text), lines, length))
            fwrite(lines, 1, length, out);
    }
}

char *rg_citation(const char *target, const randgrid_variable *variables, size_t count,
                  const rg_digest *digest) {
    char *command = rg_generate_command(target, variables, count, RG_TYPE_MANY_NUMBERS);
    char *text = NULL;
    size_t length;
    FILE *out = command ? open_memstream(&text, &length) : NULL;
    if (out) {
        put_subject(out, variables, count);
        // A file does not say which release wrote it, since every release gives the same bits.
        fprintf(out,
                " are those that randgrid %s gives for the command \"%s\", and have the digest %s.",
                randgrid_version(), command, digest->hex);
        for (size_t k = 0; k < count; k++)
            put_missing_arrays(out, &variables[k]);
        fputs("\n\n", out);
        for (const randgrid_variable *each = variables; each < variables + count; each++) {
            put_new_lines(out, &text, rg_generator_of(each->recipe)->references(each->recipe));
            put_new_lines(out, &text, each->recipe->bridge ? BRIDGE_REFERENCE : "");
        }
        fclose(out);
    }
    free(command);
    return text;
}
