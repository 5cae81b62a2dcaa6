// What must hold for every entry of the lists of generators, distributions and fields.
#include "job/known_answers.h"
#include "recipe/encoding.h"
#include "support/cases.h"
#include "support/testing.h"

static void assert_parameters_are_fields(const rg_parameter *parameters, rg_field_owner owner) {
    assert_null(parameters[RG_MAX_PARAMETERS - 1].help);
    for (const rg_parameter *each = parameters; each->help; each++) {
        size_t fields = 0;
        RG_EACH_FIELD (field)
            fields += field->offset == each->offset && field->owner == owner;
        assert_int_equal(fields, 1);
    }
}

TEST(every_descriptor_is_whole) {
    for (size_t k = 0; k < RG_GENERATOR_COUNT; k++) {
        const rg_generator *each = rg_generators[k];
        assert_true(each->name && each->help && each->sequence_version && each->range &&
                    each->resolve && each->locate && each->draw_formula && each->references);
        assert_parameters_are_fields(each->parameters, RG_OF_GENERATORS);
    }
    for (size_t k = 0; k < RG_DISTRIBUTION_COUNT; k++) {
        const rg_distribution *each = rg_distributions[k];
        assert_true(each->name && each->help && each->sequence_version && each->prepare &&
                    each->theory);
        assert_parameters_are_fields(each->parameters, RG_OF_DISTRIBUTIONS);
    }
}

TEST(every_generator_and_every_transform_has_a_pinned_digest) {
    uint32_t generators = 0;
    uint32_t transforms[RG_SEQUENCE_VERSION + 1][RG_TYPE_COUNT][2] = {{{0}}};
    for (size_t number = 0; number < rg_known_answer_count(); number++) {
        const randgrid_recipe pinned = rg_known_answer_number(number).recipe;
        generators |= 1U << pinned.generator;
        transforms[pinned.sequence_version][pinned.type][pinned.resolution == 53] |=
            1U << pinned.distribution;
    }
    randgrid_recipe kind;
    for (size_t number = 0; next_kind_of_recipe(&number, &kind);) {
        assert_true(generators >> kind.generator & 1);
        assert_true(transforms[kind.sequence_version][kind.type][kind.resolution == 53] >>
                        kind.distribution &
                    1);
    }
}

typedef struct {
    char bytes[4096];
    size_t length;
} encoding;

static void append(void *context, const void *bytes, size_t length) {
    encoding *self = context;
    assert_true(self->length + length <= sizeof self->bytes);
    memcpy(self->bytes + self->length, bytes, length);
    self->length += length;
}

TEST(an_encoding_gives_its_recipe_back_and_is_checked) {
    seeded_dice dice = {10};
    for (unsigned round = 0; round < 400; round++) {
        const randgrid_recipe recipe =
            random_recipe(&dice, round % RG_GENERATOR_COUNT, round % 3 == 0);
        encoding encoded = {.length = 0};
        randgrid_recipe decoded;
        rg_encode(&recipe, append, &encoded);
        assert_ok(rg_decode(encoded.bytes, encoded.length, &decoded));
        assert_int_equal(rg_recipe_differences(&decoded, &recipe).count, 0);
        RG_EACH_FIELD (field)
            assert_true(field->form || rg_field_equal(field, &decoded, &recipe));
        assert_refused(rg_decode(encoded.bytes, encoded.length - 1, &decoded), RANDGRID_BAD_RECIPE,
                       "cut short");
    }
}

TEST(a_change_to_any_field_that_applies_is_a_difference) {
    static const double one = 1;
    randgrid_recipe kind;
    for (size_t number = 0; next_kind_of_recipe(&number, &kind);)
        RG_EACH_FIELD (field) {
            randgrid_recipe changed = kind;
            uint32_t *word = rg_field_in(field, &changed);
            if (field->form && ((randgrid_numbers *)word)->count == 0)
                ((randgrid_numbers *)word)->values = &one;
            word += field->form ? 2 : 0; // the count
            *word = field->form && *word ? *word - 1 : field->choices ? !*word : *word ^ 1;
            const rg_differences found = rg_recipe_differences(&kind, &changed);
            if (field->attribute && rg_field_applies(field, &kind))
                assert_non_null(strstr(found.options, field->option));
            else
                assert_int_equal(found.count, 0);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_descriptor_is_whole),
        cmocka_unit_test(every_generator_and_every_transform_has_a_pinned_digest),
        cmocka_unit_test(an_encoding_gives_its_recipe_back_and_is_checked),
        cmocka_unit_test(a_change_to_any_field_that_applies_is_a_difference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
