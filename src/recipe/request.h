// Turns the options that a user gave into a resolved recipe, including the rules of --like.
#pragma once

#include "recipe/recipe.h"

typedef struct {
    randgrid_recipe typed; // Only the fields that are marked in `given` count.
    bool given[RG_FIELD_COUNT];
    char default_stream[RANDGRID_NAME_BYTES]; // a new variable's name, and otherwise empty
} rg_recipe_request;

static inline bool rg_is_given(const rg_recipe_request *request, const char *field) {
    return request->given[rg_field_named(field) - rg_fields];
}

// Whether the request names a stream or asks for none.
static inline bool rg_chooses_stream(const rg_recipe_request *request) {
    return rg_is_given(request, "stream") ||
           (rg_is_given(request, "no_stream") && request->typed.no_stream);
}

static inline bool rg_gives_size(const rg_recipe_request *request) {
    return rg_is_given(request, "shape") || rg_is_given(request, "count") ||
           rg_is_given(request, "nb") || rg_is_given(request, "nt") || rg_is_given(request, "np");
}

// Finds the field that the numbers of --table are for. That is `weights` if the distribution has
// those, and otherwise `table`.
randgrid_status rg_request_table_field(const rg_recipe_request *request,
                                       const randgrid_recipe *like, const rg_field **field);

// Returns the form that the array `field` will have in the recipe of this request.
const rg_numbers_form *rg_request_form(const rg_recipe_request *request,
                                       const randgrid_recipe *like, const rg_field *field);

// `like` is the recipe in the file that --like names, or NULL. With --sets ranks, `sets` is left at
// the most allowed until rg_take_sets_from_ranks() is called.
randgrid_status rg_recipe_of_request(const rg_recipe_request *request, const randgrid_recipe *like,
                                     randgrid_recipe *recipe);

randgrid_status rg_take_sets_from_ranks(randgrid_recipe *recipe, uint64_t ranks);

// `substream = step` in a time loop gives the same paths shifted by one, so that name is refused.
#define RG_SUBSTREAM_REFUSAL                                                                       \
    "substream is not an option. For fresh draws in each time step or iteration, give --epoch. "   \
    "To start the paths at a later substream, give --first-substream"

// Notes on recipes that are valid, but are often not what was meant.

typedef void rg_take_advice(void *context, const char *text);

// Calls `take` for each note. `like` is the recipe that the request started from, or NULL.
void rg_advise(const rg_recipe_request *request, const randgrid_recipe *like,
               const randgrid_recipe *recipe, rg_take_advice *take, void *context);

// Returns the generator's warning about deriving `recipe` from `like`, or NULL if it has none.
const char *rg_like_warning(const randgrid_recipe *like, const randgrid_recipe *recipe);
