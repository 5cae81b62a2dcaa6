// The rules of --like: what a recipe inherits from another, and what must follow a change.
#pragma once

#include "recipe/request.h"

// Copies from `like` every field that applies to both recipes. `recipe` holds the defaults for its
// own generator and distribution.
void rg_like_inherit(randgrid_recipe *recipe, const randgrid_recipe *like);

// Once the typed options are in `recipe`, adjusts the inherited fields that depend on them. It
// refuses a change after which an inherited field would give a wrong result in silence.
randgrid_status rg_like_follow_changes(const rg_recipe_request *request,
                                       const randgrid_recipe *like, randgrid_recipe *recipe);
