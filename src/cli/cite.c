#include "cli/cite.h"

#include <stdio.h>

char *rg_citation(const rg_description *about, const char *command) {
    const randgrid_recipe *recipe = &about->recipe;
    const rg_generator *generator = rg_generator_of(recipe);
    char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return NULL;
    // A file does not say which release wrote it, since every release gives the same bits.
    fprintf(out,
            "The %s-random values (%s, from %s, in sequence version %u) are those that randgrid %s "
            "gives for the command \"%s\", and have the digest %s.\n\n%s",
            generator->is_quasi ? "quasi" : "pseudo", rg_distribution_of(recipe)->name,
            generator->name, recipe->sequence_version, randgrid_version(), command,
            about->digest.hex, generator->references(recipe));
    if (recipe->bridge)
        fputs("B. Moskowitz and R. E. Caflisch (1996). Smoothness and dimension reduction in "
              "quasi-Monte Carlo methods. Mathematical and Computer Modelling 23, 37-54.\n",
              out);
    fclose(out);
    return text;
}
