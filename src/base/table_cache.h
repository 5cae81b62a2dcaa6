// The tables that this process has built, shared by every plan and thread that needs the same one.
// Those that no plan holds are dropped, oldest first, once there are many.
#pragma once

#include "base/status.h"
#include "maths/table.h"

// A key holds all that a table depends on, apart from the precision of its transform.
typedef struct {
    // Any function of the table's maker. Its address tells one maker's tables from another's.
    void (*law)(void);
    double parameters[6];
    randgrid_numbers numbers, more_numbers;
    bool is_for_range; // The table also depends on the range of the generator's draws.
    // The table is never dropped. This is for the few distributions without parameters.
    bool is_permanent;
} rg_table_key;

// Builds a table, whose cells it must get from rg_table_allocate(). If it fails, the cache frees
// them.
typedef randgrid_status rg_table_maker(const void *context, const rg_transform *transform,
                                       rg_table *table);

// Gives the table zeroed cells and returns them, or returns NULL if there is no memory.
void *rg_table_allocate(rg_table *table, size_t bytes);

// Finds the table in the cache, or builds it with `make`. It stays in memory until it is released.
randgrid_status rg_table_hold(const rg_table_key *key, rg_table_maker *make, const void *context,
                              const rg_transform *transform, rg_table *table);

// Releases a table that is held. It does nothing to a table that has no cells.
void rg_table_release(rg_table *table);
