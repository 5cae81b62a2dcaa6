// A libFuzzer target for the option, number, state, shape, table and encoding parsers. The input is
// a command line with NUL or newline between its arguments. Whatever is accepted must survive being
// printed and read.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/options.h"
#include "recipe/encoding.h"
#include "recipe/resolve.h"
#include "recipe/shape.h"
#include "text/parse.h"
#include "text/read_table.h"

enum { MAX_ARGUMENTS = 64 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_round_trip(const randgrid_recipe *recipe) {
    static char texts[RG_FIELD_COUNT][2 * RG_FIELD_TEXT_BYTES];
    char *argv[RG_FIELD_COUNT + 2] = {"digest"};
    int argc = 1;
    for (size_t k = 0; k < RG_FIELD_COUNT; k++) {
        if (!rg_field_text_is_exact(&rg_fields[k], recipe))
            return;
        char value[RG_FIELD_TEXT_BYTES];
        rg_field_text(&rg_fields[k], recipe, value);
        snprintf(texts[k], sizeof texts[k], "--%s=%s", rg_fields[k].option, value);
        const bool is_needed = !rg_fields[k].attribute || // --no-stream=yes or no
                               rg_field_is_recorded(&rg_fields[k], recipe);
        if (is_needed && (!rg_fields[k].is_of_layout || rg_is_sized_by_layout(recipe)))
            argv[argc++] = texts[k];
    }
    rg_options options;
    randgrid_recipe again;
    if (rg_options_parse(argc, argv, RG_TAKES_RECIPE, &options) != RANDGRID_OK ||
        rg_recipe_of_request(&options.common.request, NULL, &again) != RANDGRID_OK)
        abort();
    if (rg_recipe_differences(recipe, &again).count > 0)
        abort();
}

// Whatever is read must be numbers that a recipe takes.
static void check_table(const uint8_t *data, size_t size, const rg_numbers_form *form) {
    FILE *file = size ? fmemopen((void *)data, size, "r") : NULL;
    if (!file)
        return;
    rg_read_table table;
    if (rg_table_read(file, form, &table) == RANDGRID_OK &&
        (rg_check_numbers(form, "table", (randgrid_numbers){table.values, table.count}) !=
         RANDGRID_OK))
        abort();
    free(table.values);
    fclose(file);
}

static void check_selection(const char *text, const randgrid_recipe *recipe) {
    const rg_axes axes = rg_recipe_axes(recipe);
    randgrid_box box;
    if (rg_parse_selection(text, recipe, &box) != RANDGRID_OK)
        return;
    for (int axis = 0; axis < axes.count; axis++)
        if (box.start[axis] >= axes.lengths[axis] || box.count[axis] == 0 ||
            box.count[axis] > axes.lengths[axis] - box.start[axis])
            abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = calloc(size + 1, 1);
    char *argv[MAX_ARGUMENTS + 1] = {"generate", text};
    int argc = 2;
    for (size_t k = 0; k < size; k++)
        if (data[k] != '\n' && data[k] != '\0')
            text[k] = (char)data[k];
        else if (argc < MAX_ARGUMENTS)
            argv[argc++] = text + k + 1;

    uint64_t whole;
    double real;
    uint32_t state[6];
    randgrid_recipe recipe;
    (void)rg_decode((const char *)data, size, &recipe);
    (void)rg_parse_state(text, state);
    RG_EACH_FIELD (field)
        if (field->form)
            check_table(data, size, field->form);
    check_table(data, size, &rg_histogram_form);
    if (rg_parse_whole("n", text, 0, UINT64_MAX, &whole) == RANDGRID_OK &&
        (rg_parse_real("n", text, &real) != RANDGRID_OK || real != (double)whole))
        abort();

    rg_options options;
    randgrid_recipe like = rg_recipe_default(RANDGRID_MTGP32_23209, RANDGRID_NORMAL);
    like.count = 1;
    if (rg_recipe_resolve(&like, &like) != RANDGRID_OK)
        abort();
    if (rg_options_parse(argc, argv, ~(unsigned)(RG_TAKES_FILE | RG_TAKES_FILES), &options) ==
            RANDGRID_OK &&
        rg_recipe_of_request(&options.common.request, options.common.like ? &like : NULL,
                             &recipe) == RANDGRID_OK) {
        check_round_trip(&recipe);
        check_selection(options.select ? options.select : text, &recipe);
    }
    rg_options_free(&options);
    free(text);
    return 0;
}
