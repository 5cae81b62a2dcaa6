// The stage's loops for both floating-point types. They are part of isa_kernels.c so that they get
// the instruction set's fused multiply-add.
#pragma once

#include <math.h>
#include <string.h>

#include "cpu/kernels.h"

enum { MANY_FACTORS = 48 };

#define REAL float
#define FUSED fmaf
#define TYPED(name) name##_float32
#include "cpu/stage_typed.h"
#undef REAL
#undef FUSED
#undef TYPED

#define REAL double
#define FUSED fma
#define TYPED(name) name##_float64
#include "cpu/stage_typed.h"
#undef REAL
#undef FUSED
#undef TYPED

static void run_stage(const rg_stage_batch *batch, bool single) {
    const rg_scaling *scaling = &batch->stage->scaling;
    if (single)
        stage_float32(batch, scaling->scalef, scaling->shiftf);
    else
        stage_float64(batch, scaling->scale, scaling->shift);
}
