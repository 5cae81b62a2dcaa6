// The stage's loops for both floating-point types. They are part of isa_kernels.c so that they get
// the instruction set's vectors and its fused multiply-add.
#pragma once

#include <math.h>
#include <string.h>

#include "base/integers.h"
#include "cpu/kernels.h"

// The correlation is made in tiles of this many rows and vectors, whose sums fit in 16 registers
// along with their operands.
enum { TILE_ROWS = 6, TILE_VECTORS = 2 };

#define REAL float
#define FUSED fmaf
#define VECTOR rg_f32
#define VECTOR_OF rg_f32_of
#define VECTOR_FUSED rg_fmaf
#define LANES ((size_t)RG_WORD_LANES)
#define TYPED(name) name##_float32
#include "cpu/stage_typed.h"

#define REAL double
#define FUSED fma
#define VECTOR rg_f64
#define VECTOR_OF rg_f64_of
#define VECTOR_FUSED rg_fma
#define LANES ((size_t)RG_F64_LANES)
#define TYPED(name) name##_float64
#include "cpu/stage_typed.h"

static const void *run_stage(const rg_stage_batch *batch, bool single) {
    const rg_scaling *scaling = &batch->stage->scaling;
    if (single)
        return stage_float32(batch, scaling->scalef, scaling->shiftf);
    return stage_float64(batch, scaling->scale, scaling->shift);
}
