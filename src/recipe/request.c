#include "recipe/request.h"

#include <inttypes.h>

#include "generators/mtgp_sets.h"
#include "recipe/paths.h"
#include "recipe/shape.h"

// One distribution's parameters never serve another: an exponential's mean is a scale, and a
// normal's is a shift.
static void inherit(randgrid_recipe *recipe, const randgrid_recipe *like) {
    const randgrid_recipe fresh = *recipe;
    RG_EACH_FIELD (field)
        if (field->owner == RG_OF_DISTRIBUTIONS
                ? fresh.distribution == like->distribution
                : rg_field_applies(field, &fresh) && rg_field_applies(field, like))
            rg_field_copy(field, recipe, like);
    recipe->generator = fresh.generator;
    recipe->distribution = fresh.distribution;
    recipe->sequence_version = (uint32_t)rg_larger(fresh.sequence_version, like->sequence_version);
    if (fresh.distribution != like->distribution)
        recipe->resolution = (uint32_t)rg_larger(fresh.resolution, like->resolution);
    if (rg_type_of(like)->kind != rg_type_of(&fresh)->kind)
        recipe->type = fresh.type;
}

static randgrid_status take_shape(const rg_recipe_request *request, const rg_dataset *like,
                                  rg_dataset *dataset) {
    randgrid_recipe *recipe = &dataset->recipe;
    const bool has_nb = rg_is_given(request, "nb");
    const bool has_np = rg_is_given(request, "np");
    const bool has_axis = has_nb || has_np || rg_is_given(request, "nt");
    if (rg_is_given(request, "shape")) {
        if (request->count || has_axis)
            return RG_REFUSAL("--shape stands in place of --%s: give one or the other",
                              request->count ? "count" : "nb, --nt and --np");
        dataset->flat = false;
        return rg_shape_lay_out(recipe);
    }
    if (request->count || has_axis)
        rg_field_reset(rg_field_named("shape"), recipe);
    if (request->count && has_axis)
        return RG_REFUSAL("--count stands in place of --nb, --nt and --np: give one or the other");
    if (!like && !request->count && !has_axis)
        return RG_REFUSAL(
            "the size is missing: give --shape, --count, or --nb and --np (and --nt)");
    if (!like && has_axis && !(has_nb && has_np))
        return RG_REFUSAL("--%s is missing", has_nb ? "np" : "nb");
    dataset->flat = request->count || (like && like->flat && !has_axis);
    if (request->count) {
        recipe->nb = recipe->nt = 1;
        recipe->np = request->count;
    }
    return RANDGRID_OK;
}

static randgrid_status take_seed(const rg_recipe_request *request, const rg_dataset *like,
                                 randgrid_recipe *recipe) {
    const bool has_seed = rg_is_given(request, "seed");
    if (recipe->scramble == RANDGRID_UNSCRAMBLED) {
        recipe->seed = has_seed; // so that even --seed 0 is refused
        recipe->replicate *= rg_is_given(request, "replicate");
    } else if (!has_seed && !rg_is_given(request, "state") &&
               (!like || like->recipe.scramble == RANDGRID_UNSCRAMBLED)) {
        return RG_REFUSAL("--seed is missing: every dataset needs one, such as --seed 1");
    }
    return RANDGRID_OK;
}

static randgrid_recipe defaults_of(const rg_recipe_request *request, const rg_dataset *like) {
    const randgrid_recipe *typed = &request->typed;
    const randgrid_recipe *base = like ? &like->recipe : typed;
    return rg_recipe_default((rg_is_given(request, "generator") ? typed : base)->generator,
                             (rg_is_given(request, "distribution") ? typed : base)->distribution);
}

randgrid_status rg_request_table_field(const rg_recipe_request *request, const rg_dataset *like,
                                       const rg_field **field) {
    const randgrid_recipe defaults = defaults_of(request, like);
    *field = rg_field_named("weights");
    if (!rg_field_applies(*field, &defaults))
        *field = rg_field_named("table");
    else if (rg_is_given(request, "weights"))
        return RG_REFUSAL("--table stands in place of --weights: give one or the other");
    return rg_field_applies(*field, &defaults) ? RANDGRID_OK : rg_field_refuse(*field, &defaults);
}

randgrid_status rg_dataset_of_request(const rg_recipe_request *request, const rg_dataset *like,
                                      rg_dataset *dataset) {
    const randgrid_recipe *typed = &request->typed;
    const randgrid_recipe *base = like ? &like->recipe : typed;
    randgrid_recipe *recipe = &dataset->recipe;
    *recipe = defaults_of(request, like);
    if (like)
        inherit(recipe, base);
    RG_EACH_FIELD (field) {
        if (!request->given[field - rg_fields])
            continue;
        if (!rg_field_applies(field, recipe))
            return rg_field_refuse(field, recipe);
        rg_field_copy(field, recipe, typed);
    }
    RG_TRY(take_shape(request, like, dataset));
    if (!rg_is_given(request, "spacing") &&
        !(like && rg_field_applies(rg_field_named("spacing"), base)))
        rg_shape_choose_spacing(recipe);
    RG_TRY(take_seed(request, like, recipe));
    if (!rg_is_given(request, "resolution") &&
        (!rg_can_take_pairs(recipe) || rg_generator_of(recipe)->is_quasi))
        recipe->resolution = 32;
    if (!rg_is_given(request, "sequence_version") && rg_has_stage(recipe))
        recipe->sequence_version = RG_STAGE_VERSION;
    if (like && !rg_is_given(request, "factors") &&
        (!rg_has_stage(recipe) || base->factors == rg_usual_factors(base)))
        recipe->factors = 0;
    if (!rg_is_given(request, "sets") && recipe->sets > rg_mtgp_most_sets(recipe))
        recipe->sets = 0;
    return rg_recipe_resolve(recipe, recipe);
}

randgrid_status rg_take_sets_from_ranks(rg_dataset *dataset, uint64_t ranks) {
    const uint32_t most = rg_mtgp_most_sets(&dataset->recipe);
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
