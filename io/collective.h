// Collective writes into a dataset of values, in a file that the ranks have opened with MPI-IO.
// Every function is collective, and a failure leaves its cause on HDF5's error stack.
#pragma once

#include "io/dataset.h"

typedef struct {
    const randgrid_recipe *recipe;
    hid_t values, transfer;
} rg_collective;

bool rg_collective_open(rg_collective *collective, hid_t location, const char *name,
                        const randgrid_recipe *recipe);

// At most a tile. A rank with nothing to write joins with an empty range.
bool rg_collective_write(const rg_collective *collective, rg_run range, const void *values);
bool rg_collective_close(rg_collective *collective);
