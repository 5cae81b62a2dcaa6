// A box of a dataset's values, and its place in the array that it goes to.
//
// A box is one line of values, repeated along some axes. The code that fills a box chooses what the
// line is: either consecutive stored values, or consecutive points of one path. The draws of a
// path's points are consecutive too, which suits some generators.
#pragma once

#include <stdbool.h>

#include "base/layout.h"
#include "base/status.h"

// The extra axis is for a line that is cut into pieces.
enum { RG_BOX_AXES = RANDGRID_MOST_AXES + 1 };

typedef struct {
    uint64_t count;
    // The distance from one index to the next: `step` in stored values, `stride` in the array.
    uint64_t step, stride;
} rg_box_axis;

typedef struct {
    // The box's corner: `first` is its stored value's number, and `offset` its place in the array.
    uint64_t first, offset;
    rg_box_axis line; // Its count is 0 if the box is empty.
    int axes;
    rg_box_axis axis[RG_BOX_AXES]; // in C order
} rg_box;

// Checks a user's box against the dataset's axes, and converts it. The result has a line of one
// value.
randgrid_status rg_box_of(const rg_axes *axes, const randgrid_box *given, rg_box *box);

// Returns a box for one run of stored values. Its line may be lengthened only by rg_box_in_runs().
static inline rg_box rg_box_of_run(rg_run run) {
    return (rg_box){.first = run.first, .line = {1, 1, 1}, .axes = 1, .axis = {{run.count, 1, 1}}};
}

// Returns a box like those of rg_box_of(), for `count` consecutive points of one path.
static inline rg_box rg_box_of_points(const rg_layout *layout, rg_place start, uint64_t count) {
    const uint64_t row = start.path / layout->nt * layout->np + start.point;
    return (rg_box){.first = row * layout->nt + start.path % layout->nt,
                    .line = {1, 1, 1},
                    .axes = 1,
                    .axis = {{count, layout->nt, 1}}};
}

// The same points of each path in a list. Their rows lie end to end in the array that they go to.
typedef struct {
    const uint64_t *ids;
    uint64_t count;
    rg_run points;
} rg_path_list;

uint64_t rg_box_size(const rg_box *box);

// Each of these takes a box from rg_box_of(), and makes its line as long as possible: a run of
// stored values, or a run of one path's points.
rg_box rg_box_in_runs(const rg_box *box);
rg_box rg_box_along_paths(const rg_box *box, const rg_layout *layout);

// Returns the part of a box that has only the indices `kept` on one axis. An `axis` equal to the
// number of axes stands for the line.
rg_box rg_box_part(const rg_box *box, int axis, rg_run kept);

// Cuts a box's line into pieces of at most `most` values. The result is one box, or two if a
// shorter piece is left over. Returns the number of boxes.
int rg_box_cut_lines(const rg_box *box, uint64_t most, rg_box parts[2]);

// Returns the largest box that starts where a run starts and lies within it. The run must not be
// empty. Any run is made up of at most two such boxes for each axis.
randgrid_box rg_first_box_of_run(const rg_axes *axes, rg_run run);

// Does the same in the axes (nb, np, nt), for an array that has just the shape of the box.
rg_box rg_first_rows_of_run(const rg_layout *layout, rg_run run);

// Splits a box from rg_box_of() into two boxes: the paths that it touches, and the points that it
// takes from each of them. `paths` holds point 0 of each path. `points` numbers the points within a
// path, and has its own line.
void rg_box_part_paths(const rg_box *box, const rg_layout *layout, rg_box *paths, rg_box *points);

// Returns the number of stored values from the box's first value to its last, including both.
uint64_t rg_box_span(const rg_box *box);

// A position in a walk over a box's lines: the line's first stored value, its place in the array,
// and its index on each axis.
typedef struct {
    uint64_t index, offset;
    uint64_t at[RG_BOX_AXES];
} rg_box_walk;

static inline rg_box_walk rg_box_first_line(const rg_box *box) {
    return (rg_box_walk){.index = box->first, .offset = box->offset};
}

// Moves to the next line. Returns the axis whose index went up, while the later axes started again
// from 0. Returns -1 after the last line.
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
