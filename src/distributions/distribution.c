#include "distributions/distribution.h"

#define ENTRY(constant, name) [constant] = &rg_##name##_distribution,
const rg_distribution *const rg_distributions[RG_DISTRIBUTION_COUNT] = {
    RG_DISTRIBUTION_LIST(ENTRY)};
