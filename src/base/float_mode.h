// Entering sets the floating-point mode that the values are defined in, whatever the caller has
// set: round to nearest, keep subnormals, and trap on nothing. Leaving restores the caller's mode.
// A compiler may move arithmetic across these calls, so the work between them belongs in a function
// that is not inlined.
#pragma once

#include <stdint.h>

#if defined(__x86_64__)
#include <xmmintrin.h>

typedef unsigned rg_float_mode;

static inline rg_float_mode rg_float_mode_enter(void) {
    const rg_float_mode saved = _mm_getcsr();
    _mm_setcsr(0x1f80);
    return saved;
}

static inline void rg_float_mode_leave(rg_float_mode saved) { _mm_setcsr(saved); }

#else
#include <fenv.h>

typedef fenv_t rg_float_mode;

static inline rg_float_mode rg_float_mode_enter(void) {
    rg_float_mode saved;
    fegetenv(&saved);
    fesetenv(FE_DFL_ENV);
    return saved;
}

static inline void rg_float_mode_leave(rg_float_mode saved) { fesetenv(&saved); }
#endif
