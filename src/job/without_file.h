// The jobs that make a recipe's values without a file.
#pragma once

#include "base/box.h"
#include "io/file/metadata.h"
#include "job/backend.h"

// The job behind `digest`: it sets the digest that each dataset would have in a file, on every
// rank. Only the leader gets the summary of the back ends.
randgrid_status rg_job_digest(const rg_job *job, rg_named_recipes datasets,
                              rg_backend_summary *backends);

typedef randgrid_status rg_take_values(void *context, const void *values, size_t count);

// The job behind `print`, for one process that works alone. It passes the first `max_values` values
// of the box to `take`, some at a time, in C order. A GPU or several threads are used only if the
// box is a single run of stored values.
randgrid_status rg_job_slice(const rg_job *job, const randgrid_recipe *recipe, const rg_box *box,
                             uint64_t max_values, rg_take_values *take, void *context);
