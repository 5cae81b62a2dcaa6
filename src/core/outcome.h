// How a step of a command ends. The values are the program's exit codes, and all but RG_DONE come
// with a message in rg_error_message().
#pragma once

#include "core/error.h"

typedef enum { RG_DONE = 0, RG_FAILED = 1, RG_REFUSED = 2, RG_STOPPED = 75 } rg_outcome;

#define RG_FAILURE(...) RG_FAIL((rg_outcome)RG_FAILED, __VA_ARGS__)
#define RG_REFUSAL(...) RG_FAIL((rg_outcome)RG_REFUSED, __VA_ARGS__)

static inline rg_outcome rg_outcome_of(randgrid_status status) {
    if (status == RANDGRID_OK)
        return RG_DONE;
    return status == RANDGRID_BAD_RECIPE ? RG_REFUSED : RG_FAILED;
}
