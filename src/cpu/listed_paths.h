// Fills a row of values for each path in a list, on the calling thread.
#pragma once

#include "cpu/cursor.h"

// The list must lie inside the dataset, and its rows must not be empty.
randgrid_status rg_cursor_fill_listed(rg_cursor *cursor, const rg_path_list *list, char *values);
