// The dataset that a command line asks for.
#pragma once

#include "cli/options.h"

// `like` is the dataset in --like's file, or NULL. With --sets ranks, `sets` is left at the most
// allowed until rg_take_sets_from_ranks.
randgrid_status rg_dataset_of_options(const rg_options *options, const rg_dataset *like,
                                      rg_dataset *dataset);

randgrid_status rg_take_sets_from_ranks(rg_dataset *dataset, uint64_t ranks);
