// Reads a table that has a fixed number of columns: weights, or x and density.
#pragma once

#include "text/table_contents.h"

// `table` starts zeroed.
randgrid_status rg_read_columns(FILE *file, const rg_numbers_form *form, rg_read_table *table);
