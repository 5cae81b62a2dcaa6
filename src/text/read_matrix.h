// Reads a correlation matrix: the whole of it or one triangle, with or without names.
#pragma once

#include "text/table_contents.h"

// `table` starts zeroed, and gets the whole matrix, row after row.
randgrid_status rg_read_matrix(FILE *file, const rg_numbers_form *form, rg_read_table *table);
