// Any of a recipe's fields, from its text.
#pragma once

#include "recipe/request.h"

// Also marks the field as given.
randgrid_status rg_parse_field(const rg_field *field, const char *text, rg_recipe_request *request);
