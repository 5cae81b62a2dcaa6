// The quantiles of whole arrays on a CPU.
#pragma once

#include "base/quantile_arrays.h"
#include "cpu/kernels.h"

// Works on up to `threads` threads. It sets `bad` to the first element that is out of range, or its
// index to RG_ALL_IN_RANGE.
randgrid_status rg_cpu_quantiles(const rg_quantile_arrays *arrays, const rg_kernels *kernels,
                                 size_t threads, rg_bad_element *bad);
