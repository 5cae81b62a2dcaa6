#include "cli/recipe_options.h"

#include <inttypes.h>

#include "recipe/recipe.h"

static bool is_given(const rg_options *options, const char *field) {
    return options->given[rg_field_named(field) - rg_fields];
}

static void inherit(randgrid_recipe *recipe, const randgrid_recipe *like) {
    const randgrid_recipe fresh = *recipe;
    for (const rg_field *field = rg_fields; field < rg_fields + RG_FIELD_COUNT; field++)
        if (rg_field_applies(field, &fresh) && rg_field_applies(field, like))
            rg_field_copy(field, recipe, like);
    recipe->generator = fresh.generator;
    recipe->distribution = fresh.distribution;
    // An exponential's mean is a scale and a normal's is a shift, so neither serves the other.
    if (fresh.distribution != like->distribution)
        recipe->mean = fresh.mean;
    if (fresh.distribution == RANDGRID_BITS || like->distribution == RANDGRID_BITS)
        recipe->type = fresh.type;
}

static randgrid_status take_shape(const rg_options *options, const rg_dataset *like,
                                  rg_dataset *dataset) {
    randgrid_recipe *recipe = &dataset->recipe;
    const bool has_nb = is_given(options, "nb");
    const bool has_np = is_given(options, "np");
    const bool has_axis = has_nb || has_np || is_given(options, "nt");
    if (options->count && has_axis)
        return RG_REFUSAL("--count stands in place of --nb, --nt and --np: give one or the other");
    if (!like && !options->count && !has_axis)
        return RG_REFUSAL("the size is missing: give --nb and --np (and --nt), or --count");
    if (!like && has_axis && !(has_nb && has_np))
        return RG_REFUSAL("--%s is missing", has_nb ? "np" : "nb");
    dataset->flat = options->count || (like && like->flat && !has_axis);
    if (options->count) {
        recipe->nb = recipe->nt = 1;
        recipe->np = options->count;
    }
    return RANDGRID_OK;
}

randgrid_status rg_dataset_of_options(const rg_options *options, const rg_dataset *like,
                                      rg_dataset *dataset) {
    const randgrid_recipe *typed = &options->typed;
    const randgrid_recipe *base = like ? &like->recipe : typed;
    randgrid_recipe *recipe = &dataset->recipe;
    *recipe = rg_recipe_default((is_given(options, "generator") ? typed : base)->generator,
                                (is_given(options, "distribution") ? typed : base)->distribution);
    if (like)
        inherit(recipe, base);
    for (const rg_field *field = rg_fields; field < rg_fields + RG_FIELD_COUNT; field++) {
        if (!options->given[field - rg_fields])
            continue;
        if (!rg_field_applies(field, recipe))
            return rg_field_refuse(field, recipe);
        rg_field_copy(field, recipe, typed);
    }
    RG_TRY(take_shape(options, like, dataset));
    if (!like && !is_given(options, "seed") && !is_given(options, "state"))
        return RG_REFUSAL("--seed is missing: every dataset needs one, such as --seed 1");
    if (!is_given(options, "resolution") && recipe->type != RANDGRID_FLOAT64)
        recipe->resolution = 32;
    if (!is_given(options, "sets") && recipe->sets > rg_most_sets(recipe))
        recipe->sets = 0;
    return rg_recipe_resolve(recipe, recipe);
}

randgrid_status rg_take_sets_from_ranks(rg_dataset *dataset, uint64_t ranks) {
    const uint32_t most = rg_most_sets(&dataset->recipe);
    if (ranks > most)
        return RG_REFUSAL(
            "--sets ranks needs a parameter set for each of %" PRIu64 " ranks, but %s "
            "only %u: use at most %u ranks, or leave --sets out, which works on any "
            "number",
            ranks, most == dataset->recipe.nb ? "--nb allows" : "from --first-set on there are",
            most, most);
    dataset->recipe.sets = (uint32_t)ranks;
    return RANDGRID_OK;
}
