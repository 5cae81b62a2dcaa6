// Notes on recipes that are valid, but are often not what was meant.
#pragma once

#include "recipe/request.h"

typedef void rg_take_advice(void *context, const char *text);

// `like` is the dataset that the request started from, or NULL.
void rg_advise(const rg_recipe_request *request, const randgrid_recipe *like,
               const randgrid_recipe *recipe, rg_take_advice *take, void *context);

// The generator's own warning of a trap in deriving `dataset` from `like`, or NULL.
const char *rg_like_warning(const randgrid_recipe *like, const randgrid_recipe *recipe);
