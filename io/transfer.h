// One rank's own reads and writes of a run of a dataset's values, in any layout and by any driver.
#pragma once

#include "io/dataset.h"

typedef struct {
    hid_t values;
    const randgrid_recipe *recipe;
    const char *name; // for messages
} rg_open_dataset;

randgrid_status rg_transfer_in(const rg_open_dataset *from, rg_run range, void *values);
randgrid_status rg_transfer_out(const rg_open_dataset *to, rg_run range, const void *values);
