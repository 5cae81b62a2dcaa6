// The inner loops of kernels.h. This file is compiled once for each instruction set, which RG_ISA
// names.
#include "cpu/kernels.h"

#include "cpu/mrg_loops.h"
#include "cpu/philox_loops.h"
#include "cpu/quantile_loops.h"
#include "cpu/sobol_loops.h"
#include "cpu/stage_loops.h"
#include "cpu/transform_loops.h"
#include "cpu/twister_loops.h"
#include "cpu/uniform_loops.h"

#define DEFINE_KERNELS(isa)                                                                        \
    const rg_kernels rg_kernels_##isa = {#isa,         transform,     pair_up,       transpose,    \
                                         mrg_draw,     mrg_skip,      mrg_leap,      twist,        \
                                         philox_along, philox_across, philox_listed, sobol_along,  \
                                         sobol_across, run_stage,     quantiles}
#define EXPAND_AND_DEFINE_KERNELS(isa) DEFINE_KERNELS(isa)

EXPAND_AND_DEFINE_KERNELS(RG_ISA);
