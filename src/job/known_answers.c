#include "job/known_answers.h"

#include <string.h>

#include "recipe/resolve.h"

static const struct {
    uint32_t generator, first_set;
    uint64_t seed, substream, offset;
    uint32_t draw;
} reference_draws[] = {
#include "recipe/reference_draws.inc"
};

// The kinds of recipe that are pinned. Between them they reach every loop and kernel, the scaling
// of each distribution, the bridge and the correlation.
typedef enum {
    WIDE,
    NARROW,
    FLAT_AND_SCALED,
    BRIDGED,
    CORRELATED,
    BRIDGED_AND_CORRELATED,
    WITH_TIMES
} form;

// Digests of randgrid's own output, which guard each sequence version against change. No line may
// ever change.
static const struct {
    // The recipe has the default stream and, where they apply, an epoch and shuffled points.
    bool has_stream;
    uint32_t version, generator, distribution, type, resolution;
    form form;
    const char *digest;
} pinned[] = {
// clang-format off
#define PIN_IN(has_stream, version, generator, distribution, type, resolution, form, digest)       \
    {has_stream, version, RANDGRID_##generator, RANDGRID_##distribution, RANDGRID_##type,          \
     resolution, form, digest},
#define PIN(...) PIN_IN(false, 1, __VA_ARGS__)
#define PIN_2(...) PIN_IN(false, 2, __VA_ARGS__)
#define PIN_STREAM(...) PIN_IN(true, 2, __VA_ARGS__)
#include "recipe/pinned_digests.inc"
    // clang-format on
};

rg_digest rg_digest_of_one_tile(uint64_t checksum) {
    rg_hasher hasher;
    rg_hasher_start(&hasher);
    rg_hasher_add(&hasher, &checksum, sizeof checksum);
    return rg_hasher_digest(&hasher);
}

static rg_known_answer from_reference(size_t number) {
    randgrid_recipe recipe = rg_recipe_default(reference_draws[number].generator, RANDGRID_BITS);
    recipe.first_set = reference_draws[number].first_set;
    recipe.seed = reference_draws[number].seed;
    recipe.first_substream = reference_draws[number].substream;
    recipe.offset = reference_draws[number].offset;
    recipe.count = 1;
    const uint32_t draw = reference_draws[number].draw;
    return (rg_known_answer){recipe, rg_digest_of_one_tile(rg_checksum(&draw, sizeof draw))};
}

static rg_known_answer from_pinned(size_t number) {
    static const uint64_t shapes[][3] = {[WIDE] = {3, 64, 211},
                                         [NARROW] = {5, 3, 1009},
                                         [FLAT_AND_SCALED] = {1, 1, 20011},
                                         [BRIDGED] = {16, 1, 252},
                                         [CORRELATED] = {4, 8, 99},
                                         [BRIDGED_AND_CORRELATED] = {2, 1, 15000},
                                         [WITH_TIMES] = {300, 1, 21}};
    const form shape = pinned[number].form;
    rg_known_answer answer = {
        .recipe = rg_recipe_default(pinned[number].generator, pinned[number].distribution)};
    randgrid_recipe *recipe = &answer.recipe;
    recipe->sequence_version = pinned[number].version;
    recipe->type = pinned[number].type;
    recipe->resolution = pinned[number].resolution;
    recipe->nb = shapes[shape][0];
    recipe->nt = shapes[shape][1];
    recipe->np = shapes[shape][2];
    recipe->count = shape == FLAT_AND_SCALED ? recipe->np : 0;
    recipe->seed = 2026;
    recipe->no_stream = !pinned[number].has_stream;
    if (pinned[number].has_stream && rg_field_applies(rg_field_named("epoch"), recipe))
        recipe->epoch = 77;
    if (!pinned[number].has_stream)
        recipe->scramble = RANDGRID_OWEN;
    recipe->offset = 1225;
    static const double matrix[] = {1, -0.7, 0.2, -0.7, 1, 0.1, 0.2, 0.1, 1};
    recipe->bridge = shape == BRIDGED || shape >= BRIDGED_AND_CORRELATED;
    static const double times[] = {0.01, 0.25, 0.26, 0.5, 1, 2, 10};
    if (shape == WITH_TIMES)
        recipe->times = (randgrid_numbers){times, RG_LENGTH(times)};
    if (shape >= CORRELATED)
        recipe->correlation = (randgrid_numbers){matrix, RG_LENGTH(matrix)};
    if (shape == NARROW && rg_field_applies(rg_field_named("spacing"), recipe))
        recipe->spacing = RANDGRID_SUBSTREAM;
    if (shape == WIDE)
        recipe->spacing = RANDGRID_PACKED;
    rg_recipe_take_examples(recipe, shape >= FLAT_AND_SCALED);
    memcpy(answer.digest.hex, pinned[number].digest, RG_DIGEST_LENGTH);
    return answer;
}

size_t rg_known_answer_count(void) { return RG_LENGTH(reference_draws) + RG_LENGTH(pinned); }

rg_known_answer rg_known_answer_number(size_t number) {
    rg_known_answer answer = number < RG_LENGTH(reference_draws)
                                 ? from_reference(number)
                                 : from_pinned(number - RG_LENGTH(reference_draws));
    (void)rg_recipe_resolve(&answer.recipe, &answer.recipe);
    return answer;
}
