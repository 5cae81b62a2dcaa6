// randgrid beside cuRAND.
//
//     bench_curand host COUNT    the seconds that cuRAND's host MTGP32 takes for COUNT words
//     bench_curand device        a line of JSON for each case on the GPU; exit 77 if there is none
//     bench_curand device NAME   the same for one generator, without cuRAND
#include <curand.h>
#include <stdbool.h>
#include <string.h>

#include "recipe/recipe.h"
#include "timing.h"

#define VALUES (UINT64_C(1) << 30)
enum { SHORT_VALUES = 1 << 16, SHORT_CALLS = 500 };

typedef struct {
    randgrid_recipe recipe;
    uint64_t count;
    randgrid_prepared *prepared;
    curandGenerator_t peer;
    void *values;
    const char *gpu, *only;
} contest;

static void fill_prepared(void *context) {
    const contest *self = context;
    CHECK(randgrid_prepared_fill(self->prepared, 0, self->count, self->values, NULL));
}

static void fill_unprepared(void *context) {
    const contest *self = context;
    CHECK(randgrid_fill_device(&self->recipe, 0, self->count, self->values, NULL));
}

static void fill_by_memset(void *context) {
    const contest *self = context;
    CHECK(
        cudaMemsetAsync(self->values, 0x5a, self->count * rg_type_of(&self->recipe)->bytes, NULL));
}

// cuRAND has no exponentials.
static void fill_by_curand(void *context) {
    const contest *self = context;
    const bool single = self->recipe.type == RANDGRID_FLOAT32;
    if (self->recipe.distribution == RANDGRID_BITS)
        CHECK(curandGenerate(self->peer, self->values, self->count));
    else if (self->recipe.distribution == RANDGRID_NORMAL)
        CHECK(single ? curandGenerateNormal(self->peer, self->values, self->count, 0, 1)
                     : curandGenerateNormalDouble(self->peer, self->values, self->count, 0, 1));
    else
        CHECK(single ? curandGenerateUniform(self->peer, self->values, self->count)
                     : curandGenerateUniformDouble(self->peer, self->values, self->count));
}

static double rate_of(contest *self, void (*fill)(void *)) {
    const int calls = self->count == SHORT_VALUES ? SHORT_CALLS : 3;
    return (double)self->count / median_seconds(true, fill, self, calls);
}

// In the quickest of its orderings, some of which give up the same values on every GPU.
static double curand_rate(contest *self, curandRngType_t kind) {
    static const curandOrdering_t orderings[] = {CURAND_ORDERING_PSEUDO_DEFAULT,
                                                 CURAND_ORDERING_PSEUDO_BEST,
                                                 CURAND_ORDERING_PSEUDO_DYNAMIC};
    double best = 0;
    for (size_t k = 0; k < RG_LENGTH(orderings); k++) {
        CHECK(curandCreateGenerator(&self->peer, kind));
        if (curandSetGeneratorOrdering(self->peer, orderings[k]) == CURAND_STATUS_SUCCESS) {
            const double rate = rate_of(self, fill_by_curand);
            best = rate > best ? rate : best;
        }
        CHECK(curandDestroyGenerator(self->peer));
    }
    return best;
}

static void print_curand_rates(contest *self) {
    static const curandRngType_t kinds[] = {[RANDGRID_MRG32K3A] = CURAND_RNG_PSEUDO_MRG32K3A,
                                            [RANDGRID_MTGP32_11213] = CURAND_RNG_PSEUDO_MTGP32,
                                            [RANDGRID_MTGP32_23209] = CURAND_RNG_PSEUDO_MTGP32,
                                            [RANDGRID_MTGP32_44497] = CURAND_RNG_PSEUDO_MTGP32,
                                            [RANDGRID_MT19937] = CURAND_RNG_PSEUDO_MT19937,
                                            [RANDGRID_PHILOX] = CURAND_RNG_PSEUDO_PHILOX4_32_10};
    static const curandRngType_t others[] = {CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_MRG32K3A,
                                             CURAND_RNG_PSEUDO_MTGP32, CURAND_RNG_PSEUDO_MT19937};
    double best = curand_rate(self, kinds[self->recipe.generator]);
    printf(", \"curand\": %.4g", best);
    if (self->recipe.generator != RANDGRID_PHILOX || self->recipe.distribution != RANDGRID_NORMAL)
        return;
    for (size_t k = 0; k < RG_LENGTH(others); k++) {
        const double rate = curand_rate(self, others[k]);
        best = rate > best ? rate : best;
    }
    printf(", \"any_curand\": %.4g", best);
}

static void compete(contest *self, uint64_t nt, uint64_t np, uint64_t count) {
    randgrid_recipe *recipe = &self->recipe;
    if (self->only && strcmp(self->only, rg_generators[recipe->generator]->name) != 0)
        return;
    const bool is_usual = nt == 256 && np == 4096;
    recipe->nb = rg_max_u64(1, count / (nt * np));
    recipe->nt = nt;
    recipe->np = np;
    self->count = rg_min_u64(count, recipe->nb * nt * np);
    printf("{\"gpu\": \"%s\", \"is_short\": %d", self->gpu, count == SHORT_VALUES);
    static const char *const fields[] = {
        "generator", "sequence_version", "distribution", "type", "nt", "np"};
    for (size_t k = 0; k < RG_LENGTH(fields); k++) {
        char text[RG_FIELD_TEXT_BYTES];
        rg_field_text(rg_field_named(fields[k]), recipe, text);
        printf(", \"%s\": \"%s\"", fields[k], text);
    }
    const double started = rg_now();
    CHECK(randgrid_prepare_device(recipe, &self->prepared));
    printf(", \"preparing\": %.3g", rg_now() - started);
    printf(", \"ours\": %.4g", rate_of(self, fill_prepared));
    randgrid_prepared_close(self->prepared);
    printf(", \"unprepared\": %.4g", rate_of(self, fill_unprepared));
    if (is_usual && !self->only) {
        printf(", \"memset\": %.4g", rate_of(self, fill_by_memset));
        if (recipe->distribution != RANDGRID_EXPONENTIAL)
            print_curand_rates(self);
    }
    puts("}");
}

static void choose(contest *self, randgrid_generator generator, uint32_t version,
                   randgrid_distribution distribution, randgrid_type type) {
    randgrid_recipe_init(&self->recipe, generator, distribution);
    self->recipe.sequence_version = version;
    self->recipe.type = type;
}

static void compete_in_shapes(contest *self) {
    static const uint64_t shapes[][2] = {{1, VALUES}, {1, 252},    {256, 1},
                                         {100, 7},    {3, 100003}, {1024, 64}};
    for (size_t k = 0; k < RG_LENGTH(shapes); k++)
        compete(self, shapes[k][0], shapes[k][1], VALUES);
}

static void compete_in_reals(contest *self, randgrid_type type) {
    for (randgrid_distribution real = RANDGRID_UNIFORM; real <= RANDGRID_NORMAL; real++) {
        choose(self, RANDGRID_PHILOX, 2, real, type);
        compete(self, 256, 4096, VALUES);
        if (real == RANDGRID_NORMAL)
            compete_in_shapes(self);
        choose(self, RANDGRID_MRG32K3A, 1, real, type);
        compete(self, 256, 4096, VALUES);
        if (real == RANDGRID_UNIFORM)
            compete_in_shapes(self);
    }
    static const randgrid_generator older[] = {RANDGRID_MRG32K3A, RANDGRID_MTGP32_11213,
                                               RANDGRID_MT19937};
    for (size_t k = 0; k < RG_LENGTH(older); k++) {
        choose(self, older[k], 2, RANDGRID_NORMAL, type);
        compete(self, 256, 4096, VALUES);
    }
}

static int device(const char *only) {
    struct cudaDeviceProp properties;
    if (cudaGetDeviceProperties(&properties, 0) != cudaSuccess)
        return EXIT_NO_GPU;
    contest self = {.gpu = properties.name, .only = only};
    CHECK(cudaMalloc(&self.values, VALUES * sizeof(double)));
    compete_in_reals(&self, RANDGRID_FLOAT32);
    compete_in_reals(&self, RANDGRID_FLOAT64);
    for (randgrid_generator each = RANDGRID_MRG32K3A; each <= RANDGRID_PHILOX; each++) {
        choose(&self, each, each == RANDGRID_PHILOX ? 2 : 1, RANDGRID_BITS, RANDGRID_UINT32);
        compete(&self, 256, 4096, VALUES);
        choose(&self, each, 2, RANDGRID_NORMAL, RANDGRID_FLOAT32);
        compete(&self, 256, 4096, SHORT_VALUES);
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
    return argc >= 2 && strcmp(argv[1], "device") == 0 ? device(argv[2]) : 2;
}
