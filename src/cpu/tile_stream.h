// A stream of tiles from CPU threads.
#pragma once

#include "base/tile_stream.h"
#include "cpu/kernels.h"
#include "recipe/plan.h"

randgrid_status rg_cpu_stream_open(const rg_plan *plan, const rg_kernels *kernels,
                                   const rg_stream_settings *settings, rg_tile_stream **stream);
