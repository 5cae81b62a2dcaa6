// Prints JSON: the seconds that a recipe's first value takes in a new process, and then its rate.
//
//     bench_recipe cpu|gpu RECIPE...     exit 77 if there is no GPU
//
// A GPU fills the whole dataset at once. A CPU goes through it with a buffer that stays in cache.
#include <string.h>

#include "cli/options.h"
#include "text/read_table.h"
#include "timing.h"

enum { AT_ONCE = 8192 };

typedef struct {
    uint64_t count;
    randgrid_prepared *prepared;
    randgrid_cursor *cursor;
    void *values;
} contest;

static void fill(void *context) {
    const contest *self = context;
    if (self->prepared)
        CHECK(randgrid_prepared_fill(self->prepared, 0, self->count, self->values, NULL));
    for (uint64_t first = 0; !self->prepared && first < self->count; first += AT_ONCE)
        CHECK(randgrid_cursor_fill(self->cursor, first, rg_min_u64(AT_ONCE, self->count - first),
                                   self->values));
}

static void read_table(rg_options *options) {
    const rg_field *field;
    rg_read_table table;
    FILE *file = fopen(options->table, "re");
    CHECK(!file || rg_request_table_field(&options->recipe, NULL, &field) ||
          rg_table_read(file, field->form, &table) ||
          rg_keep_numbers(table.values, table.count, rg_field_in(field, &options->recipe.typed)));
    options->recipe.given[field - rg_fields] = true;
    fclose(file);
}

int main(int argc, char **argv) {
    rg_options options;
    randgrid_recipe recipe;
    CHECK(argc < 2 || rg_options_parse(argc - 1, argv + 1, RG_TAKES_RECIPE, &options));
    if (options.table)
        read_table(&options);
    const double started = rg_now();
    CHECK(rg_recipe_of_request(&options.recipe, NULL, &recipe));
    const double opening = rg_now() - started;
    const rg_layout layout = rg_layout_of(&recipe);
    const bool on_gpu = strcmp(argv[1], "gpu") == 0;
    contest self = {.count = rg_value_count(&layout)};
    if (on_gpu && randgrid_prepare_device(&recipe, &self.prepared) == RANDGRID_NO_DEVICE)
        return EXIT_NO_GPU;
    CHECK(randgrid_cursor_open(&recipe, &self.cursor));
    self.values = allocate(on_gpu, (on_gpu ? self.count : AT_ONCE) * layout.value_bytes);
    printf("{\"opening\": %.4g, \"rate\": %.4g}\n", opening,
           (double)self.count / median_seconds(on_gpu, fill, &self, on_gpu ? 3 : 1));
    return 0;
}
