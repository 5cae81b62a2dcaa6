// Notes on recipes that are valid, but are often not what was meant.
#pragma once

#include "recipe/request.h"

typedef void rg_take_advice(void *context, const char *text);

// Calls `take` for each note. `like` is the recipe that the request started from, or NULL.
void rg_advise(const rg_recipe_request *request, const randgrid_recipe *like,
               const randgrid_recipe *recipe, rg_take_advice *take, void *context);

// Returns the generator's warning about deriving `recipe` from `like`, or NULL if it has none.
const char *rg_like_warning(const randgrid_recipe *like, const randgrid_recipe *recipe);
