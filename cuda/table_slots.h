// Device memory for the tables of fills that were not prepared, which have nowhere to keep any.
//
// Each table that lasts as long as the process has a slot of its own, and is copied there before
// every such fill. Copies on other streams write the same bytes, so they need no ordering. A graph
// may hold the copy, since the host never frees that table.
#pragma once

#include <cuda_runtime_api.h>

#include "maths/table.h"

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t rg_find_table_slot(const rg_table *table, void **address);

#ifdef __cplusplus
}
#endif
