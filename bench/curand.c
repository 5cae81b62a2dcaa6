// Times NVIDIA's libraries. It reads one request on each line, and answers each with a line of JSON
// that has the values made in a second.
//
//     GENERATOR normal|uniform|bits|poisson TYPE COUNT    cuRAND, in the quickest of its orderings
//     memset bits TYPE COUNT                              cudaMemset
//     cublas FACTORS TYPE COUNT                           a triangular product, by trmm or gemm
//     host bits uint32 COUNT                              cuRAND's MTGP32 on the host
//
// Poisson values have a mean of 30, and Sobol's points are scrambled and have 64 dimensions.
#include <cublas_v2.h>
#include <curand.h>

#include "base/integers.h"
#include "timing.h"

enum { SHORT_FILL = 1 << 20 };

typedef struct {
    const char *law;
    bool is_wide;
    size_t count;
    void *values;
    curandGenerator_t generator;
    cublasHandle_t blas;
    int factors;
    void *matrix, *products;
} contest;

static size_t bytes_of(const contest *self) { return self->count * (self->is_wide ? 8 : 4); }

static double rate_of(contest *self, void (*fill)(void *)) {
    return (double)self->count /
           median_seconds(true, fill, self, self->count < SHORT_FILL ? 500 : 1);
}

static double quicker(double a, double b) { return a > b ? a : b; }

static void fill_by_memset(void *context) {
    const contest *self = context;
    CHECK(cudaMemsetAsync(self->values, 0x5a, bytes_of(self), NULL));
}

static void fill_by_curand(void *context) {
    const contest *self = context;
    if (strcmp(self->law, "bits") == 0)
        CHECK(curandGenerate(self->generator, self->values, self->count));
    else if (strcmp(self->law, "poisson") == 0)
        CHECK(curandGeneratePoisson(self->generator, self->values, self->count, 30));
    else if (strcmp(self->law, "normal") == 0)
        CHECK(self->is_wide
                  ? curandGenerateNormalDouble(self->generator, self->values, self->count, 0, 1)
                  : curandGenerateNormal(self->generator, self->values, self->count, 0, 1));
    else
        CHECK(self->is_wide
                  ? curandGenerateUniformDouble(self->generator, self->values, self->count)
                  : curandGenerateUniform(self->generator, self->values, self->count));
}

static curandRngType_t generator_named(const char *name) {
    static const struct {
        const char *name;
        curandRngType_t kind;
    } generators[] = {
        {"philox", CURAND_RNG_PSEUDO_PHILOX4_32_10}, {"mrg32k3a", CURAND_RNG_PSEUDO_MRG32K3A},
        {"mtgp32", CURAND_RNG_PSEUDO_MTGP32},        {"mt19937", CURAND_RNG_PSEUDO_MT19937},
        {"xorwow", CURAND_RNG_PSEUDO_XORWOW},        {"sobol", CURAND_RNG_QUASI_SCRAMBLED_SOBOL32}};
    for (size_t k = 0; k < RG_LENGTH(generators); k++)
        if (strcmp(name, generators[k].name) == 0)
            return generators[k].kind;
    exit(2);
}

// Some of the orderings give up having the same values on every GPU. Each suits only some
// generators.
static double curand_rate(contest *self, curandRngType_t kind) {
    static const curandOrdering_t orderings[] = {
        CURAND_ORDERING_PSEUDO_DEFAULT, CURAND_ORDERING_PSEUDO_BEST, CURAND_ORDERING_PSEUDO_DYNAMIC,
        CURAND_ORDERING_QUASI_DEFAULT};
    double best = 0;
    for (size_t k = 0; k < RG_LENGTH(orderings); k++) {
        CHECK(curandCreateGenerator(&self->generator, kind));
        if (kind == CURAND_RNG_QUASI_SCRAMBLED_SOBOL32)
            CHECK(curandSetQuasiRandomGeneratorDimensions(self->generator, 64));
        if (curandSetGeneratorOrdering(self->generator, orderings[k]) == CURAND_STATUS_SUCCESS)
            best = quicker(best, rate_of(self, fill_by_curand));
        CHECK(curandDestroyGenerator(self->generator));
    }
    return best;
}

static void multiply_by_trmm(void *context) {
    const contest *self = context;
    const int n = self->factors, steps = (int)(self->count / (size_t)n);
    CHECK(self->is_wide ? cublasDtrmm(self->blas, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER,
                                      CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, n, steps, &(double){1},
                                      self->matrix, n, self->values, n, self->products, n)
                        : cublasStrmm(self->blas, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER,
                                      CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, n, steps, &(float){1},
                                      self->matrix, n, self->values, n, self->products, n));
}

static void multiply_by_gemm(void *context) {
    const contest *self = context;
    const int n = self->factors, steps = (int)(self->count / (size_t)n);
    CHECK(self->is_wide
              ? cublasDgemm(self->blas, CUBLAS_OP_N, CUBLAS_OP_N, n, steps, n, &(double){1},
                            self->matrix, n, self->values, n, &(double){0}, self->products, n)
              : cublasSgemm(self->blas, CUBLAS_OP_N, CUBLAS_OP_N, n, steps, n, &(float){1},
                            self->matrix, n, self->values, n, &(float){0}, self->products, n));
}

// The operands are random, since a GPU multiplies zeros with less power and so at a higher clock
// rate.
static double cublas_rate(contest *self) {
    self->factors = (int)strtol(self->law, NULL, 10);
    self->law = "normal";
    CHECK(curandCreateGenerator(&self->generator, CURAND_RNG_PSEUDO_PHILOX4_32_10));
    fill_by_curand(self);
    CHECK(curandDestroyGenerator(self->generator));
    self->matrix = self->values;
    self->products = allocate(true, bytes_of(self));
    CHECK(cublasCreate(&self->blas));
    const double best = quicker(rate_of(self, multiply_by_trmm), rate_of(self, multiply_by_gemm));
    CHECK(cublasDestroy(self->blas));
    release(true, self->products);
    return best;
}

static double host_rate(size_t count) {
    static unsigned words[1 << 16];
    curandGenerator_t generator;
    CHECK(curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_MTGP32));
    CHECK(curandGenerate(generator, words, RG_LENGTH(words)));
    const double started = rg_now();
    for (size_t made = 0; made < count; made += RG_LENGTH(words))
        CHECK(curandGenerate(generator, words, RG_LENGTH(words)));
    const double seconds = rg_now() - started;
    CHECK(curandDestroyGenerator(generator));
    return (double)count / seconds;
}

static double answer(char *const words[4]) {
    contest self = {.law = words[1],
                    .is_wide = strstr(words[2], "64") != NULL,
                    .count = strtoull(words[3], NULL, 10)};
    if (strcmp(words[0], "host") == 0)
        return host_rate(self.count);
    self.values = allocate(true, bytes_of(&self));
    const double rate = strcmp(words[0], "memset") == 0 ? rate_of(&self, fill_by_memset)
                        : strcmp(words[0], "cublas") == 0
                            ? cublas_rate(&self)
                            : curand_rate(&self, generator_named(words[0]));
    release(true, self.values);
    return rate;
}

int main(void) {
    request next;
    while (read_request(&next)) {
        if (next.count != 4)
            return 2;
        printf("{\"rate\": %.4g}\n", answer(next.words));
    }
    return 0;
}
