#include "recipe/resolve.h"

#include <inttypes.h>
#include <string.h>

#include "base/float_mode.h"
#include "base/strings.h"
#include "base/table_cache.h"
#include "recipe/paths.h"
#include "recipe/shape.h"
#include "recipe/streams.h"

static randgrid_status check_choice(const rg_field *field, const randgrid_recipe *recipe) {
    const uint32_t choice = *(const uint32_t *)rg_field_in(field, recipe);
    if (field->choices(choice).name)
        return RANDGRID_OK;
    return RG_BAD_RECIPE("--%s has the unknown value %u", field->option, choice);
}

static randgrid_status resolve_text(const rg_field *field, randgrid_recipe *recipe) {
    char *text = rg_field_in(field, recipe);
    if (!text[0]) {
        rg_field_reset(field, recipe);
        return RANDGRID_OK;
    }
    char what[32];
    snprintf(what, sizeof what, "--%s", field->option);
    return rg_take_name(what, text, text);
}

static randgrid_status resolve_real(const rg_field *field, randgrid_recipe *recipe) {
    const uint64_t bits = rg_bits(*(double *)rg_field_in(field, recipe));
    if ((bits >> 52 & 0x7ff) == 0x7ff)
        return RG_BAD_RECIPE("--%s must be finite", field->option);
    // -0 and 0 give the same values, so they are to be the same recipe.
    if (bits << 1 == 0)
        *(double *)rg_field_in(field, recipe) = 0;
    return RANDGRID_OK;
}

static randgrid_status resolve_numbers(const rg_field *field, randgrid_recipe *recipe) {
    randgrid_numbers *numbers = rg_field_in(field, recipe);
    if (numbers->count > 0)
        return rg_check_numbers(rg_form_in(field, recipe), field->option, *numbers);
    numbers->values = NULL;
    return RANDGRID_OK;
}

static randgrid_status resolve_field(const rg_field *field, randgrid_recipe *recipe) {
    switch (field->kind) {
    case RG_FIELD_CHOICE:
        return check_choice(field, recipe);
    case RG_FIELD_REAL:
        return resolve_real(field, recipe);
    case RG_FIELD_FLAG:
        return *(uint32_t *)rg_field_in(field, recipe) > 1
                   ? RG_BAD_RECIPE("--%s must be 0 or 1", field->option)
                   : RANDGRID_OK;
    case RG_FIELD_TEXT:
        return resolve_text(field, recipe);
    case RG_FIELD_NUMBERS:
        return resolve_numbers(field, recipe);
    default:
        return RANDGRID_OK;
    }
}

static randgrid_status check_fields(randgrid_recipe *recipe) {
    const randgrid_recipe defaults = rg_recipe_default(recipe->generator, recipe->distribution);
    RG_EACH_FIELD (field) {
        if (field->kind == RG_FIELD_CHOICE || !rg_field_equal(field, recipe, &defaults))
            RG_TRY(resolve_field(field, recipe));
        if (!rg_field_equal(field, recipe, &defaults) && !rg_field_applies(field, recipe))
            return rg_field_refuse(field, recipe);
        if (rg_field_is_missing(field, recipe))
            return RG_BAD_RECIPE("--%s is missing: %s needs it", field->option,
                                 rg_distribution_of(recipe)->name);
    }
    return RANDGRID_OK;
}

static randgrid_status check_output(const randgrid_recipe *recipe) {
    if (recipe->sequence_version > RG_SEQUENCE_VERSION)
        return RG_BAD_RECIPE("--sequence-version %u is unknown: this randgrid has versions 1 to %d",
                             recipe->sequence_version, RG_SEQUENCE_VERSION);
    const rg_distribution *distribution = rg_distribution_of(recipe);
    const rg_generator *generator = rg_generator_of(recipe);
    if (recipe->sequence_version <
        rg_max_u64(generator->sequence_version, distribution->sequence_version))
        return RG_BAD_RECIPE(
            "--sequence-version %u does not have %s: leave it out", recipe->sequence_version,
            recipe->sequence_version < generator->sequence_version ? generator->name
                                                                   : distribution->name);
    if (rg_type_of(recipe)->kind != distribution->gives)
        return RG_BAD_RECIPE(
            "--type %s does not apply to %s: use %s", rg_type_of(recipe)->name, distribution->name,
            rg_list_choices(rg_field_named("type")->choices, rg_types_giving(distribution->gives))
                .text);
    return RANDGRID_OK;
}

uint32_t rg_default_resolution(const randgrid_recipe *recipe) {
    return rg_can_take_pairs(recipe) && !rg_generator_of(recipe)->is_quasi ? 53 : 32;
}

// An offset and a state address single draws. Someone who gives one is matching another program or
// continuing a dataset, and would get other values in silence if the resolution were guessed.
static randgrid_status choose_resolution(randgrid_recipe *recipe) {
    bool (*needs_pairs)(const randgrid_recipe *) = rg_distribution_of(recipe)->needs_pairs;
    recipe->resolution = rg_default_resolution(recipe);
    const bool has_choice = recipe->resolution == 53 && !(needs_pairs && needs_pairs(recipe));
    if (!has_choice || (recipe->offset == 0 && !rg_has_state(recipe)))
        return RANDGRID_OK;
    return RG_BAD_RECIPE("--%s addresses single draws, but N values of 53 bits take 2N draws. Give "
                         "--resolution too: 53 for two draws per value, or 32 for one, as in R",
                         recipe->offset ? "offset" : "state");
}

static randgrid_status resolve_resolution(randgrid_recipe *recipe) {
    if (recipe->resolution == 0)
        return choose_resolution(recipe);
    if (recipe->resolution != 32 && recipe->resolution != 53)
        return RG_BAD_RECIPE("--resolution must be 32 or 53, not %u", recipe->resolution);
    if (recipe->resolution == 53 && !rg_can_take_pairs(recipe))
        return RG_BAD_RECIPE("--resolution 53 is only for float64 values and whole numbers");
    return RANDGRID_OK;
}

// A count is laid out as one path. A recipe that has been resolved before already has that np.
static randgrid_status lay_out_count(randgrid_recipe *recipe) {
    if (recipe->count > RG_MAX_VALUES)
        return RG_BAD_RECIPE("--count must be at most 2^60");
    if (rg_shape_axes(recipe) > 0 || recipe->nb != 1 || recipe->nt != 1 ||
        (recipe->np != 1 && recipe->np != recipe->count))
        return RG_BAD_RECIPE("--count does not agree with the shape, or with nb, nt and np: set it "
                             "to 0 to use those");
    recipe->np = recipe->count;
    return RANDGRID_OK;
}

static randgrid_status check_shape(randgrid_recipe *recipe) {
    if (recipe->count > 0)
        RG_TRY(lay_out_count(recipe));
    const rg_layout given = rg_layout_of(recipe);
    RG_TRY(rg_shape_lay_out(recipe));
    if (recipe->nb != given.nb || recipe->nt != given.nt || recipe->np != given.np)
        return RG_BAD_RECIPE("--shape does not agree with nb, nt and np: let "
                             "randgrid_recipe_set_shape() set them all");
    if (recipe->nb == 0)
        return RG_BAD_RECIPE("--nb must be at least 1");
    if (recipe->np == 0)
        return RG_BAD_RECIPE("--np must be at least 1");
    if (recipe->nt == 0 || recipe->nt > RG_MAX_NT)
        return RG_BAD_RECIPE("--nt must be from 1 to %d, not %" PRIu64, RG_MAX_NT, recipe->nt);
    if (recipe->nb > RG_MAX_VALUES / recipe->nt / recipe->np)
        return RG_BAD_RECIPE("--nb, --nt and --np make more than 2^60 values");
    return RANDGRID_OK;
}

static rg_precision precision_of(const randgrid_recipe *recipe) {
    const rg_type *type = rg_type_of(recipe);
    if (type->kind == RG_WORDS)
        return RG_WORD;
    if (type->kind == RG_INTEGERS && rg_draws_per_value(recipe) == 2)
        return type->bytes == sizeof(int64_t) ? RG_INT64_PAIR : RG_INT32_PAIR;
    if (type->kind == RG_INTEGERS)
        return type->bytes == sizeof(int64_t) ? RG_INT64 : RG_INT32;
    if (type->bytes == sizeof(float))
        return RG_FLOAT32;
    return rg_draws_per_value(recipe) == 2 ? RG_FLOAT64_PAIR : RG_FLOAT64;
}

randgrid_status rg_recipe_mapping(const randgrid_recipe *recipe, rg_mapping *mapping) {
    *mapping = (rg_mapping){
        .transform = {.precision = precision_of(recipe), .range = *rg_generator_of(recipe)->range}};
    const rg_float_mode saved = rg_float_mode_enter();
    const randgrid_status status = rg_distribution_of(recipe)->prepare(recipe, mapping);
    rg_float_mode_leave(saved);
    if (status != RANDGRID_OK)
        rg_table_release(&mapping->table);
    return status;
}

randgrid_status rg_recipe_resolve_fields(const randgrid_recipe *given, randgrid_recipe *recipe) {
    RG_TRY(rg_recipe_check_initialised(given));
    *recipe = *given;
    RG_TRY(check_fields(recipe));
    RG_TRY(check_output(recipe));
    RG_TRY(resolve_resolution(recipe));
    RG_TRY(rg_resolve_stream(recipe));
    RG_TRY(check_shape(recipe));
    RG_TRY(rg_generator_of(recipe)->resolve(recipe));
    return rg_resolve_paths(recipe);
}

randgrid_status rg_recipe_resolve(const randgrid_recipe *given, randgrid_recipe *recipe) {
    RG_TRY(rg_recipe_resolve_fields(given, recipe));
    rg_mapping mapping;
    rg_stage stage = {0};
    RG_TRY(rg_recipe_mapping(recipe, &mapping));
    const randgrid_status status = rg_stage_make(recipe, &mapping.transform, &stage);
    rg_table_release(&stage.table);
    rg_table_release(&mapping.table);
    return status;
}

randgrid_status rg_recipe_resolve_stored(randgrid_recipe *recipe) {
    recipe->no_stream = !recipe->stream[0];
    const randgrid_recipe stored = *recipe;
    RG_TRY(rg_recipe_resolve(&stored, recipe));
    RG_EACH_FIELD (field)
        if ((field->zero_is_unset || field->kind == RG_FIELD_STATE) &&
            !rg_field_equal(field, &stored, recipe))
            return RG_BAD_RECIPE("--%s is 0", field->option);
    return recipe->np == stored.np ? RANDGRID_OK : RG_BAD_RECIPE("--count does not agree with np");
}
