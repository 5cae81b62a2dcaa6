#include "recipe/fields.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/status.h"

static const char *const generators[] = {"mrg32k3a",     "mtgp32-11213", "mtgp32-23209",
                                         "mtgp32-44497", "mt19937",      NULL};
static const char *const distributions[] = {"uniform", "exponential", "normal", "bits", NULL};
static const char *const types[] = {"float64", "float32", "uint32", NULL};
static const char *const spacings[] = {"packed", "substream", NULL};

enum {
    MRG = 1U << RANDGRID_MRG32K3A,
    MTGP = 1U << RANDGRID_MTGP32_11213 | 1U << RANDGRID_MTGP32_23209 | 1U << RANDGRID_MTGP32_44497,
    UNIFORM = 1U << RANDGRID_UNIFORM,
    EXPONENTIAL = 1U << RANDGRID_EXPONENTIAL,
    NORMAL = 1U << RANDGRID_NORMAL,
};

#define SPELLED(member, spelling, field_kind)                                                      \
    .name = #member, .option = (spelling), .kind = RG_FIELD_##field_kind,                          \
    .offset = offsetof(randgrid_recipe, member)
#define FIELD(member, field_kind) SPELLED(member, #member, field_kind)

// Whether a field applies depends on the generator and the distribution, so they come first.
const rg_field rg_fields[RG_FIELD_COUNT] = {
    {FIELD(generator, CHOICE), .choices = generators,
     .help = "mrg32k3a (default), mtgp32-11213, mtgp32[-23209], mtgp32-44497, mt19937"},
    {FIELD(distribution, CHOICE), .choices = distributions,
     .help = "uniform (default), exponential, normal, bits"},
    {FIELD(low, REAL), .distributions = UNIFORM, .help = "uniform: the lower bound (0)"},
    {FIELD(high, REAL), .distributions = UNIFORM, .help = "uniform: the upper bound (1)"},
    {FIELD(mean, REAL), .distributions = EXPONENTIAL | NORMAL,
     .help = "the mean of an exponential (1) or a normal (0)"},
    {FIELD(stddev, REAL), .distributions = NORMAL, .help = "normal: the standard deviation (1)"},
    {FIELD(type, CHOICE), .choices = types,
     .help = "float64 (default) or float32; bits are always uint32"},
    {FIELD(resolution, U32), .help = "32 (default), or 53 for two draws per float64 value"},
    {FIELD(nb, U64), .help = "blocks"},
    {FIELD(nt, U64), .help = "threads (paths) per block, at most 65536 (1)"},
    {FIELD(np, U64), .help = "points per thread"},
    {FIELD(seed, U64), .help = "MRG32k3a: a stream below 2^63. Twisters: a 32-bit seed"},
    {FIELD(offset, U64), .help = "draws to skip (0)"},
    {FIELD(state, STATE), .generators = MRG,
     .help = "MRG32k3a: the base state, or R's .Random.seed (12345 six times)"},
    {FIELD(substream, U64), .generators = MRG, .help = "MRG32k3a: a substream below 2^51 (0)"},
    {FIELD(spacing, CHOICE), .generators = MRG, .choices = spacings,
     .help = "MRG32k3a: packed (default), or a substream for each thread"},
    {FIELD(sets, U32), .generators = MTGP,
     .help = "MTGP32: parameter sets to use, or 'ranks' (the most allowed)"},
    {SPELLED(first_set, "first-set", U32), .generators = MTGP,
     .help = "MTGP32: the first parameter set, 0 to 127 (0)"},
    {SPELLED(sequence_version, "sequence-version", U32),
     .help = "which bits the transforms give (1)"},
};

const rg_field *rg_field_named(const char *name) {
    for (const rg_field *field = rg_fields; field < rg_fields + RG_FIELD_COUNT; field++)
        if (strcmp(field->name, name) == 0)
            return field;
    return NULL;
}

static bool is_among(uint32_t choice, uint32_t which) {
    return which == 0 || (which >> choice & 1);
}

bool rg_field_applies(const rg_field *field, const randgrid_recipe *recipe) {
    return is_among(recipe->generator, field->generators) &&
           is_among(recipe->distribution, field->distributions);
}

void rg_list_choices(const char *const *choices, uint32_t which, char *text, size_t capacity) {
    size_t remaining = 0;
    for (uint32_t k = 0; choices[k]; k++)
        remaining += is_among(k, which);
    text[0] = '\0';
    for (uint32_t k = 0; choices[k]; k++) {
        if (!is_among(k, which))
            continue;
        const size_t used = strlen(text);
        const char *joint = --remaining == 0 ? " or " : ", ";
        snprintf(text + used, capacity - used, "%s%s", used ? joint : "", choices[k]);
    }
}

randgrid_status rg_field_refuse(const rg_field *field, const randgrid_recipe *recipe) {
    const bool by_generator = !is_among(recipe->generator, field->generators);
    const char *const *choices = by_generator ? generators : distributions;
    char fitting[128];
    rg_list_choices(choices, by_generator ? field->generators : field->distributions, fitting,
                    sizeof fitting);
    return RG_FAIL(RANDGRID_BAD_RECIPE, "--%s does not apply to %s: leave it out, or use %s",
                   field->option, choices[by_generator ? recipe->generator : recipe->distribution],
                   fitting);
}

size_t rg_field_bytes(const rg_field *field) {
    if (field->kind == RG_FIELD_STATE)
        return 6 * sizeof(uint32_t);
    return field->kind == RG_FIELD_U64 || field->kind == RG_FIELD_REAL ? 8 : 4;
}

void rg_field_copy(const rg_field *field, randgrid_recipe *to, const randgrid_recipe *from) {
    memcpy(rg_field_in(field, to), rg_field_in(field, from), rg_field_bytes(field));
}

bool rg_field_equal(const rg_field *field, const randgrid_recipe *a, const randgrid_recipe *b) {
    return memcmp(rg_field_in(field, a), rg_field_in(field, b), rg_field_bytes(field)) == 0;
}

void rg_real_text(double value, char text[RG_FIELD_TEXT_BYTES]) {
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, RG_FIELD_TEXT_BYTES, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            return;
    }
}

void rg_field_text(const rg_field *field, const randgrid_recipe *recipe,
                   char text[RG_FIELD_TEXT_BYTES]) {
    const void *value = rg_field_in(field, recipe);
    const uint32_t *words = value;
    switch (field->kind) {
    case RG_FIELD_CHOICE:
        snprintf(text, RG_FIELD_TEXT_BYTES, "%s", field->choices[*words]);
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
    }
}
