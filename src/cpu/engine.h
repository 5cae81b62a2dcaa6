// The engine that makes tiles on a rank's OpenMP threads.
#pragma once

#include "core/engine.h"
#include "cpu/kernels.h"

// The threads that the engine's bounded memory has room for.
size_t rg_cpu_engine_workers(const randgrid_recipe *recipe, const rg_engine_settings *settings);

randgrid_status rg_cpu_engine_open(const randgrid_recipe *recipe, const rg_kernels *kernels,
                                   const rg_engine_settings *settings, rg_engine **engine);
