#include "recipe/request.h"

#include <inttypes.h>

#include "generators/mtgp_sets.h"
#include "recipe/paths.h"
#include "recipe/resolve.h"
#include "recipe/shape.h"
#include "recipe/streams.h"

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
        // Plain points take no seed. This makes any typed seed, even 0, one that is refused.
        recipe->seed = has_seed;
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

const rg_numbers_form *rg_request_form(const rg_recipe_request *request,
                                       const randgrid_recipe *like, const rg_field *field) {
    const randgrid_recipe defaults = defaults_of(request, like);
    return rg_form_in(field, &defaults);
}

// Point 0 of the plain Sobol sequence has every coordinate 0, which most distributions turn into
// their most extreme value. So the user must choose an offset, unless the recipe of --like has
// already made that choice.
static randgrid_status check_corner(const rg_recipe_request *request, const randgrid_recipe *like,
                                    const randgrid_recipe *recipe) {
    const bool is_inherited =
        like && has_plain_points(like) && (like->offset > 0 || has_tails(like));
    if (!has_plain_points(recipe) || !has_tails(recipe) || is_inherited ||
        rg_is_given(request, "offset"))
        return RANDGRID_OK;
    return RG_BAD_RECIPE(
        "--scramble none needs --offset, because Sobol point 0 is the corner of the cube "
        "(for normals, -6.3 standard deviations at every step). --offset 1 leaves "
        "that point out, and --offset 0 keeps it");
}

// Copies from `like` every field that applies to both recipes. `recipe` holds the defaults for its
// own generator and distribution. One distribution's parameters never serve another: an
// exponential's mean is a scale, and a normal's is a shift.
static void inherit(randgrid_recipe *recipe, const randgrid_recipe *like) {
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

// This refusal holds even if the seed or the replicate has changed. The new dataset would then
// share its draws with that replicate of the first input.
static randgrid_status refuse_inherited_stream(const randgrid_recipe *recipe,
                                               const randgrid_recipe *like) {
    return RG_BAD_RECIPE("--like would make these %s values from the same draws as the %s values. "
                         "An independent input takes %s. To use the same draws on purpose, give %s",
                         rg_distribution_of(recipe)->name, rg_distribution_of(like)->name,
                         rg_another_input(recipe),
                         like->no_stream ? "--no-stream" : "--stream with the other's name");
}

static bool takes_default_stream(const rg_recipe_request *request, const randgrid_recipe *recipe) {
    return request->default_stream[0] && !rg_chooses_stream(request) && rg_takes_stream(recipe);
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
    // With the resolution left open, the recipe is refused just as it would be without --like.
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

// Once the typed options are in `recipe`, adjusts the inherited fields that depend on them. It
// refuses a change after which an inherited field would give a wrong result in silence.
static randgrid_status follow_changes(const rg_recipe_request *request, const randgrid_recipe *like,
                                      randgrid_recipe *recipe) {
    if (!takes_default_stream(request, recipe))
        RG_TRY(follow_stream(request, like, recipe));
    RG_TRY(follow_resolution(request, like, recipe));
    follow_factors(request, like, recipe);
    if (!rg_is_given(request, "times") && !recipe->bridge)
        recipe->times = (randgrid_numbers){0};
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

randgrid_status rg_recipe_of_request(const rg_recipe_request *request, const randgrid_recipe *like,
                                     randgrid_recipe *recipe) {
    *recipe = defaults_of(request, like);
    if (like)
        inherit(recipe, like);
    RG_EACH_FIELD (field) {
        if (!request->given[field - rg_fields])
            continue;
        if (!rg_field_applies(field, recipe))
            return rg_field_refuse(field, recipe);
        rg_field_copy(field, recipe, &request->typed);
    }
    if (takes_default_stream(request, recipe)) {
        memcpy(recipe->stream, request->default_stream, sizeof recipe->stream);
        recipe->no_stream = 0;
    }
    RG_TRY(take_size(request, like, recipe));
    if (!rg_is_given(request, "spacing") &&
        !(like && rg_field_applies(rg_field_named("spacing"), like)))
        rg_shape_choose_spacing(recipe);
    RG_TRY(take_seed(request, like, recipe));
    if (like)
        RG_TRY(follow_changes(request, like, recipe));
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
    char text[400] = "note: Sobol points are most even in powers of two";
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
