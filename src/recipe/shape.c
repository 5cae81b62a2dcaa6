#include "recipe/shape.h"

#include <stdio.h>
#include <string.h>

#include "base/strings.h"

int rg_shape_axes(const randgrid_recipe *recipe) {
    int axes = 0;
    while (axes < RANDGRID_MOST_AXES && recipe->shape[axes].length > 0)
        axes++;
    return axes;
}

randgrid_status rg_check_netcdf_name(const char *option, const char *name) {
    const unsigned char first = (unsigned char)name[0];
    const bool is_letter = (first | 0x20) >= 'a' && (first | 0x20) <= 'z';
    if (strchr(name, '/'))
        return RG_BAD_RECIPE("--%s: HDF5 cannot hold the slash in the name '%s'", option, name);
    if (!(is_letter || (first >= '0' && first <= '9') || first == '_' || first >= 0x80) ||
        name[strlen(name) - 1] == ' ')
        return RG_BAD_RECIPE("--%s: netCDF cannot hold the name '%s', which must start with a "
                             "letter, a digit or _, and not end in a space",
                             option, name);
    if (strpbrk(name, ",="))
        return RG_BAD_RECIPE("--%s: the name '%s' cannot have a comma or =", option, name);
    if (strcmp(name, "values") == 0 || strcmp(name, "checksums") == 0 || strcmp(name, "done") == 0)
        return RG_BAD_RECIPE("--%s: the name '%s' is taken by one of the file's datasets", option,
                             name);
    return RANDGRID_OK;
}

static randgrid_status resolve_name(randgrid_axis *shape, int axis) {
    char *name = shape[axis].name;
    if (!name[0])
        snprintf(name, RANDGRID_NAME_BYTES, "axis_%d", axis);
    RG_TRY(rg_take_name("--shape: an axis's name", name, name));
    for (int earlier = 0; earlier < axis; earlier++)
        if (strcmp(name, shape[earlier].name) == 0)
            return RG_BAD_RECIPE("--shape has two axes named '%s'", name);
    return rg_check_netcdf_name("shape", name);
}

randgrid_status rg_shape_lay_out(randgrid_recipe *recipe) {
    const int axes = rg_shape_axes(recipe);
    uint64_t values = 1;
    for (int axis = 0; axis < axes; axis++) {
        RG_TRY(resolve_name(recipe->shape, axis));
        if (recipe->shape[axis].length > RG_MAX_VALUES / values)
            return RG_BAD_RECIPE("--shape has more than 2^60 values");
        values *= recipe->shape[axis].length;
    }
    for (int axis = axes; axis < RANDGRID_MOST_AXES; axis++) {
        if (recipe->shape[axis].length > 0 || recipe->shape[axis].name[0])
            return RG_BAD_RECIPE("--shape: axis %d has the length 0", axes);
        recipe->shape[axis] = (randgrid_axis){0};
    }
    if (axes > 0) {
        recipe->nb = axes > 1 ? recipe->shape[0].length : 1;
        recipe->nt = 1;
        recipe->np = values / recipe->nb;
    }
    return RANDGRID_OK;
}

void rg_shape_choose_spacing(randgrid_recipe *recipe) {
    if (rg_shape_axes(recipe) > 1 && rg_field_applies(rg_field_named("spacing"), recipe))
        recipe->spacing = RANDGRID_SUBSTREAM;
}

rg_axes rg_recipe_axes(const randgrid_recipe *recipe) {
    if (recipe->count > 0)
        return (rg_axes){1, {recipe->count}};
    rg_axes axes = {.count = rg_shape_axes(recipe)};
    for (int axis = 0; axis < axes.count; axis++)
        axes.lengths[axis] = recipe->shape[axis].length;
    return axes.count ? axes : (rg_axes){3, {recipe->nb, recipe->np, recipe->nt}};
}

const char *rg_axis_name(const randgrid_recipe *recipe, int axis) {
    static const char *const layout_names[] = {"block", "point", "thread"};
    if (recipe->count > 0)
        return "point";
    return rg_shape_axes(recipe) ? recipe->shape[axis].name : layout_names[axis];
}
