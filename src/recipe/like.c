#include "recipe/like.h"

#include "generators/mtgp_sets.h"
#include "recipe/paths.h"
#include "recipe/streams.h"

// One distribution's parameters never serve another: an exponential's mean is a scale, and a
// normal's is a shift.
void rg_like_inherit(randgrid_recipe *recipe, const randgrid_recipe *like) {
    const randgrid_recipe fresh = *recipe;
    RG_EACH_FIELD (field)
        if (field->owner == RG_OF_DISTRIBUTIONS
                ? fresh.distribution == like->distribution
                : rg_field_applies(field, &fresh) && rg_field_applies(field, like))
            rg_field_copy(field, recipe, like);
    recipe->generator = fresh.generator;
    recipe->distribution = fresh.distribution;
    if (rg_type_of(like)->kind != rg_type_of(&fresh)->kind)
        recipe->type = fresh.type;
}

static bool has_other_dimensions(const randgrid_recipe *recipe, const randgrid_recipe *like) {
    const rg_run ours = {recipe->first_dimension, recipe->np};
    const rg_run theirs = {like->first_dimension, like->np};
    return rg_generator_of(recipe)->is_quasi && rg_generator_of(like)->is_quasi &&
           rg_overlap(ours, theirs).count == 0;
}

// Another seed or replicate does not excuse the inherited stream: the dataset would still be made
// of the draws of the first input's own replicate.
static randgrid_status refuse_inherited_stream(const randgrid_recipe *recipe,
                                               const randgrid_recipe *like) {
    return RG_BAD_RECIPE("--like would make these %s values from the same draws as the %s values. "
                         "An independent input takes %s. To use the same draws on purpose, give %s",
                         rg_distribution_of(recipe)->name, rg_distribution_of(like)->name,
                         rg_another_input(recipe),
                         like->no_stream ? "--no-stream" : "--stream with the other's name");
}

static randgrid_status follow_stream(const rg_recipe_request *request, const randgrid_recipe *like,
                                     randgrid_recipe *recipe) {
    const bool has_typed_no_stream = rg_is_given(request, "no_stream");
    if (rg_is_given(request, "stream")) {
        recipe->no_stream &= has_typed_no_stream;
        return RANDGRID_OK;
    }
    if (has_typed_no_stream && recipe->no_stream) {
        rg_field_reset(rg_field_named("stream"), recipe);
        return RANDGRID_OK;
    }
    if (rg_has_default_stream(like) || (has_typed_no_stream && like->no_stream)) {
        rg_field_reset(rg_field_named("stream"), recipe);
        if (rg_takes_stream(recipe))
            rg_set_default_stream(recipe);
        return RANDGRID_OK;
    }
    return recipe->distribution == like->distribution || has_other_dimensions(recipe, like)
               ? RANDGRID_OK
               : refuse_inherited_stream(recipe, like);
}

static randgrid_status follow_resolution(const rg_recipe_request *request,
                                         const randgrid_recipe *like, randgrid_recipe *recipe) {
    if (rg_is_given(request, "resolution"))
        return RANDGRID_OK;
    const bool is_same_distribution = recipe->distribution == like->distribution;
    const bool changes_float_type =
        recipe->type != like->type && rg_type_of(recipe)->kind == RG_REALS && is_same_distribution;
    const bool keeps_sample = like->resolution == 32 && recipe->type == RANDGRID_FLOAT32;
    if (changes_float_type && !keeps_sample && !rg_generator_of(recipe)->is_quasi)
        return RG_BAD_RECIPE(
            "--like with another --type needs --resolution too. Only resolution 32 "
            "gives the same sample in float32 and in float64, and the other "
            "dataset has resolution %u",
            like->resolution);
    // Leaving the resolution open has the recipe refused as it would be without --like.
    if ((rg_is_given(request, "offset") && recipe->offset > 0) || rg_is_given(request, "state"))
        recipe->resolution = 0;
    else if (!is_same_distribution || rg_default_resolution(recipe) == 32)
        recipe->resolution = rg_default_resolution(recipe);
    return RANDGRID_OK;
}

// A number of factors that had to be typed is inherited. One that came from the shape or the matrix
// is worked out again, since either may have changed.
static void follow_factors(const rg_recipe_request *request, const randgrid_recipe *like,
                           randgrid_recipe *recipe) {
    uint64_t by_default;
    const bool was_default =
        rg_default_factors(like, &by_default) == RANDGRID_OK && by_default == like->factors;
    const bool has_other_matrix =
        recipe->correlation.count > 1 && recipe->correlation.count != like->correlation.count;
    if (!rg_is_given(request, "factors") &&
        (!rg_has_stage(recipe) || was_default || has_other_matrix))
        recipe->factors = 0;
}

randgrid_status rg_like_follow_changes(const rg_recipe_request *request,
                                       const randgrid_recipe *like, randgrid_recipe *recipe) {
    RG_TRY(follow_stream(request, like, recipe));
    RG_TRY(follow_resolution(request, like, recipe));
    follow_factors(request, like, recipe);
    if (!rg_is_given(request, "sequence_version") &&
        (recipe->generator != like->generator || rg_has_stage(recipe) ||
         rg_distribution_of(recipe)->sequence_version > recipe->sequence_version))
        recipe->sequence_version = RG_SEQUENCE_VERSION;
    if (!rg_is_given(request, "epoch") && !rg_takes_stream(recipe))
        recipe->epoch = 0;
    if (!rg_is_given(request, "sets") && recipe->sets > rg_mtgp_max_sets(recipe))
        recipe->sets = 0;
    return RANDGRID_OK;
}
