// randgrid print
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cli/commands.h"
#include "job/slice.h"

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

randgrid_status rg_print(const rg_request *request) {
    const rg_options *options = &request->options;
    const randgrid_recipe *recipe = &request->dataset.recipe;
    const rg_layout layout = rg_layout_of(recipe);
    const uint64_t total = rg_value_count(&layout);
    if (options->sets_from_ranks)
        return RG_REFUSAL(
            "--sets ranks does not apply to print, which has no ranks: give a number");
    if (options->first >= total)
        return RG_REFUSAL("--first %" PRIu64 " is past the last value, which is number %" PRIu64,
                          options->first, total - 1);
    printer self = {rg_type_of(recipe), options->format};
    if (self.format == RG_FORMAT_RAW)
        setvbuf(stdout, NULL, _IONBF, 0);
    const rg_run slice = {options->first, rg_smaller(options->limit, total - options->first)};
    return rg_job_slice(&request->job, recipe, slice, put, &self);
}
