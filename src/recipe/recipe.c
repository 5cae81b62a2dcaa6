#include "recipe/recipe.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/strings.h"

static rg_choice generators(uint32_t number) {
    if (number >= RG_GENERATOR_COUNT)
        return (rg_choice){0};
    const rg_generator *generator = rg_generators[number];
    return (rg_choice){generator->name, generator->alias, generator->help, generator->parameters};
}

static rg_choice distributions(uint32_t number) {
    if (number >= RG_DISTRIBUTION_COUNT)
        return (rg_choice){0};
    const rg_distribution *distribution = rg_distributions[number];
    return (rg_choice){distribution->name, NULL, distribution->help, distribution->parameters};
}

static rg_choice types(uint32_t number) {
    if (number >= RG_TYPE_COUNT)
        return (rg_choice){0};
    return (rg_choice){.name = rg_types[number].name, .alias = rg_types[number].alias};
}

static rg_choice spacings(uint32_t number) {
    static const char *const names[] = {"packed", "substream"};
    return (rg_choice){.name = number < RG_LENGTH(names) ? names[number] : NULL};
}

static rg_choice scrambles(uint32_t number) {
    static const rg_choice all[] = {
        [RANDGRID_OWEN] = {.name = "owen", .help = "scrambled, in their usual order"},
        [RANDGRID_UNSCRAMBLED] = {.name = "none",
                                  .help = "the plain Sobol points; it takes no seed"},
        [RANDGRID_SHUFFLED] = {.name = "shuffled",
                               .help = "as owen, in an order that makes streams independent"}};
    return number < RG_LENGTH(all) ? all[number] : (rg_choice){0};
}

#define NAMED(member, option_name, attribute_name, field_kind, version)                            \
    .name = #member, .option = (option_name), .attribute = (attribute_name),                       \
    .kind = RG_FIELD_##field_kind, .offset = offsetof(randgrid_recipe, member),                    \
    .bytes = sizeof((randgrid_recipe *)0)->member, .format_version = (version)
#define SPELLED(member, option_name, field_kind, version)                                          \
    NAMED(member, option_name, #member, field_kind, version)
#define FIELD(member, field_kind, version) SPELLED(member, #member, field_kind, version)

// Whether a field applies depends on the generator and the distribution, so they come first.
// Recipes' checksums depend on the order of the fields of each format version, and on the defaults
// of the optional fields, so neither may change.
const rg_field rg_fields[RG_FIELD_COUNT] = {
    {FIELD(generator, CHOICE, 1), .choices = generators, .help = "by default, the first of:"},
    {FIELD(distribution, CHOICE, 1), .choices = distributions, .help = "by default, the first of:"},
    {FIELD(low, REAL, 1), .owner = RG_OF_DISTRIBUTIONS},
    {FIELD(high, REAL, 1), .owner = RG_OF_DISTRIBUTIONS, .default_value = 1},
    {FIELD(mean, REAL, 1), .owner = RG_OF_DISTRIBUTIONS},
    {FIELD(stddev, REAL, 1), .owner = RG_OF_DISTRIBUTIONS, .default_value = 1},
    {FIELD(type, CHOICE, 1), .choices = types,
     .help = "by default, the first that suits the distribution:"},
    {FIELD(resolution, U32, 1), .zero_is_unset = true,
     .help = "random bits in a value: 53 takes two draws, and 32 one (53 where possible)"},
    {FIELD(nb, U64, 1), .is_of_layout = true, .default_value = 1,
     .help = "in place of a shape: the number of blocks of paths"},
    {FIELD(nt, U64, 1), .is_of_layout = true, .default_value = 1,
     .help = "the paths (threads) in each block, at most 65536 (1)"},
    {FIELD(np, U64, 1), .is_of_layout = true, .default_value = 1,
     .help = "the points in each path"},
    {FIELD(seed, U64, 1), .help = "see --generator for its range"},
    {FIELD(offset, U64, 1),
     .help = "draws to skip, given with --resolution; for sobol, paths to skip (0)"},
    {FIELD(state, STATE, 1), .owner = RG_OF_GENERATORS},
    {NAMED(first_substream, "first-substream", "substream", U64, 1), .owner = RG_OF_GENERATORS},
    {FIELD(spacing, CHOICE, 1), .owner = RG_OF_GENERATORS, .choices = spacings},
    {FIELD(sets, U32, 1), .owner = RG_OF_GENERATORS, .zero_is_unset = true},
    {SPELLED(first_set, "first-set", U32, 1), .owner = RG_OF_GENERATORS},
    {SPELLED(sequence_version, "sequence-version", U32, 1), .zero_is_unset = true,
     .default_value = RG_SEQUENCE_VERSION,
     .help = "which bits the normals and exponentials have; 1 is slower (2)"},
    {FIELD(stream, TEXT, 2), .is_optional = true,
     .help = "names one independent input of a study (the distribution's name)"},
    {NAMED(no_stream, "no-stream", NULL, FLAG, 1), .is_optional = true,
     .help = "take the generator's own sequence, to compare with another library"},
    {FIELD(replicate, U32, 2), .is_optional = true,
     .help = "numbers one independent repetition of the study (0)"},
    {FIELD(epoch, U64, 3), .owner = RG_OF_GENERATORS, .is_optional = true},
    {FIELD(shape, SHAPE, 2), .is_optional = true,
     .help = "the axes, with the paths first: path=2^20,step=64 or 512,512,512"},
    {FIELD(mu, REAL, 2), .owner = RG_OF_DISTRIBUTIONS},
    {FIELD(sigma, REAL, 2), .owner = RG_OF_DISTRIBUTIONS},
    {FIELD(alpha, REAL, 2), .owner = RG_OF_DISTRIBUTIONS},
    {FIELD(beta, REAL, 2), .owner = RG_OF_DISTRIBUTIONS},
    {FIELD(scale, REAL, 2), .owner = RG_OF_DISTRIBUTIONS},
    {FIELD(dof, REAL, 2), .owner = RG_OF_DISTRIBUTIONS},
    {FIELD(trials, U64, 2), .owner = RG_OF_DISTRIBUTIONS},
    {FIELD(probability, REAL, 2), .owner = RG_OF_DISTRIBUTIONS},
    {FIELD(min, I64, 2), .owner = RG_OF_DISTRIBUTIONS},
    {FIELD(max, I64, 2), .owner = RG_OF_DISTRIBUTIONS},
    {FIELD(table, NUMBERS, 2), .owner = RG_OF_DISTRIBUTIONS, .form = &rg_table_form},
    {FIELD(weights, NUMBERS, 2), .owner = RG_OF_DISTRIBUTIONS, .form = &rg_weights_form},
    {FIELD(scramble, CHOICE, 2), .owner = RG_OF_GENERATORS, .choices = scrambles},
    {SPELLED(first_dimension, "first-dimension", U32, 2), .owner = RG_OF_GENERATORS},
    {FIELD(bridge, FLAG, 2), .owner = RG_OF_DISTRIBUTIONS, .is_optional = true},
    {FIELD(correlation, NUMBERS, 2), .owner = RG_OF_DISTRIBUTIONS, .is_optional = true,
     .form = &rg_matrix_form},
    {FIELD(times, NUMBERS, 3), .owner = RG_OF_DISTRIBUTIONS, .is_optional = true,
     .form = &rg_times_form},
    {FIELD(factors, U32, 2), .owner = RG_OF_DISTRIBUTIONS, .is_optional = true},
    {FIELD(count, U64, 1), .is_optional = true, .zero_is_unset = true,
     .help = "in place of a shape: the number of values, stored with one axis"},
};

const rg_field *rg_field_named(const char *name) {
    RG_EACH_FIELD (field)
        if (strcmp(field->name, name) == 0)
            return field;
    return NULL;
}

const rg_field *rg_field_of_attribute(const char *attribute) {
    RG_EACH_FIELD (field)
        if (field->attribute && strcmp(field->attribute, attribute) == 0)
            return field;
    return NULL;
}

rg_choices *rg_field_owners(const rg_field *field) {
    return field->owner == RG_OF_GENERATORS ? generators : distributions;
}

static rg_choice owner_in(const rg_field *field, const randgrid_recipe *recipe) {
    return rg_field_owners(field)(field->owner == RG_OF_GENERATORS ? recipe->generator
                                                                   : recipe->distribution);
}

const rg_parameter *rg_field_parameter(const rg_field *field, rg_choice owner) {
    for (const rg_parameter *each = owner.parameters; each && each->help; each++)
        if (each->offset == field->offset)
            return each;
    return NULL;
}

const rg_numbers_form *rg_form_in(const rg_field *field, const randgrid_recipe *recipe) {
    return field->form == &rg_table_form && recipe->distribution == RANDGRID_HISTOGRAM
               ? &rg_histogram_form
               : field->form;
}

bool rg_field_applies(const rg_field *field, const randgrid_recipe *recipe) {
    return field->owner == RG_OF_EVERY_RECIPE || rg_field_parameter(field, owner_in(field, recipe));
}

rg_choice_list rg_list_choices(rg_choices *choices, uint32_t which) {
    rg_choice_list list = {""};
    size_t remaining = 0;
    for (uint32_t k = 0; choices(k).name; k++)
        remaining += which >> k & 1;
    for (uint32_t k = 0; remaining > 0; k++) {
        if (!(which >> k & 1))
            continue;
        const size_t used = strlen(list.text);
        const char *joint = --remaining == 0 ? " or " : ", ";
        snprintf(list.text + used, sizeof list.text - used, "%s%s", used ? joint : "",
                 choices(k).name);
    }
    return list;
}

randgrid_status rg_field_refuse(const rg_field *field, const randgrid_recipe *recipe) {
    rg_choices *owners = rg_field_owners(field);
    uint32_t fitting = 0;
    for (uint32_t k = 0; owners(k).name; k++)
        fitting |= rg_field_parameter(field, owners(k)) ? 1U << k : 0;
    return RG_BAD_RECIPE("--%s does not apply to %s: leave it out, or use %s", field->option,
                         owner_in(field, recipe).name, rg_list_choices(owners, fitting).text);
}

void rg_field_set(const rg_field *field, randgrid_recipe *recipe, double number) {
    void *value = rg_field_in(field, recipe);
    if (field->kind == RG_FIELD_REAL)
        *(double *)value = number;
    else if (field->kind == RG_FIELD_U64)
        *(uint64_t *)value = isnan(number) ? UINT64_MAX : (uint64_t)number;
    else if (field->kind == RG_FIELD_I64)
        *(int64_t *)value = isnan(number) ? INT64_MIN : (int64_t)number;
    else if (field->kind == RG_FIELD_NUMBERS || number == 0)
        memset(value, 0, field->bytes);
    else
        for (size_t k = 0; k < field->bytes / sizeof(uint32_t); k++)
            ((uint32_t *)value)[k] = (uint32_t)number;
}

static double default_in(const rg_field *field, const randgrid_recipe *recipe) {
    const rg_parameter *own = field->owner == RG_OF_EVERY_RECIPE
                                  ? NULL
                                  : rg_field_parameter(field, owner_in(field, recipe));
    return own ? own->default_value : field->default_value;
}

void rg_field_reset(const rg_field *field, randgrid_recipe *recipe) {
    rg_field_set(field, recipe, default_in(field, recipe));
}

bool rg_field_is_missing(const rg_field *field, const randgrid_recipe *recipe) {
    if (!isnan(default_in(field, recipe)))
        return false;
    randgrid_recipe missing;
    rg_field_set(field, &missing, NAN);
    return rg_field_equal(field, recipe, &missing);
}

void rg_field_copy(const rg_field *field, randgrid_recipe *to, const randgrid_recipe *from) {
    memcpy(rg_field_in(field, to), rg_field_in(field, from), field->bytes);
}

bool rg_field_equal(const rg_field *field, const randgrid_recipe *a, const randgrid_recipe *b) {
    return memcmp(rg_field_in(field, a), rg_field_in(field, b), field->bytes) == 0;
}

size_t rg_count_numbers(const randgrid_recipe *recipe) {
    size_t count = 0;
    RG_EACH_FIELD (field)
        if (field->kind == RG_FIELD_NUMBERS)
            count += ((const randgrid_numbers *)rg_field_in(field, recipe))->count;
    return count;
}

void rg_real_text(double value, char text[RG_FIELD_TEXT_BYTES]) {
    RG_IN_C_LOCALE;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, RG_FIELD_TEXT_BYTES, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            return;
    }
}

static void shape_text(const randgrid_axis *shape, char text[RG_FIELD_TEXT_BYTES]) {
    text[0] = '\0';
    for (int axis = 0; axis < RANDGRID_MOST_AXES && shape[axis].length > 0; axis++) {
        const size_t used = strlen(text);
        snprintf(text + used, RG_FIELD_TEXT_BYTES - used, "%s%s=%" PRIu64, axis ? "," : "",
                 shape[axis].name, shape[axis].length);
    }
}

bool rg_field_text_is_exact(const rg_field *field, const randgrid_recipe *recipe) {
    enum { MAX_TYPED = RG_FIELD_TEXT_BYTES / 26 };
    const randgrid_numbers *numbers = rg_field_in(field, recipe);
    return field->kind != RG_FIELD_NUMBERS || numbers->count == 0 ||
           (rg_columns_of(field->form, *numbers) == 1 && numbers->count <= MAX_TYPED);
}

static void numbers_text(const rg_field *field, const randgrid_recipe *recipe,
                         char text[RG_FIELD_TEXT_BYTES]) {
    const randgrid_numbers *numbers = rg_field_in(field, recipe);
    text[0] = '\0';
    if (!rg_field_text_is_exact(field, recipe)) {
        snprintf(text, RG_FIELD_TEXT_BYTES, "%" PRIu64 " rows of %s",
                 numbers->count / rg_columns_of(field->form, *numbers),
                 rg_form_in(field, recipe)->row_words);
        return;
    }
    for (size_t k = 0; k < numbers->count; k++) {
        char number[RG_FIELD_TEXT_BYTES];
        rg_real_text(numbers->values[k], number);
        text = stpcpy(stpcpy(text, k ? "," : ""), number);
    }
}

void rg_field_text(const rg_field *field, const randgrid_recipe *recipe,
                   char text[RG_FIELD_TEXT_BYTES]) {
    const void *value = rg_field_in(field, recipe);
    const uint32_t *words = value;
    switch (field->kind) {
    case RG_FIELD_CHOICE:
        snprintf(text, RG_FIELD_TEXT_BYTES, "%s", field->choices(*words).name);
        break;
    case RG_FIELD_FLAG:
        snprintf(text, RG_FIELD_TEXT_BYTES, "%s", *words ? "yes" : "no");
        break;
    case RG_FIELD_U32:
        snprintf(text, RG_FIELD_TEXT_BYTES, "%u", *words);
        break;
    case RG_FIELD_U64:
        snprintf(text, RG_FIELD_TEXT_BYTES, "%" PRIu64, *(const uint64_t *)value);
        break;
    case RG_FIELD_REAL:
        rg_real_text(*(const double *)value, text);
        break;
    case RG_FIELD_STATE:
        snprintf(text, RG_FIELD_TEXT_BYTES, "%u,%u,%u,%u,%u,%u", words[0], words[1], words[2],
                 words[3], words[4], words[5]);
        break;
    case RG_FIELD_TEXT:
        snprintf(text, RG_FIELD_TEXT_BYTES, "%s", (const char *)value);
        break;
    case RG_FIELD_SHAPE:
        shape_text(value, text);
        break;
    case RG_FIELD_I64:
        snprintf(text, RG_FIELD_TEXT_BYTES, "%" PRId64, *(const int64_t *)value);
        break;
    case RG_FIELD_NUMBERS:
        numbers_text(field, recipe, text);
        break;
    }
}

uint32_t rg_types_giving(rg_number_kind kind) {
    uint32_t which = 0;
    for (uint32_t type = 0; type < RG_TYPE_COUNT; type++)
        which |= rg_types[type].kind == kind ? 1U << type : 0;
    return which;
}

randgrid_recipe rg_recipe_default(uint32_t generator, uint32_t distribution) {
    randgrid_recipe recipe = {.generator = generator, .distribution = distribution};
    RG_EACH_FIELD (field)
        if (field->offset != offsetof(randgrid_recipe, generator) &&
            field->offset != offsetof(randgrid_recipe, distribution))
            rg_field_reset(field, &recipe);
    if (distribution < RG_DISTRIBUTION_COUNT)
        recipe.type = (uint32_t)__builtin_ctz(rg_types_giving(rg_distribution_of(&recipe)->gives));
    return recipe;
}

randgrid_status rg_recipe_check_initialised(const randgrid_recipe *recipe) {
    if (!recipe)
        return RG_REFUSAL("the recipe is NULL");
    if (recipe->sequence_version == 0)
        return RG_BAD_RECIPE("the recipe was not set up by randgrid_recipe_init(): its "
                             "sequence_version is 0");
    return RANDGRID_OK;
}

void rg_recipe_take_examples(randgrid_recipe *recipe, bool all) {
    const rg_choice distribution = rg_field_named("distribution")->choices(recipe->distribution);
    RG_EACH_FIELD (field) {
        const rg_parameter *parameter = rg_field_parameter(field, distribution);
        if (!parameter || field->is_optional || (!all && isfinite(parameter->default_value)))
            continue;
        if (field->kind == RG_FIELD_NUMBERS)
            *(randgrid_numbers *)rg_field_in(field, recipe) = parameter->example_numbers;
        else
            rg_field_set(field, recipe, parameter->example);
    }
}
