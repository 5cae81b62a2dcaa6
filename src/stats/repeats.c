#include "stats/repeats.h"

#include <stdlib.h>

#include "io/checksum.h"

enum { USUAL_PRINTS = 1 << 20, MAX_PRINTS = 2 * USUAL_PRINTS };

typedef struct rg_fingerprint {
    uint64_t hash, first_value;
} fingerprint;

static uint64_t block_values(const rg_layout *layout) { return layout->nt * layout->np; }

bool rg_repeats_open(rg_repeats *repeats, const rg_layout *layout, uint64_t length) {
    const uint64_t blocks = block_values(layout) >= length ? layout->nb : 0;
    *repeats =
        (rg_repeats){.layout = layout,
                     .length = length,
                     .keep_one_in = rg_divide_up(blocks + rg_tile_count(layout), USUAL_PRINTS),
                     .prints = malloc(MAX_PRINTS * sizeof(fingerprint))};
    return repeats->prints != NULL;
}

void rg_repeats_close(rg_repeats *repeats) { free(repeats->prints); }

static void keep(void *context, const void *items, size_t count) {
    rg_repeats *repeats = context;
    if (items == repeats->prints)
        return;
    for (const fingerprint *print = items; count > 0 && repeats->count < MAX_PRINTS; count--)
        repeats->prints[repeats->count++] = *print++;
}

void rg_repeats_take(rg_repeats *repeats, rg_run tile, const char *values, size_t available) {
    const uint64_t block = block_values(repeats->layout);
    const size_t bytes = repeats->layout->value_bytes;
    for (uint64_t index = tile.first;
         index < rg_run_end(tile) && index - tile.first + repeats->length <= available;
         index += block >= repeats->length ? block - index % block : tile.count) {
        const fingerprint print = {
            rg_checksum(values + (index - tile.first) * bytes, repeats->length * bytes), index};
        if (print.hash % repeats->keep_one_in == 0)
            keep(repeats, &print, 1);
    }
}

static int by_hash_then_place(const void *a, const void *b) {
    const fingerprint *first = a;
    const fingerprint *second = b;
    return first->hash != second->hash ? rg_compare(first->hash, second->hash)
                                       : rg_compare(first->first_value, second->first_value);
}

uint64_t rg_repeats_count(rg_repeats *repeats, const rg_team *team, uint64_t first[2]) {
    const fingerprint *prints = repeats->prints;
    rg_team_gather(team, prints, repeats->count, sizeof *prints, keep, repeats);
    if (!rg_leads(team))
        return 0;
    qsort(repeats->prints, repeats->count, sizeof *prints, by_hash_then_place);
    uint64_t found = 0;
    for (size_t k = 1; k < repeats->count; k++) {
        if (prints[k].hash != prints[k - 1].hash)
            continue;
        if (found++ == 0 || prints[k].first_value < first[0]) {
            first[0] = prints[k].first_value;
            first[1] = prints[k - 1].first_value;
        }
    }
    return found;
}
