// A dataset is a recipe and the way that its values are indexed in a file.
#pragma once

#include "recipe/fields.h"

typedef struct {
    randgrid_recipe recipe;
    bool flat; // made with --count: one axis, not three
} rg_dataset;

// The first option in which two datasets differ, or NULL if they are the same.
static inline const char *rg_dataset_difference(const rg_dataset *a, const rg_dataset *b) {
    if (a->flat != b->flat)
        return "count";
    for (const rg_field *field = rg_fields; field < rg_fields + RG_FIELD_COUNT; field++)
        if (!rg_field_equal(field, &a->recipe, &b->recipe))
            return a->flat && field->offset == offsetof(randgrid_recipe, np) ? "count"
                                                                             : field->option;
    return NULL;
}

static inline const char *rg_ordering(const randgrid_recipe *recipe) {
    return recipe->nt == 1 ? "sequential" : "interleaved";
}
