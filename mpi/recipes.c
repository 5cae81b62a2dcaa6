#include "mpi/recipes.h"

#include <stdlib.h>
#include <string.h>

#include "recipe/encoding.h"

typedef struct {
    char *bytes; // If this is NULL, only the length is counted.
    uint64_t length;
} buffer;

static void append(void *context, const void *bytes, size_t length) {
    buffer *self = context;
    if (self->bytes)
        memcpy(self->bytes + self->length, bytes, length);
    self->length += length;
}

randgrid_status rg_team_broadcast_recipe(const rg_team *team, randgrid_recipe *recipe) {
    buffer measured = {0};
    if (rg_leads(team))
        rg_encode(recipe, append, &measured);
    const uint64_t length = rg_team_largest(team, measured.length);
    buffer encoding = {malloc(length), 0};
    if (rg_leads(team) && encoding.bytes)
        rg_encode(recipe, append, &encoding);
    randgrid_status status = rg_team_agree(team, encoding.bytes ? RANDGRID_OK : RG_NO_MEMORY());
    if (status == RANDGRID_OK) {
        (void)rg_team_broadcast(team, RANDGRID_OK, encoding.bytes, length);
        status = rg_team_agree(team, rg_decode(encoding.bytes, length, recipe));
    }
    free(encoding.bytes);
    return status;
}

randgrid_status rg_team_check_same_recipe(const rg_team *team, const randgrid_recipe *recipe) {
    randgrid_recipe leaders = *recipe;
    RG_TRY(rg_team_broadcast_recipe(team, &leaders));
    const rg_differences found = rg_recipe_differences(&leaders, recipe);
    return rg_team_agree(team, found.count
                                   ? RG_REFUSAL("%s %s not the same as on rank 0", found.options,
                                                found.count == 1 ? "is" : "are")
                                   : RANDGRID_OK);
}
