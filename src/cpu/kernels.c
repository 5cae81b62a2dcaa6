#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/status.h"
#include "cpu/kernels.h"

extern const rg_kernels rg_kernels_scalar, rg_kernels_avx2, rg_kernels_avx512, rg_kernels_neon;

const rg_kernels *rg_kernels_available(size_t rank) {
    const rg_kernels *available[3];
    size_t count = 0;
#if defined(__x86_64__)
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx512f"))
        available[count++] = &rg_kernels_avx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        available[count++] = &rg_kernels_avx2;
#elif defined(__aarch64__)
    available[count++] = &rg_kernels_neon;
#endif
    available[count++] = &rg_kernels_scalar;
    return rank < count ? available[rank] : NULL;
}

randgrid_status rg_kernels_choose(const rg_kernels **kernels) {
    const char *wanted = getenv("RANDGRID_ISA");
    char names[64] = "";
    for (size_t rank = 0; (*kernels = rg_kernels_available(rank)) != NULL; rank++) {
        if (!wanted || !*wanted || strcasecmp(wanted, (*kernels)->name) == 0)
            return RANDGRID_OK;
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", used ? ", " : "", (*kernels)->name);
    }
    return RG_FAIL(RANDGRID_UNSUPPORTED, "RANDGRID_ISA is '%.40s', but this processor runs: %s",
                   wanted, names);
}
