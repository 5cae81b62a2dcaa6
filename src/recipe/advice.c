#include "recipe/advice.h"

#include <inttypes.h>

#include "recipe/overlap.h"

#define INSTEAD "An independent input takes %s, and a repetition --replicate K"

// Returns how many paths the two recipes share because their substream ranges overlap.
static uint64_t shifted_paths(const randgrid_recipe *recipe, const randgrid_recipe *before) {
    if (recipe->spacing != RANDGRID_SUBSTREAM ||
        recipe->first_substream == before->first_substream ||
        rg_draws_in_common(recipe, before).draws == 0)
        return 0;
    const uint64_t first = rg_max_u64(recipe->first_substream, before->first_substream);
    const uint64_t paths = before->spacing == RANDGRID_SUBSTREAM ? before->nb * before->nt : 1;
    return rg_min_u64(recipe->first_substream + recipe->nb * recipe->nt - first,
                      before->first_substream + paths - first);
}

static void advise_on_balance(const randgrid_recipe *recipe, rg_take_advice *take, void *context) {
    const uint64_t paths = recipe->nb * recipe->nt;
    const int bits = 63 - __builtin_clzll(paths);
    const bool is_off_start = recipe->scramble != RANDGRID_UNSCRAMBLED && recipe->offset % paths;
    char text[400] = "note: quasi-random points are most even in powers of two";
    if (paths != UINT64_C(1) << bits)
        sprintf(strchr(text, '\0'),
                ", so 2^%d or 2^%d paths may well be more accurate than %" PRIu64, bits, bits + 1,
                paths);
    if (is_off_start)
        sprintf(strchr(text, '\0'),
                ". Scrambled points lose their balance, and the error can be many times larger, "
                "because --offset %" PRIu64 " is not a multiple of the %" PRIu64 " paths",
                recipe->offset, paths);
    if (paths != UINT64_C(1) << bits || is_off_start)
        take(context, text);
}

void rg_advise(const rg_recipe_request *request, const randgrid_recipe *like,
               const randgrid_recipe *recipe, rg_take_advice *take, void *context) {
    const char *another_input = rg_another_input(recipe);
    const uint64_t paths = recipe->nb * recipe->nt;
    char text[400];
    if (rg_generator_of(recipe)->is_quasi)
        advise_on_balance(recipe, take, context);
    if (like && like->epoch && !recipe->epoch && !rg_is_given(request, "epoch"))
        take(context, "note: the other dataset's --epoch does not apply to this generator or "
                      "scramble, and is left out. Number these datasets with --replicate K");
    if (like && recipe->distribution != like->distribution &&
        rg_draws_in_common(recipe, like).draws > 0) {
        snprintf(text, sizeof text,
                 "note: --like keeps the draws, so these %s values depend on the other's %s "
                 "ones. " INSTEAD,
                 rg_distribution_of(recipe)->name, rg_distribution_of(like)->name, another_input);
        take(context, text);
    }
    randgrid_recipe unshifted = *recipe;
    unshifted.first_substream = 0;
    const uint64_t kept = rg_is_given(request, "first_substream")
                              ? shifted_paths(recipe, like ? like : &unshifted)
                              : 0;
    if (kept > 0) {
        snprintf(text, sizeof text,
                 "note: with substream spacing, --first-substream only shifts the paths: %" PRIu64
                 " of these %" PRIu64 " are also in the dataset with --first-substream %" PRIu64
                 ". " INSTEAD ". Fresh draws for each time step take --epoch E",
                 kept, paths, like ? like->first_substream : 0, another_input);
        take(context, text);
    }
}

const char *rg_like_warning(const randgrid_recipe *like, const randgrid_recipe *recipe) {
    const rg_generator *generator = rg_generator_of(recipe);
    return generator->warning && generator == rg_generator_of(like)
               ? generator->warning(recipe, like)
               : NULL;
}
