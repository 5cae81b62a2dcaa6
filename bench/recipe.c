// Times randgrid's fills. It reads one request on each line, and answers each with a line of JSON:
// the seconds that resolving the recipe took, and the values made in a second.
//
//     bench_recipe cpu|gpu
//
//     fill RECIPE...                 the dataset in storage order
//     unprepared RECIPE...           the same by randgrid_fill_device(), on a GPU
//     step RECIPE...                 one step of every path, for a shape of two axes
//
// A GPU fills everything at once. A CPU goes through the start of the dataset, with a buffer that
// stays in cache.
#include "cli/options.h"
#include "text/read_table.h"
#include "timing.h"

enum { AT_ONCE = 8192, MOST_ON_CPU = 1 << 22, SHORT_FILL = 1 << 20 };

typedef struct {
    randgrid_recipe recipe;
    bool on_gpu, is_step;
    uint64_t count, at_once;
    randgrid_prepared *prepared;
    randgrid_cursor *cursor;
    void *values;
} contest;

// The step is odd and not the middle one, so that neither Philox nor a bridge has an easy case.
static randgrid_box step_of(const contest *self, uint64_t first_path) {
    const uint64_t step = (self->recipe.np / 2 + self->recipe.np / 16) | 1;
    return (randgrid_box){.axes = 2, .start = {first_path, step}, .count = {self->at_once, 1}};
}

static randgrid_status fill_part(const contest *self, uint64_t first) {
    const randgrid_box step = step_of(self, first);
    if (!self->on_gpu)
        return self->is_step
                   ? randgrid_cursor_fill_box(self->cursor, &step, self->values)
                   : randgrid_cursor_fill(self->cursor, first, self->at_once, self->values);
    if (!self->prepared)
        return randgrid_fill_device(&self->recipe, first, self->at_once, self->values, NULL);
    return self->is_step
               ? randgrid_prepared_fill_box(self->prepared, &step, self->values, NULL)
               : randgrid_prepared_fill(self->prepared, first, self->at_once, self->values, NULL);
}

static void fill(void *context) {
    const contest *self = context;
    for (uint64_t first = 0; first < self->count; first += self->at_once)
        CHECK(fill_part(self, first));
}

static const char *table_file_of(const rg_options *options) {
    return options->common.array_files[rg_field_named("table") - rg_fields];
}

static void read_table(rg_options *options) {
    const rg_field *field;
    rg_read_table table;
    FILE *file = fopen(table_file_of(options), "re");
    CHECK(!file || rg_request_table_field(&options->common.request, NULL, &field) ||
          rg_table_read(file, field->form, &table) ||
          rg_keep_numbers(table.values, table.count,
                          rg_field_in(field, &options->common.request.typed)));
    options->common.request.given[field - rg_fields] = true;
    fclose(file);
}

// A CPU's buffer takes whole paths, if it has room for one.
static void choose_sizes(contest *self, const rg_layout *layout) {
    self->count = self->at_once = self->is_step ? layout->nb : rg_value_count(layout);
    if (self->on_gpu)
        return;
    const uint64_t unit = self->is_step || layout->np > AT_ONCE ? 1 : layout->np;
    self->at_once = rg_min_u64(self->count, AT_ONCE / unit * unit);
    self->count = rg_min_u64(self->count, MOST_ON_CPU) / self->at_once * self->at_once;
}

static void answer(bool on_gpu, int count, char **words) {
    rg_options options;
    CHECK(rg_options_parse(count, words, RG_TAKES_RECIPE, &options));
    if (table_file_of(&options))
        read_table(&options);
    contest self = {.on_gpu = on_gpu, .is_step = strcmp(words[0], "step") == 0};
    const double started = rg_now();
    CHECK(rg_recipe_of_request(&options.common.request, NULL, &self.recipe));
    const double opening = rg_now() - started;
    const rg_layout layout = rg_layout_of(&self.recipe);
    choose_sizes(&self, &layout);
    if (on_gpu && strcmp(words[0], "unprepared") != 0)
        CHECK(randgrid_prepare_device(&self.recipe, &self.prepared));
    CHECK(randgrid_cursor_open(&self.recipe, &self.cursor));
    self.values = allocate(on_gpu, self.at_once * layout.value_bytes);
    const int calls = !on_gpu ? 1 : self.count < SHORT_FILL ? 500 : 3;
    printf("{\"opening\": %.4g, \"rate\": %.4g}\n", opening,
           (double)self.count / median_seconds(on_gpu, fill, &self, calls));
    release(on_gpu, self.values);
    randgrid_cursor_close(self.cursor);
    randgrid_prepared_close(self.prepared);
}

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    request next;
    while (read_request(&next))
        answer(strcmp(argv[1], "gpu") == 0, next.count, next.words);
    return 0;
}
