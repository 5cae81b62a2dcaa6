// The command `print`, which prints values with no file.
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cli/commands.h"
#include "job/without_file.h"
#include "recipe/shape.h"
#include "text/parse.h"

typedef struct {
    const rg_type *type;
    rg_format format;
} printer;

static randgrid_status put(void *context, const void *values, size_t count) {
    const printer *self = context;
    if (self->format == RG_FORMAT_RAW)
        fwrite(values, self->type->bytes, count, stdout);
    for (size_t k = 0; self->format == RG_FORMAT_TEXT && k < count; k++)
        self->type->print((const char *)values + k * self->type->bytes, stdout);
    return ferror(stdout) ? RG_FAILURE("cannot write to standard output: %s", strerror(errno))
                          : RANDGRID_OK;
}

static randgrid_status box_of_path(const randgrid_recipe *recipe, uint64_t path, rg_box *box) {
    const uint64_t paths = recipe->nb * recipe->nt;
    if (path >= paths)
        return RG_REFUSAL("--path %" PRIu64 " is past the last path, which is number %" PRIu64,
                          path, paths - 1);
    const randgrid_box column = {
        .axes = 3, .start = {path / recipe->nt, 0, path % recipe->nt}, .count = {1, recipe->np, 1}};
    return rg_box_of(&(rg_axes){3, {recipe->nb, recipe->np, recipe->nt}}, &column, box);
}

static randgrid_status choose_box(const rg_options *options, const randgrid_recipe *recipe,
                                  rg_box *box) {
    const rg_layout layout = rg_layout_of(recipe);
    const uint64_t total = rg_value_count(&layout);
    if (options->path != UINT64_MAX)
        return box_of_path(recipe, options->path, box);
    if (options->select) {
        const rg_axes axes = rg_recipe_axes(recipe);
        randgrid_box selected;
        RG_TRY(rg_parse_selection(options->select, recipe, &selected));
        return rg_box_of(&axes, &selected, box);
    }
    if (options->first >= total)
        return RG_REFUSAL("--first %" PRIu64 " is past the last value, which is number %" PRIu64,
                          options->first, total - 1);
    *box = rg_box_of_run((rg_run){options->first, total - options->first});
    return RANDGRID_OK;
}

static randgrid_status choose_dataset(const rg_request *request, const rg_named_recipe **dataset) {
    const rg_options *options = &request->options;
    *dataset = options->variable_count == 1
                   ? rg_find_named_recipe(request->datasets, options->variables->variable)
                   : request->datasets.items;
    if (options->variable_count == 1 || request->datasets.count == 1)
        return RANDGRID_OK;
    return RG_REFUSAL("print shows one variable of a study: give just one --variable, such as '%s'",
                      (*dataset)->name + 1);
}

randgrid_status rg_print(const rg_request *request) {
    const rg_options *options = &request->options;
    const rg_named_recipe *dataset;
    RG_TRY(choose_dataset(request, &dataset));
    const randgrid_recipe *recipe = &dataset->recipe;
    if (dataset->sets_from_ranks)
        return RG_REFUSAL(
            "--sets ranks does not apply to print, which has no ranks: give a number");
    rg_box box;
    RG_TRY(choose_box(options, recipe, &box));
    printer self = {rg_type_of(recipe), options->format};
    if (self.format == RG_FORMAT_RAW)
        setvbuf(stdout, NULL, _IONBF, 0);
    return rg_job_slice(&request->job, recipe, &box, options->limit, put, &self);
}
