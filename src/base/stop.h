// A request to stop, which long computations look at now and then. The flag belongs to the
// calling thread, and to the threads that it starts through threads.h.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

#include "base/status.h"

// NULL, the default, never stops.
void rg_set_stop_flag(const atomic_bool *flag);
const atomic_bool *rg_stop_flag(void);

// RG_STOPPED once the flag is set.
randgrid_status rg_check_stop(void);
