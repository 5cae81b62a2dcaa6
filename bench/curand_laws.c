// Prints JSON: cuRAND's quickest rates for Poisson values of mean 30, over its generators and
// orderings, and for scrambled Sobol normals in 64 dimensions.
#include <curand.h>

#include "base/integers.h"
#include "timing.h"

enum { VALUES = 1 << 29 };

typedef struct {
    curandGenerator_t generator;
    void *values;
} contest;

static void poisson(void *context) {
    const contest *self = context;
    CHECK(curandGeneratePoisson(self->generator, self->values, VALUES, 30));
}

static void normal_float32(void *context) {
    const contest *self = context;
    CHECK(curandGenerateNormal(self->generator, self->values, VALUES, 0, 1));
}

static void normal_float64(void *context) {
    const contest *self = context;
    CHECK(curandGenerateNormalDouble(self->generator, self->values, VALUES, 0, 1));
}

static double quickest_poisson(contest *self) {
    static const curandRngType_t kinds[] = {CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_MRG32K3A,
                                            CURAND_RNG_PSEUDO_MTGP32, CURAND_RNG_PSEUDO_MT19937,
                                            CURAND_RNG_PSEUDO_PHILOX4_32_10};
    double best = 0;
    for (size_t k = 0; k < 2 * RG_LENGTH(kinds); k++) {
        const curandOrdering_t order =
            k % 2 ? CURAND_ORDERING_PSEUDO_DYNAMIC : CURAND_ORDERING_PSEUDO_DEFAULT;
        CHECK(curandCreateGenerator(&self->generator, kinds[k / 2]));
        if (curandSetGeneratorOrdering(self->generator, order) == CURAND_STATUS_SUCCESS) {
            const double rate = VALUES / median_seconds(true, poisson, self, 1);
            best = rate > best ? rate : best;
        }
        CHECK(curandDestroyGenerator(self->generator));
    }
    return best;
}

int main(void) {
    contest self = {.values = allocate(true, VALUES * sizeof(double))};
    printf("{\"poisson\": %.4g", quickest_poisson(&self));
    CHECK(curandCreateGenerator(&self.generator, CURAND_RNG_QUASI_SCRAMBLED_SOBOL32));
    CHECK(curandSetQuasiRandomGeneratorDimensions(self.generator, 64));
    printf(", \"sobol float32\": %.4g", VALUES / median_seconds(true, normal_float32, &self, 1));
    printf(", \"sobol float64\": %.4g}\n", VALUES / median_seconds(true, normal_float64, &self, 1));
    return 0;
}
