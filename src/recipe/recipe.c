#include "recipe/recipe.h"

#include <inttypes.h>
#include <string.h>

#include "base/integers.h"
#include "base/status.h"
#include "core/parameters.h"
#include "maths/mrg32k3a.h"
#include "recipe/fields.h"

#define REFUSE(...) RG_FAIL(RANDGRID_BAD_RECIPE, __VA_ARGS__)
#define SUBSTREAMS (UINT64_C(1) << 51)

enum { FIRST_RELEASE_STRUCT_SIZE = 144, LARGEST_STRUCT_SIZE = 4096 };
_Static_assert(offsetof(randgrid_recipe, reserved_0) + 4 == FIRST_RELEASE_STRUCT_SIZE,
               "fields may only be added at the end");

randgrid_recipe rg_recipe_default(uint32_t generator, uint32_t distribution) {
    return (randgrid_recipe){
        .struct_size = sizeof(randgrid_recipe),
        .sequence_version = 1,
        .generator = generator,
        .distribution = distribution,
        .type = distribution == RANDGRID_BITS ? RANDGRID_UINT32 : RANDGRID_FLOAT64,
        .resolution = 32,
        .nb = 1,
        .nt = 1,
        .np = 1,
        .high = 1,
        .mean = distribution == RANDGRID_EXPONENTIAL ? 1 : 0,
        .stddev = 1,
        .state = {12345, 12345, 12345, 12345, 12345, 12345},
    };
}

// A shorter struct gets defaults for the fields it lacks. A longer one must not use its extra ones.
static randgrid_status copy_any_size(const randgrid_recipe *given, randgrid_recipe *recipe) {
    if (!given)
        return RG_FAIL(RANDGRID_BAD_ARGUMENT, "the recipe is NULL");
    const size_t size = given->struct_size;
    if (size < FIRST_RELEASE_STRUCT_SIZE || size > LARGEST_STRUCT_SIZE || size % 8 != 0)
        return REFUSE("the recipe was not set up by randgrid_recipe_init()");
    for (size_t at = offsetof(randgrid_recipe, reserved_0); at < size; at++)
        if (((const char *)given)[at] != 0)
            return RG_FAIL(RANDGRID_UNSUPPORTED,
                           "the recipe uses options newer than randgrid " RANDGRID_VERSION);
    randgrid_recipe copy = rg_recipe_default(given->generator, given->distribution);
    memcpy(&copy, given, rg_smaller(size, sizeof copy));
    copy.struct_size = sizeof copy;
    *recipe = copy;
    return RANDGRID_OK;
}

static randgrid_status check_choice(const rg_field *field, const randgrid_recipe *recipe) {
    const uint32_t choice = *(const uint32_t *)rg_field_in(field, recipe);
    for (uint32_t k = 0; field->choices[k]; k++)
        if (k == choice)
            return RANDGRID_OK;
    return REFUSE("--%s has the unknown value %u", field->option, choice);
}

static randgrid_status check_fields(randgrid_recipe *recipe) {
    const randgrid_recipe defaults = rg_recipe_default(recipe->generator, recipe->distribution);
    for (const rg_field *field = rg_fields; field < rg_fields + RG_FIELD_COUNT; field++) {
        if (field->kind == RG_FIELD_CHOICE)
            RG_TRY(check_choice(field, recipe));
        if (field->kind == RG_FIELD_REAL) {
            const uint64_t bits = rg_bits(*(double *)rg_field_in(field, recipe));
            if ((bits >> 52 & 0x7ff) == 0x7ff)
                return REFUSE("--%s must be finite", field->option);
            // -0 and 0 give the same values, so they are to be the same recipe.
            if (bits << 1 == 0)
                *(double *)rg_field_in(field, recipe) = 0;
        }
        if (!rg_field_applies(field, recipe) && !rg_field_equal(field, recipe, &defaults))
            return rg_field_refuse(field, recipe);
    }
    return RANDGRID_OK;
}

static randgrid_status check_output(const randgrid_recipe *recipe) {
    if (recipe->sequence_version < 1 || recipe->sequence_version > RG_SEQUENCE_VERSION)
        return REFUSE("--sequence-version %u is unknown: this randgrid has version %d",
                      recipe->sequence_version, RG_SEQUENCE_VERSION);
    if (recipe->distribution == RANDGRID_BITS && recipe->type != RANDGRID_UINT32)
        return REFUSE("--type does not apply to bits, which are always uint32");
    if (recipe->distribution != RANDGRID_BITS && recipe->type == RANDGRID_UINT32)
        return REFUSE("--type uint32 is only for --distribution bits");
    if (recipe->resolution != 32 && recipe->resolution != 53)
        return REFUSE("--resolution must be 32 or 53, not %u", recipe->resolution);
    if (recipe->resolution == 53 && recipe->type != RANDGRID_FLOAT64)
        return REFUSE("--resolution 53 is only for float64 values");
    return RANDGRID_OK;
}

static randgrid_status check_shape(const randgrid_recipe *recipe) {
    if (recipe->nb == 0)
        return REFUSE("--nb must be at least 1");
    if (recipe->np == 0)
        return REFUSE("--np must be at least 1");
    if (recipe->nt == 0 || recipe->nt > RG_MAX_NT)
        return REFUSE("--nt must be from 1 to %d, not %" PRIu64, RG_MAX_NT, recipe->nt);
    if (recipe->nb > RG_MAX_VALUES / recipe->nt / recipe->np)
        return REFUSE("--nb, --nt and --np make more than 2^60 values");
    return RANDGRID_OK;
}

randgrid_status rg_mrg_state_check(const uint32_t state[6]) {
    for (int k = 0; k < 6; k++) {
        const uint32_t modulus = k < 3 ? RG_MRG_M1 : RG_MRG_M2;
        if (state[k] >= modulus)
            return REFUSE("--state: word %d must be below %u, not %u", k + 1, modulus, state[k]);
    }
    if (!(state[0] | state[1] | state[2]) || !(state[3] | state[4] | state[5]))
        return REFUSE("--state: neither the first three words nor the last three may all be 0");
    return RANDGRID_OK;
}

static randgrid_status check_mrg(const randgrid_recipe *recipe) {
    if (recipe->seed >> 63)
        return REFUSE("--seed must be below 2^63, not %" PRIu64, recipe->seed);
    if (recipe->substream >= SUBSTREAMS)
        return REFUSE("--substream must be below 2^51, not %" PRIu64, recipe->substream);
    // A packed run is far shorter than one substream, so only this spacing can leave the stream.
    if (recipe->spacing == RANDGRID_SUBSTREAM &&
        recipe->nb * recipe->nt > SUBSTREAMS - recipe->substream)
        return REFUSE("--spacing substream would cross into the next stream: "
                      "--substream + nb * nt must be at most 2^51");
    return rg_mrg_state_check(recipe->state);
}

uint32_t rg_most_sets(const randgrid_recipe *recipe) {
    return (uint32_t)rg_smaller(recipe->nb,
                                RG_MTGP_SETS - rg_smaller(recipe->first_set, RG_MTGP_SETS));
}

static randgrid_status check_twister(randgrid_recipe *recipe) {
    if (recipe->seed > UINT32_MAX)
        return REFUSE("--seed must be below 2^32 for a twister, not %" PRIu64
                      " (mrg32k3a takes seeds below 2^63)",
                      recipe->seed);
    if (!rg_is_mtgp(recipe))
        return RANDGRID_OK;
    if (recipe->first_set >= RG_MTGP_SETS)
        return REFUSE("--first-set must be from 0 to 127, not %u", recipe->first_set);
    const uint32_t most = rg_most_sets(recipe);
    if (recipe->sets == 0)
        recipe->sets = most;
    if (recipe->sets > most && most == recipe->nb)
        return REFUSE("--sets %u is more than the blocks (--nb): use at most %u", recipe->sets,
                      most);
    if (recipe->sets > most)
        return REFUSE("--sets %u is more than the sets from --first-set %u to 127: use at most %u",
                      recipe->sets, recipe->first_set, most);
    return RANDGRID_OK;
}

randgrid_status rg_recipe_resolve(const randgrid_recipe *given, randgrid_recipe *recipe) {
    RG_TRY(copy_any_size(given, recipe));
    RG_TRY(check_fields(recipe));
    RG_TRY(check_output(recipe));
    RG_TRY(check_shape(recipe));
    RG_TRY(rg_is_mrg(recipe) ? check_mrg(recipe) : check_twister(recipe));
    return rg_parameters_check(recipe);
}
