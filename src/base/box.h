// A box of a dataset's values, and its place in the array that it goes to.
//
// It is one line of values, repeated along some axes. Whoever fills it picks the line: consecutive
// stored values, or consecutive points of a path, whose draws are then consecutive too.
#pragma once

#include <stdbool.h>

#include "base/layout.h"
#include "base/status.h"

enum { RG_BOX_AXES = RANDGRID_MOST_AXES + 1 }; // one more for a line that is cut into pieces

typedef struct {
    uint64_t count;
    uint64_t step, stride; // among the stored values, and in the array
} rg_box_axis;

typedef struct {
    uint64_t first, offset; // the corner, likewise
    rg_box_axis line;       // of no values if the box is empty
    int axes;
    rg_box_axis axis[RG_BOX_AXES]; // in C order
} rg_box;

// Checks a user's box, and gives it with a line of one value.
randgrid_status rg_box_of(const rg_axes *axes, const randgrid_box *given, rg_box *box);

// For one run of stored values, which only rg_box_in_runs() may take further.
static inline rg_box rg_box_of_run(rg_run run) {
    return (rg_box){.first = run.first, .line = {1, 1, 1}, .axes = 1, .axis = {{run.count, 1, 1}}};
}

uint64_t rg_box_size(const rg_box *box);

// Each takes a box from rg_box_of(), and gives it the longest line of that kind.
rg_box rg_box_in_runs(const rg_box *box);
rg_box rg_box_along_paths(const rg_box *box, const rg_layout *layout);

// Keeps some of an axis's indices, or of the line's values if `axis` is the number of axes.
rg_box rg_box_part(const rg_box *box, int axis, rg_run kept);

// The same values in one or two boxes, whose lines have at most `most`. Gives their number.
int rg_box_cut_lines(const rg_box *box, uint64_t most, rg_box parts[2]);

// The largest box at the start of a run that is not empty. At most two for each axis make up a run.
randgrid_box rg_first_box_of_run(const rg_axes *axes, rg_run run);

// The same as one that goes to the start of a tight array.
rg_box rg_first_rows_of_run(const rg_layout *layout, rg_run run);

// A box from rg_box_of() as some paths, and the same points of each. The paths start at point 0,
// and the points are numbered within a path and have their own line.
void rg_box_part_paths(const rg_box *box, const rg_layout *layout, rg_box *paths, rg_box *points);

// From the corner to the last value, in steps.
uint64_t rg_box_span(const rg_box *box);

// Where one of a box's lines starts.
typedef struct {
    uint64_t index, offset;
    uint64_t at[RG_BOX_AXES];
} rg_box_walk;

static inline rg_box_walk rg_box_first_line(const rg_box *box) {
    return (rg_box_walk){.index = box->first, .offset = box->offset};
}

// Gives the axis that has moved on, after which all start again; or -1 after the last line.
static inline int rg_box_next_line(const rg_box *box, rg_box_walk *walk) {
    int k = box->axes - 1;
    for (; k >= 0; k--) {
        const rg_box_axis *axis = &box->axis[k];
        const uint64_t by = ++walk->at[k] < axis->count ? 1 : 1 - axis->count;
        walk->index += by * axis->step;
        walk->offset += by * axis->stride;
        if (walk->at[k] < axis->count)
            break;
        walk->at[k] = 0;
    }
    return k;
}
