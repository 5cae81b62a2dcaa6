// The stage's arithmetic under one set of names, for kernels that are compiled for float and for
// double.
#pragma once

#include "maths/bridge.h"

RG_INLINE float rg_fused(float a, float b, float c) { return rg_fmaf(a, b, c); }
RG_INLINE double rg_fused(double a, double b, double c) { return rg_fma(a, b, c); }
RG_INLINE float rg_product(float a, float b) { return rg_mulf(a, b); }
RG_INLINE double rg_product(double a, double b) { return rg_mul(a, b); }
RG_INLINE float rg_difference(float a, float b) { return rg_subf(a, b); }
RG_INLINE double rg_difference(double a, double b) { return rg_sub(a, b); }

RG_INLINE const rg_split *rg_splits_of(const rg_stage &stage) {
    return static_cast<const rg_split *>(stage.table.cells);
}

// Returns the columns of the Cholesky factor.
template <class Real> RG_INLINE const Real *rg_columns_of(const rg_stage &stage) {
    return reinterpret_cast<const Real *>(static_cast<const char *>(stage.table.cells) +
                                          stage.table.plane_bytes);
}

// Returns the increment of a whole path, from its first normal.
RG_INLINE float rg_whole_path(const rg_stage &stage, float z) {
    return rg_mulf(rg_splits_of(stage)->spreadf, z);
}
RG_INLINE double rg_whole_path(const rg_stage &stage, double z) {
    return rg_mul(rg_splits_of(stage)->spread, z);
}

// Returns the part of a span's increment that goes to its left half.
RG_INLINE float rg_left_half(const rg_split &split, float whole, float z) {
    return rg_fmaf(split.sharef, whole, rg_mulf(split.spreadf, z));
}
RG_INLINE double rg_left_half(const rg_split &split, double whole, double z) {
    return rg_fma(split.share, whole, rg_mul(split.spread, z));
}

// Returns the part that goes to its right half, given the left half.
RG_INLINE float rg_right_half(const rg_stage &stage, const rg_split &split, float whole, float z,
                              float left) {
    return stage.has_times ? rg_fmaf(split.spreadf, whole, rg_mulf(-split.sharef, z))
                           : rg_subf(whole, left);
}
RG_INLINE double rg_right_half(const rg_stage &stage, const rg_split &split, double whole, double z,
                               double left) {
    return stage.has_times ? rg_fma(split.spread, whole, rg_mul(-split.share, z))
                           : rg_sub(whole, left);
}

// Applies the recipe's mean and standard deviation.
RG_INLINE float rg_scaled(const rg_stage &stage, float x) {
    return rg_fmaf(stage.scaling.scalef, x, stage.scaling.shiftf);
}
RG_INLINE double rg_scaled(const rg_stage &stage, double x) {
    return rg_fma(stage.scaling.scale, x, stage.scaling.shift);
}
