// Every function of release 1, called through its header. It writes what it was given to standard
// output: the values of a recipe in which each field is set, then one of R's draws.
#include <stdio.h>
#include <string.h>

#include <randgrid/randgrid.h>

enum { COUNT = 2 * 3 * 5 };

int main(void) {
    struct {
        randgrid_recipe recipe;
        uint64_t canary; // which a library with a larger struct must not reach
    } guarded = {.canary = 77};
    randgrid_recipe *recipe = &guarded.recipe;
    randgrid_recipe_init(recipe, RANDGRID_MRG32K3A, RANDGRID_NORMAL);
    recipe->nb = 2, recipe->nt = 3, recipe->np = 5;
    recipe->seed = 7, recipe->substream = 8, recipe->offset = 9, recipe->state[5] = 10;
    recipe->mean = 2, recipe->stddev = 3, recipe->resolution = 53;
    recipe->spacing = RANDGRID_SUBSTREAM;

    double values[COUNT];
    uint64_t first;
    uint64_t count;
    randgrid_cursor *cursor;
    if (randgrid_recipe_check(recipe) ||
        randgrid_share(recipe, RANDGRID_WHOLE_BLOCKS, 1, 2, &first, &count) ||
        randgrid_fill(recipe, first, count, values + first) ||
        randgrid_fill_as(recipe, RANDGRID_FLOAT64, 0, 4, values) ||
        randgrid_cursor_open(recipe, &cursor) ||
        randgrid_cursor_fill(cursor, 4, first - 4, values + 4) || guarded.canary != 77)
        return 1;
    randgrid_cursor_close(cursor);
    for (int k = 0; k < COUNT; k++)
        printf("%.17g\n", values[k]);

    uint32_t draw;
    randgrid_recipe_init(recipe, RANDGRID_MRG32K3A, RANDGRID_BITS);
    if (randgrid_mrg32k3a_skip(recipe->state, 10000000) || randgrid_fill(recipe, 0, 1, &draw))
        return 1;
    printf("%u\n", draw);
    recipe->np = 0;
    return randgrid_fill_device(recipe, 0, 0, NULL, NULL) != RANDGRID_BAD_RECIPE ||
           !strstr(randgrid_last_error(), "np") ||
           strcmp(randgrid_status_message(RANDGRID_OK), "done") != 0 ||
           randgrid_version()[0] != '1';
}
