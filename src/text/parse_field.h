// Parses any of a recipe's fields from text.
#pragma once

#include "recipe/request.h"

// Sets the field in the request, and marks it as given.
randgrid_status rg_parse_field(const rg_field *field, const char *text, rg_recipe_request *request);
