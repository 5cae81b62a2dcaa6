#include "recipe/request.h"

#include <inttypes.h>

#include "generators/mtgp_sets.h"
#include "recipe/like.h"
#include "recipe/shape.h"

// A size is given in one of three ways, and it replaces a size of another kind from --like.
static randgrid_status take_size(const rg_recipe_request *request, const randgrid_recipe *like,
                                 randgrid_recipe *recipe) {
    const bool has_count = rg_is_given(request, "count");
    const bool has_nb = rg_is_given(request, "nb");
    const bool has_np = rg_is_given(request, "np");
    const bool has_layout = has_nb || has_np || rg_is_given(request, "nt");
    if (rg_is_given(request, "shape")) {
        if (has_count || has_layout)
            return RG_REFUSAL("--shape stands in place of --%s: give one or the other",
                              has_count ? "count" : "nb, --nt and --np");
        recipe->count = 0;
        return rg_shape_lay_out(recipe);
    }
    if (has_count || has_layout)
        rg_field_reset(rg_field_named("shape"), recipe);
    if (has_count && has_layout)
        return RG_REFUSAL("--count stands in place of --nb, --nt and --np: give one or the other");
    if (!like && !has_count && !has_layout)
        return RG_REFUSAL(
            "the size is missing: give --shape, --count, or --nb and --np (and --nt)");
    if (!like && has_layout && !(has_nb && has_np))
        return RG_REFUSAL("--%s is missing", has_nb ? "np" : "nb");
    if (has_layout)
        recipe->count = 0;
    if (has_count) {
        recipe->nb = recipe->nt = 1;
        recipe->np = recipe->count;
    }
    return RANDGRID_OK;
}

static bool has_plain_points(const randgrid_recipe *recipe) {
    return recipe->scramble == RANDGRID_UNSCRAMBLED;
}

static bool has_tails(const randgrid_recipe *recipe) {
    return recipe->distribution != RANDGRID_UNIFORM && recipe->distribution != RANDGRID_BITS;
}

static randgrid_status take_seed(const rg_recipe_request *request, const randgrid_recipe *like,
                                 randgrid_recipe *recipe) {
    const bool has_seed = rg_is_given(request, "seed");
    if (has_plain_points(recipe)) {
        recipe->seed = has_seed; // so that even --seed 0 is refused
        recipe->replicate *= rg_is_given(request, "replicate");
    } else if (!has_seed && !rg_is_given(request, "state") && (!like || has_plain_points(like))) {
        return RG_REFUSAL("--seed is missing: every dataset needs one, such as --seed 1");
    }
    return RANDGRID_OK;
}

static randgrid_recipe defaults_of(const rg_recipe_request *request, const randgrid_recipe *like) {
    const randgrid_recipe *typed = &request->typed;
    const randgrid_recipe *base = like ? like : typed;
    return rg_recipe_default((rg_is_given(request, "generator") ? typed : base)->generator,
                             (rg_is_given(request, "distribution") ? typed : base)->distribution);
}

randgrid_status rg_request_table_field(const rg_recipe_request *request,
                                       const randgrid_recipe *like, const rg_field **field) {
    const randgrid_recipe defaults = defaults_of(request, like);
    *field = rg_field_named("weights");
    if (!rg_field_applies(*field, &defaults))
        *field = rg_field_named("table");
    else if (rg_is_given(request, "weights"))
        return RG_REFUSAL("--table stands in place of --weights: give one or the other");
    return rg_field_applies(*field, &defaults) ? RANDGRID_OK : rg_field_refuse(*field, &defaults);
}

// Point 0 of the plain sequence has every coordinate 0, which most distributions turn into their
// most extreme value. A dataset that `like` already describes has had that choice made.
static randgrid_status check_corner(const rg_recipe_request *request, const randgrid_recipe *like,
                                    const randgrid_recipe *recipe) {
    const bool is_inherited =
        like && has_plain_points(like) && (like->offset > 0 || has_tails(like));
    if (!has_plain_points(recipe) || !has_tails(recipe) || is_inherited ||
        rg_is_given(request, "offset"))
        return RANDGRID_OK;
    return RG_BAD_RECIPE(
        "--scramble none needs --offset, because point 0 is the corner of the cube "
        "(for normals, -6.3 standard deviations at every step). --offset 1 leaves "
        "that point out, and --offset 0 keeps it");
}

randgrid_status rg_recipe_of_request(const rg_recipe_request *request, const randgrid_recipe *like,
                                     randgrid_recipe *recipe) {
    *recipe = defaults_of(request, like);
    if (like)
        rg_like_inherit(recipe, like);
    RG_EACH_FIELD (field) {
        if (!request->given[field - rg_fields])
            continue;
        if (!rg_field_applies(field, recipe))
            return rg_field_refuse(field, recipe);
        rg_field_copy(field, recipe, &request->typed);
    }
    RG_TRY(take_size(request, like, recipe));
    if (!rg_is_given(request, "spacing") &&
        !(like && rg_field_applies(rg_field_named("spacing"), like)))
        rg_shape_choose_spacing(recipe);
    RG_TRY(take_seed(request, like, recipe));
    if (like)
        RG_TRY(rg_like_follow_changes(request, like, recipe));
    RG_TRY(rg_recipe_resolve(recipe, recipe));
    return check_corner(request, like, recipe);
}

randgrid_status rg_take_sets_from_ranks(randgrid_recipe *recipe, uint64_t ranks) {
    const uint32_t most = rg_mtgp_max_sets(recipe);
    if (ranks > most)
        return RG_REFUSAL(
            "--sets ranks needs a parameter set for each of %" PRIu64 " ranks, but %s "
            "only %u: use at most %u ranks, or leave --sets out, which works on any "
            "number",
            ranks, most == recipe->nb ? "--nb allows" : "from --first-set on there are", most,
            most);
    recipe->sets = (uint32_t)ranks;
    return RANDGRID_OK;
}
