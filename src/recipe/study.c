#include "recipe/study.h"

#include <inttypes.h>

#include "base/strings.h"
#include "recipe/encoding.h"
#include "recipe/shape.h"
#include "recipe/streams.h"

randgrid_status rg_take_variable_name(const char *text, char name[RANDGRID_NAME_BYTES]) {
    RG_TRY(rg_take_name("a variable's name", text, name));
    if (strcmp(name, RG_STUDY_GROUP) == 0)
        return RG_BAD_RECIPE("--variable: the name '%s' is taken by the file's own records", name);
    return rg_check_netcdf_name("variable", name);
}

randgrid_status rg_check_variable_count(size_t count) {
    if (count <= RANDGRID_MAX_VARIABLES)
        return RANDGRID_OK;
    return RG_BAD_RECIPE("a study has at most %d variables. Inputs of one distribution can be one "
                         "variable with another axis",
                         RANDGRID_MAX_VARIABLES);
}

// The groups of options that exclude each other, such as --shape and --count. When a variable gives
// one option of a group, the study's common options of that group do not apply to the variable.
// --nb, --nt and --np belong together, so they do not exclude each other.
typedef enum { NO_GROUP, SIZE_GROUP, STREAM_GROUP, TABLE_GROUP } option_group;

static option_group group_of(const rg_field *field) {
    const char *name = field->name;
    if (field->is_of_layout || strcmp(name, "shape") == 0 || strcmp(name, "count") == 0)
        return SIZE_GROUP;
    if (strcmp(name, "stream") == 0 || strcmp(name, "no_stream") == 0)
        return STREAM_GROUP;
    return strcmp(name, "table") == 0 || strcmp(name, "weights") == 0 ? TABLE_GROUP : NO_GROUP;
}

static bool overrides(const rg_recipe_request *own, const rg_field *common) {
    RG_EACH_FIELD (field) {
        const bool is_alternative = group_of(field) != NO_GROUP &&
                                    group_of(field) == group_of(common) &&
                                    !(field->is_of_layout && common->is_of_layout);
        if (own->given[field - rg_fields] && (field == common || is_alternative))
            return true;
    }
    return false;
}

void rg_add_common_options(rg_recipe_request *own, const rg_recipe_request *common) {
    const rg_recipe_request alone = *own;
    RG_EACH_FIELD (field)
        if (common->given[field - rg_fields] && !overrides(&alone, field)) {
            own->given[field - rg_fields] = true;
            rg_field_copy(field, &own->typed, &common->typed);
        }
}

rg_recipe_request rg_shared_options(const randgrid_variable *variables, size_t count) {
    static const char *const names[] = {"generator", "seed", "replicate", "epoch", "shape",
                                        "count",     "nb",   "nt",        "np"};
    rg_recipe_request shared = {.typed = *variables->recipe};
    for (size_t k = 0; k < RG_LENGTH(names); k++) {
        const rg_field *field = rg_field_named(names[k]);
        bool is_shared = true;
        for (const randgrid_variable *each = variables; each < variables + count; each++)
            is_shared &= rg_field_is_recorded(field, each->recipe) &&
                         rg_field_equal(field, each->recipe, &shared.typed) &&
                         (!field->is_of_layout || rg_is_sized_by_layout(each->recipe));
        shared.given[field - rg_fields] = is_shared;
    }
    return shared;
}

// Returns the axis of this name in a recipe's shape, or NULL.
static const randgrid_axis *axis_named(const randgrid_recipe *recipe, const char *name) {
    for (int axis = 0; axis < rg_shape_axes(recipe); axis++)
        if (strcmp(recipe->shape[axis].name, name) == 0)
            return &recipe->shape[axis];
    return NULL;
}

static bool have_same_axes(const randgrid_recipe *a, const randgrid_recipe *b) {
    bool is_same = rg_shape_axes(a) == rg_shape_axes(b);
    for (int axis = 0; axis < rg_shape_axes(a); axis++)
        is_same &= axis_named(b, a->shape[axis].name) != NULL;
    return is_same;
}

static bool has_only_axes_of(const randgrid_recipe *typed, const randgrid_variable *study,
                             size_t count) {
    for (int axis = 0; axis < rg_shape_axes(typed); axis++) {
        bool is_known = false;
        for (size_t k = 0; k < count; k++)
            is_known |= axis_named(study[k].recipe, typed->shape[axis].name) != NULL;
        if (!is_known)
            return false;
    }
    return true;
}

randgrid_status rg_adapt_common_size(rg_recipe_request *common, const randgrid_recipe *own,
                                     const randgrid_variable *study, size_t count) {
    const randgrid_recipe typed = common->typed;
    if (rg_is_given(common, "shape") && has_only_axes_of(&typed, study, count)) {
        if (have_same_axes(own, &typed))
            return RANDGRID_OK;
        const rg_field *shape = rg_field_named("shape");
        rg_field_copy(shape, &common->typed, own);
        common->given[shape - rg_fields] = rg_shape_axes(own) > 0;
        for (int axis = 0; axis < rg_shape_axes(own); axis++) {
            const randgrid_axis *resized = axis_named(&typed, own->shape[axis].name);
            common->typed.shape[axis] = resized ? *resized : own->shape[axis];
        }
        return RANDGRID_OK;
    }
    for (size_t k = 0; k < count && rg_gives_size(common); k++)
        if (!have_same_axes(own, study[k].recipe))
            return RG_BAD_RECIPE("its axes are not those of '%s', so one size cannot suit both. A "
                                 "--shape of the study's own axes changes their lengths, and any "
                                 "other size must be given to each variable itself",
                                 study[k].name);
    return RANDGRID_OK;
}

// netCDF would take a variable with an axis's name for the coordinates along that axis.
static randgrid_status check_is_no_axis(const char *name, const randgrid_recipe *recipe) {
    for (int axis = 0; axis < rg_recipe_axes(recipe).count; axis++)
        if (strcmp(name, rg_axis_name(recipe, axis)) == 0)
            return RG_BAD_RECIPE("'%s' cannot name both an axis and %s", name,
                                 strcmp(name, RG_STUDY_GROUP) ? "a variable"
                                                              : "the file's own records");
    return RANDGRID_OK;
}

static randgrid_status check_axes_agree(const randgrid_variable *a, const randgrid_variable *b) {
    const rg_axes of_a = rg_recipe_axes(a->recipe);
    const rg_axes of_b = rg_recipe_axes(b->recipe);
    for (int j = 0; j < of_a.count; j++)
        for (int k = 0; k < of_b.count; k++)
            if (strcmp(rg_axis_name(a->recipe, j), rg_axis_name(b->recipe, k)) == 0 &&
                of_a.lengths[j] != of_b.lengths[k])
                return RG_BAD_RECIPE("the axis '%s' has the length %" PRIu64 " in '%s' and %" PRIu64
                                     " in '%s'. Variables share the axes of one name, so give one "
                                     "of the two another name in its --shape",
                                     rg_axis_name(a->recipe, j), of_a.lengths[j], a->name,
                                     of_b.lengths[k], b->name);
    return RANDGRID_OK;
}

static bool shared_draws_before(const randgrid_variable *a, const randgrid_variable *b) {
    return a->earlier && b->earlier && rg_draws_in_common(a->earlier, b->earlier).draws > 0;
}

static randgrid_status check_independent(const randgrid_variable *a, const randgrid_variable *b) {
    if (rg_draws_in_common(a->recipe, b->recipe).draws == 0 ||
        (a->has_own_stream && b->has_own_stream) || shared_draws_before(a, b))
        return RANDGRID_OK;
    return RG_BAD_RECIPE("the variables '%s' and '%s' would be made of the same draws. An "
                         "independent input takes %s. To share draws on purpose, give %s to each "
                         "of the two variables itself",
                         a->name, b->name, rg_another_input(b->recipe),
                         b->recipe->no_stream ? "--no-stream" : "that --stream");
}

randgrid_status rg_check_last_variable(const randgrid_variable *variables, size_t count) {
    const randgrid_variable *last = &variables[count - 1];
    RG_TRY(rg_check_variable_count(count));
    RG_TRY(check_is_no_axis(RG_STUDY_GROUP, last->recipe));
    RG_TRY(check_is_no_axis(last->name, last->recipe));
    for (const randgrid_variable *other = variables; other < last; other++) {
        if (strcmp(other->name, last->name) == 0)
            return RG_BAD_RECIPE("the study already has a variable named '%s'", last->name);
        RG_TRY(check_is_no_axis(last->name, other->recipe));
        RG_TRY(check_is_no_axis(other->name, last->recipe));
        RG_TRY(check_axes_agree(other, last));
        RG_TRY(check_independent(other, last));
    }
    return RANDGRID_OK;
}
