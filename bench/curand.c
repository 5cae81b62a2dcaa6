// randgrid beside cuRAND.
//
//     bench_curand host COUNT    the seconds that cuRAND's host MTGP32 takes for COUNT words
//     bench_curand device        a line of JSON for each case on the GPU; exit 77 if there is none
#include <cuda_runtime_api.h>
#include <curand.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "recipe/recipe.h"

enum { REPEATS = 7, CALLS_PER_REPEAT = 3 };
#define VALUES (UINT64_C(1) << 30)

#define CHECK(call)                                                                                \
    do {                                                                                           \
        if ((call) != 0) {                                                                         \
            fprintf(stderr, "%s failed %s\n", #call, randgrid_last_error());                       \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

typedef enum { OURS, CURAND, MEMSET, CONTENDERS } contender;

typedef struct {
    randgrid_recipe recipe;
    curandGenerator_t peer;
    void *values;
} contest;

static uint64_t count_of(const randgrid_recipe *recipe) {
    return recipe->nb * recipe->nt * recipe->np;
}

// cuRAND has no exponentials, so its uniforms stand in for them, which flatters it.
static curandStatus_t fill_by_curand(const contest *self) {
    const bool single = self->recipe.type == RANDGRID_FLOAT32;
    const size_t count = count_of(&self->recipe);
    if (self->recipe.distribution == RANDGRID_BITS)
        return curandGenerate(self->peer, self->values, count);
    if (self->recipe.distribution == RANDGRID_NORMAL)
        return single ? curandGenerateNormal(self->peer, self->values, count, 0, 1)
                      : curandGenerateNormalDouble(self->peer, self->values, count, 0, 1);
    return single ? curandGenerateUniform(self->peer, self->values, count)
                  : curandGenerateUniformDouble(self->peer, self->values, count);
}

static void fill(const contest *self, contender who) {
    const randgrid_recipe *recipe = &self->recipe;
    if (who == OURS)
        CHECK(randgrid_fill_device(recipe, 0, count_of(recipe), self->values, NULL));
    else if (who == CURAND)
        CHECK(fill_by_curand(self));
    else
        CHECK(cudaMemsetAsync(self->values, 0x5a, count_of(recipe) * rg_type_of(recipe)->bytes,
                              NULL));
}

static int by_size(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// By the wall clock, so that randgrid's work on the host counts. The first, untimed call leaves
// out cuRAND's set-up and the finding of randgrid's polynomials.
static double median_seconds(const contest *self, contender who) {
    double seconds[REPEATS];
    fill(self, who);
    CHECK(cudaDeviceSynchronize());
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        const double started = rg_now();
        for (int call = 0; call < CALLS_PER_REPEAT; call++)
            fill(self, who);
        CHECK(cudaDeviceSynchronize());
        seconds[repeat] = (rg_now() - started) / CALLS_PER_REPEAT;
    }
    qsort(seconds, REPEATS, sizeof *seconds, by_size);
    return seconds[REPEATS / 2];
}

static void compete(contest *self, const char *gpu) {
    const randgrid_recipe *recipe = &self->recipe;
    const curandRngType_t twister = recipe->generator != RANDGRID_MT19937
                                        ? CURAND_RNG_PSEUDO_MTGP32
                                        : CURAND_RNG_PSEUDO_MT19937;
    CHECK(curandCreateGenerator(&self->peer, recipe->generator == RANDGRID_MRG32K3A
                                                 ? CURAND_RNG_PSEUDO_MRG32K3A
                                                 : twister));
    printf("{\"gpu\": \"%s\"", gpu);
    static const char *const fields[] = {"generator", "distribution", "type", "nb", "nt", "np"};
    for (size_t k = 0; k < sizeof fields / sizeof *fields; k++) {
        char text[RG_FIELD_TEXT_BYTES];
        rg_field_text(rg_field_named(fields[k]), recipe, text);
        printf(", \"%s\": \"%s\"", fields[k], text);
    }
    static const char *const names[CONTENDERS] = {"ours", "curand", "memset"};
    for (contender who = OURS; who < CONTENDERS; who++)
        printf(", \"%s\": %.4g", names[who], (double)count_of(recipe) / median_seconds(self, who));
    // cuRAND can also choose its order for the GPU, giving up the same values on every model.
    CHECK(curandDestroyGenerator(self->peer));
    CHECK(curandCreateGenerator(&self->peer, recipe->generator == RANDGRID_MRG32K3A
                                                 ? CURAND_RNG_PSEUDO_MRG32K3A
                                                 : twister));
    const curandOrdering_t quickest = recipe->generator == RANDGRID_MT19937
                                          ? CURAND_ORDERING_PSEUDO_BEST
                                          : CURAND_ORDERING_PSEUDO_DYNAMIC;
    CHECK(curandSetGeneratorOrdering(self->peer, quickest));
    printf(", \"curand_tuned\": %.4g}\n", (double)count_of(recipe) / median_seconds(self, CURAND));
    CHECK(curandDestroyGenerator(self->peer));
}

static void run_case(contest *self, const char *gpu, randgrid_generator generator,
                     randgrid_distribution distribution, randgrid_type type, uint64_t nt,
                     uint64_t np) {
    randgrid_recipe_init(&self->recipe, generator, distribution);
    self->recipe.type = type;
    self->recipe.nb = VALUES / (nt * np);
    self->recipe.nt = nt;
    self->recipe.np = np;
    compete(self, gpu);
}

static int device(void) {
    static const uint64_t shapes[][2] = {{1, VALUES}, {1, 252},    {256, 1},
                                         {100, 7},    {3, 100003}, {1024, 64}};
    struct cudaDeviceProp properties;
    if (cudaGetDeviceProperties(&properties, 0) != cudaSuccess)
        return 77;
    const char *gpu = properties.name;
    contest self;
    CHECK(cudaMalloc(&self.values, VALUES * sizeof(double)));
    for (randgrid_type type = RANDGRID_FLOAT64; type <= RANDGRID_FLOAT32; type++) {
        for (randgrid_distribution real = RANDGRID_UNIFORM; real <= RANDGRID_NORMAL; real++)
            run_case(&self, gpu, RANDGRID_MRG32K3A, real, type, 256, 4096);
        for (size_t k = 0; k < sizeof shapes / sizeof *shapes; k++)
            run_case(&self, gpu, RANDGRID_MRG32K3A, RANDGRID_UNIFORM, type, shapes[k][0],
                     shapes[k][1]);
    }
    for (randgrid_generator each = RANDGRID_MRG32K3A; each <= RANDGRID_MT19937; each++)
        run_case(&self, gpu, each, RANDGRID_BITS, RANDGRID_UINT32, 256, 4096);
    for (randgrid_type type = RANDGRID_FLOAT64; type <= RANDGRID_FLOAT32; type++) {
        run_case(&self, gpu, RANDGRID_MTGP32_11213, RANDGRID_UNIFORM, type, 256, 4096);
        run_case(&self, gpu, RANDGRID_MTGP32_11213, RANDGRID_NORMAL, type, 256, 4096);
        run_case(&self, gpu, RANDGRID_MT19937, RANDGRID_UNIFORM, type, 256, 4096);
        run_case(&self, gpu, RANDGRID_MT19937, RANDGRID_NORMAL, type, 256, 4096);
    }
    return 0;
}

static int host(uint64_t count) {
    static unsigned words[1 << 16];
    curandGenerator_t generator;
    CHECK(curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_MTGP32));
    CHECK(curandGenerate(generator, words, 1 << 16));
    const double started = rg_now();
    for (uint64_t made = 0; made < count; made += 1 << 16)
        CHECK(curandGenerate(generator, words, 1 << 16));
    printf("%.6f\n", rg_now() - started);
    return 0;
}

int main(int argc, char **argv) {
    if (argc == 3 && strcmp(argv[1], "host") == 0)
        return host(strtoull(argv[2], NULL, 10));
    return argc == 2 && strcmp(argv[1], "device") == 0 ? device() : 2;
}
