// What the public API's opaque handles hold, and the checks of arguments that its functions share.
#pragma once

#include <inttypes.h>
#include <stdatomic.h>

#include "base/box.h"
#include "base/types.h"
#include "cpu/cursor.h"
#include "recipe/plan.h"

struct randgrid_resolved {
    randgrid_recipe recipe;
    rg_plan plan;
};

struct randgrid_cursor {
    rg_plan plan;
    bool owns_plan; // If this is false, the plan's tables belong to a randgrid_resolved.
    rg_cursor cursor;
    uint32_t type;
    atomic_bool is_in_use;
};

// These two bracket each use of a cursor, so that a second thread gets an error and not wrong
// values.
static inline randgrid_status rg_begin_using(randgrid_cursor *cursor) {
    if (atomic_exchange_explicit(&cursor->is_in_use, true, memory_order_acquire))
        return RG_REFUSAL("the cursor is in use by another thread: open one for each thread");
    return RANDGRID_OK;
}

static inline randgrid_status rg_end_using(randgrid_cursor *cursor, randgrid_status status) {
    atomic_store_explicit(&cursor->is_in_use, false, memory_order_release);
    return status;
}

// An array of signed integers may take unsigned values of the same size, since Fortran has no
// unsigned type.
static inline randgrid_status rg_check_array_type(uint32_t of_recipe, uint32_t of_array) {
    if (of_array >= RG_TYPE_COUNT)
        return RG_REFUSAL("the array's type has the unknown value %u", of_array);
    const rg_type *array = &rg_types[of_array];
    const rg_type *values = &rg_types[of_recipe];
    if (array->bytes == values->bytes && (array->kind == RG_REALS) == (values->kind == RG_REALS))
        return RANDGRID_OK;
    return RG_REFUSAL("the array is of %s, but the recipe's type is %s", array->name, values->name);
}

static inline randgrid_status rg_check_pointer(const rg_plan *plan, uint64_t count,
                                               const void *values) {
    if (!values && count > 0)
        return RG_REFUSAL("the pointer to the values is NULL");
    if ((uintptr_t)values % plan->layout.value_bytes != 0)
        return RG_REFUSAL("the pointer to the values is not aligned for their type");
    return RANDGRID_OK;
}

static inline randgrid_status rg_check_range(const rg_plan *plan, rg_run range,
                                             const void *values) {
    const uint64_t total = rg_value_count(&plan->layout);
    if (range.first > total || range.count > total - range.first)
        return RG_REFUSAL("%" PRIu64 " values from %" PRIu64 " go past the recipe's %" PRIu64,
                          range.count, range.first, total);
    return rg_check_pointer(plan, range.count, values);
}

static inline randgrid_status rg_check_box(const rg_plan *plan, const randgrid_box *given,
                                           const void *array, rg_box *box) {
    RG_TRY(rg_box_of(&plan->axes, given, box));
    return rg_check_pointer(plan, box->line.count, array);
}

// Checks a list's points and pointers. It does not read the ids, which may be in device memory.
static inline randgrid_status rg_check_list(const rg_plan *plan, const rg_path_list *list,
                                            const void *values) {
    const uint64_t np = plan->layout.np;
    if (list->points.first > np || list->points.count > np - list->points.first)
        return RG_REFUSAL("%" PRIu64 " points from %" PRIu64 " go past a path's %" PRIu64,
                          list->points.count, list->points.first, np);
    if ((rg_u128)list->count * list->points.count > RG_MAX_VALUES)
        return RG_REFUSAL("the rows would have more than 2^60 values");
    if (list->count > 0 && (!list->ids || (uintptr_t)list->ids % sizeof *list->ids != 0))
        return RG_REFUSAL("the pointer to the ids is NULL, or is not aligned for their type");
    return rg_check_pointer(plan, list->count * list->points.count, values);
}
