// The tables that this process has built, shared by every plan and thread that needs the same one.
// Those that no plan holds are dropped, oldest first, once there are many.
#pragma once

#include "base/status.h"
#include "maths/table.h"

// All that a table depends on, besides its transform's precision.
typedef struct {
    void (*law)(void); // any function of its maker's own
    double parameters[6];
    randgrid_numbers numbers;
    bool is_for_range; // it depends on the range of the draws too
    bool is_permanent; // for the few laws without parameters
} rg_table_key;

// Its cells are from rg_table_allocate(), and are freed if it fails.
typedef randgrid_status rg_table_maker(const void *context, const rg_transform *transform,
                                       rg_table *table);

// Zeroed cells, or NULL.
void *rg_table_allocate(rg_table *table, size_t bytes);

// Gives the table, making it if need be. It is held until it is released.
randgrid_status rg_table_hold(const rg_table_key *key, rg_table_maker *make, const void *context,
                              const rg_transform *transform, rg_table *table);

// Does nothing if it has no cells.
void rg_table_release(rg_table *table);
