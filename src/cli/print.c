// randgrid print: a slice on standard output.
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/backend.h"
#include "cpu/cursor.h"

enum { BUFFER_BYTES = 256 << 10 }; // stays in a core's own cache

typedef struct {
    const randgrid_recipe *recipe;
    rg_run slice;
    rg_format format;
} printer;

static randgrid_status put(const printer *self, const void *values, size_t count) {
    if (self->format == RG_FORMAT_RAW)
        fwrite(values, rg_value_bytes(self->recipe), count, stdout);
    else if (self->recipe->type == RANDGRID_FLOAT64)
        for (size_t k = 0; k < count; k++)
            printf("%.17g\n", ((const double *)values)[k]);
    else if (self->recipe->type == RANDGRID_FLOAT32)
        for (size_t k = 0; k < count; k++)
            printf("%.9g\n", (double)((const float *)values)[k]);
    else
        for (size_t k = 0; k < count; k++)
            printf("%" PRIu32 "\n", ((const uint32_t *)values)[k]);
    return ferror(stdout) ? RG_FAILURE("cannot write to standard output: %s", strerror(errno))
                          : RANDGRID_OK;
}

static randgrid_status put_tile(void *context, const rg_tile *tile) {
    const printer *self = context;
    const rg_run part = rg_overlap(self->slice, tile->range);
    return put(self, tile->values + (part.first - tile->range.first) * rg_value_bytes(self->recipe),
               part.count);
}

static randgrid_status print_by_tiles(printer *self, const rg_backend *backend) {
    const uint64_t first = self->slice.first / RG_TILE_VALUES;
    rg_run run = {first, rg_divide_up(rg_run_end(self->slice), RG_TILE_VALUES) - first};
    const rg_run_list tiles = rg_run_list_of(&run);
    return rg_backend_visit(backend, self->recipe, &tiles, true, put_tile, self);
}

static randgrid_status print_by_cursor(const printer *self, const rg_kernels *kernels) {
    static alignas(4096) char buffer[BUFFER_BYTES];
    const size_t most = sizeof buffer / rg_value_bytes(self->recipe);
    const uint64_t end = rg_run_end(self->slice);
    randgrid_cursor cursor;
    randgrid_status status = rg_cursor_open(&cursor, self->recipe, kernels);
    for (uint64_t first = self->slice.first; status == RANDGRID_OK && first < end; first += most) {
        const rg_run part = {first, rg_smaller(most, end - first)};
        status = rg_cursor_fill(&cursor, part, buffer) ? RG_FAILED : put(self, buffer, part.count);
    }
    rg_cursor_close(&cursor);
    return status;
}

randgrid_status rg_print(rg_request *request) {
    const rg_options *options = &request->options;
    const uint64_t total = rg_value_count(&request->dataset.recipe);
    if (options->sets_from_ranks)
        return RG_REFUSAL(
            "--sets ranks does not apply to print, which has no ranks: give a number");
    if (options->first >= total)
        return RG_REFUSAL("--first %" PRIu64 " is past the last value, which is number %" PRIu64,
                          options->first, total - 1);
    printer self = {&request->dataset.recipe,
                    {options->first, rg_smaller(options->limit, total - options->first)},
                    options->format};
    rg_backend backend;
    RG_TRY(rg_backend_choose_alone(request, &backend));
    if (self.format == RG_FORMAT_RAW)
        setvbuf(stdout, NULL, _IONBF, 0);
    // Threads that take a twister's tiles in turn would each step through all of them.
    if (backend.is_gpu || (backend.threads > 1 && rg_is_mrg(self.recipe)))
        return print_by_tiles(&self, &backend);
    return print_by_cursor(&self, backend.kernels);
}
