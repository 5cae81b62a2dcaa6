// Prints JSON: the rates of a box of side 64 inside 512^3, with a layer of ghost cells, and of a
// contiguous fill of as many values. Both are normals.
//
//     bench_boxes cpu|gpu GENERATOR float32|float64 SIDE     exit 77 if there is no GPU
#include <string.h>

#include "text/parse.h"
#include "timing.h"

typedef struct {
    randgrid_recipe recipe;
    randgrid_box box;
    uint64_t count;
    randgrid_prepared *prepared; // NULL on the CPU
    void *array;
} contest;

static void fill_box(void *context) {
    const contest *self = context;
    CHECK(self->prepared ? randgrid_prepared_fill_box(self->prepared, &self->box, self->array, NULL)
                         : randgrid_fill_box(&self->recipe, &self->box, self->array));
}

static void fill_run(void *context) {
    const contest *self = context;
    CHECK(self->prepared ? randgrid_prepared_fill(self->prepared, 0, self->count, self->array, NULL)
                         : randgrid_fill(&self->recipe, 0, self->count, self->array));
}

int main(int argc, char **argv) {
    uint32_t generator;
    if (argc != 5 || rg_parse_choice("generator", argv[2], rg_fields[0].choices, &generator))
        return 2;
    const uint64_t side = strtoull(argv[4], NULL, 10);
    contest self = {
        .box = {3, {33, 17, 63}, {side, side, side}, {side + 2, side + 2, side + 2}, {1, 1, 1}},
        .count = side * side * side};
    randgrid_recipe_init(&self.recipe, generator, RANDGRID_NORMAL);
    self.recipe.type = strcmp(argv[3], "float32") == 0 ? RANDGRID_FLOAT32 : RANDGRID_FLOAT64;
    CHECK(randgrid_recipe_set_shape(&self.recipe, 3, (uint64_t[]){512, 512, 512}, NULL));
    const bool on_gpu = strcmp(argv[1], "gpu") == 0;
    if (on_gpu && randgrid_prepare_device(&self.recipe, &self.prepared) == RANDGRID_NO_DEVICE)
        return EXIT_NO_GPU;
    self.array = allocate(on_gpu, (side + 2) * (side + 2) * (side + 2) * sizeof(double));
    const int calls = side > 64 ? 5 : 200;
    const double box = (double)self.count / median_seconds(on_gpu, fill_box, &self, calls);
    const double run = (double)self.count / median_seconds(on_gpu, fill_run, &self, calls);
    printf("{\"box\": %.4g, \"run\": %.4g}\n", box, run);
    return 0;
}
