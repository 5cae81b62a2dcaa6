#include "recipe/advice.h"

#include <inttypes.h>

#include "recipe/overlap.h"

#define INSTEAD "An independent input takes %s, and a repetition --replicate K"

// Gives the number of paths that it keeps from `before`, if its --substream is another.
static uint64_t shifted_paths(const randgrid_recipe *recipe, const randgrid_recipe *before) {
    if (recipe->spacing != RANDGRID_SUBSTREAM || recipe->substream == before->substream ||
        rg_draws_in_common(recipe, before).draws == 0)
        return 0;
    const uint64_t first = rg_larger(recipe->substream, before->substream);
    const uint64_t paths = before->spacing == RANDGRID_SUBSTREAM ? before->nb * before->nt : 1;
    return rg_smaller(recipe->substream + recipe->nb * recipe->nt - first,
                      before->substream + paths - first);
}

void rg_advise(const rg_recipe_request *request, const rg_dataset *like, const rg_dataset *dataset,
               rg_take_advice *take, void *context) {
    const randgrid_recipe *recipe = &dataset->recipe;
    const char *another_input = rg_another_input(rg_generator_of(recipe));
    const uint64_t paths = recipe->nb * recipe->nt;
    char text[400];
    if (rg_generator_of(recipe)->is_quasi && (paths & (paths - 1)) != 0) {
        const int bits = 63 - __builtin_clzll(paths);
        snprintf(text, sizeof text,
                 "note: quasi-random points are most even in powers of two, so 2^%d or 2^%d "
                 "paths may well be more accurate than %" PRIu64,
                 bits, bits + 1, paths);
        take(context, text);
    }
    if (like && recipe->distribution != like->recipe.distribution &&
        rg_draws_in_common(recipe, &like->recipe).draws > 0) {
        snprintf(text, sizeof text,
                 "note: --like keeps the draws, so these %s values depend on the other's %s "
                 "ones. " INSTEAD,
                 rg_distribution_of(recipe)->name, rg_distribution_of(&like->recipe)->name,
                 another_input);
        take(context, text);
    }
    randgrid_recipe unshifted = *recipe;
    unshifted.substream = 0;
    const uint64_t kept = rg_is_given(request, "substream")
                              ? shifted_paths(recipe, like ? &like->recipe : &unshifted)
                              : 0;
    if (kept > 0) {
        snprintf(text, sizeof text,
                 "note: with substream spacing, --substream only shifts the paths: %" PRIu64
                 " of these %" PRIu64 " are also in the dataset with --substream %" PRIu64
                 ". " INSTEAD,
                 kept, paths, like ? like->recipe.substream : 0, another_input);
        take(context, text);
    }
}

const char *rg_like_warning(const rg_dataset *like, const rg_dataset *dataset) {
    const rg_generator *generator = rg_generator_of(&dataset->recipe);
    return generator->warning && generator == rg_generator_of(&like->recipe)
               ? generator->warning(&dataset->recipe, &like->recipe)
               : NULL;
}
