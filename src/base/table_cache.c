#include "base/table_cache.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/integers.h"

enum { MAX_IDLE = 64, MAX_IDLE_BYTES = 64 << 20, ALIGNMENT = 128 };

typedef struct entry {
    struct entry *older;
    rg_table_key key; // Its arrays point into `numbers`, which is this entry's own copy of them.
    uint32_t precision, mirror;
    rg_table table;
    size_t holders;
    double numbers[];
} entry;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static entry *newest;
static uint32_t permanent_count;

void *rg_table_allocate(rg_table *table, size_t bytes) {
    table->bytes = (uint32_t)rg_round_up(bytes, ALIGNMENT);
    void *cells = aligned_alloc(ALIGNMENT, table->bytes);
    table->cells = cells;
    return cells ? memset(cells, 0, table->bytes) : NULL;
}

static void discard(entry *unwanted) {
    if (unwanted)
        free((void *)unwanted->table.cells);
    free(unwanted);
}

static size_t bytes_in(const rg_table_key *key) {
    return (key->numbers.count + key->more_numbers.count) * sizeof(double);
}

static bool are_equal(randgrid_numbers a, randgrid_numbers b) {
    return a.count == b.count &&
           (a.count == 0 || memcmp(a.values, b.values, a.count * sizeof(double)) == 0);
}

static void copy_to(double *place, randgrid_numbers *numbers) {
    if (numbers->count > 0)
        numbers->values = memcpy(place, numbers->values, numbers->count * sizeof(double));
}

static bool suits(const entry *known, const rg_table_key *key, const rg_transform *transform) {
    bool is_same = known->key.law == key->law && known->precision == transform->precision &&
                   (!key->is_for_range || known->mirror == transform->range.mirror);
    for (size_t k = 0; is_same && k < RG_LENGTH(key->parameters); k++)
        is_same = known->key.parameters[k] == key->parameters[k];
    return is_same && are_equal(known->key.numbers, key->numbers) &&
           are_equal(known->key.more_numbers, key->more_numbers);
}

// Looks for a cached table that suits the key. If there is none, `made` is added to the cache,
// unless it is NULL. The entry that was found or added gets one more holder, becomes the newest,
// and is returned.
static entry *take(const rg_table_key *key, entry *made, const rg_transform *transform,
                   rg_table *table) {
    pthread_mutex_lock(&mutex);
    entry **link = &newest;
    while (*link && !suits(*link, key, transform))
        link = &(*link)->older;
    entry *taken = *link ? *link : made;
    if (*link)
        *link = taken->older;
    else if (made && key->is_permanent)
        made->table.slot = ++permanent_count;
    if (taken) {
        taken->older = newest;
        taken->holders++;
        newest = taken;
        *table = taken->table;
    }
    pthread_mutex_unlock(&mutex);
    return taken;
}

// The table is made outside the lock, so that no other recipe waits for it.
randgrid_status rg_table_hold(const rg_table_key *key, rg_table_maker *make, const void *context,
                              const rg_transform *transform, rg_table *table) {
    if (take(key, NULL, transform, table))
        return RANDGRID_OK;
    entry *made = malloc(sizeof *made + bytes_in(key));
    if (!made)
        return RG_NO_MEMORY();
    *made =
        (entry){.key = *key, .precision = transform->precision, .mirror = transform->range.mirror};
    copy_to(made->numbers, &made->key.numbers);
    copy_to(made->numbers + key->numbers.count, &made->key.more_numbers);
    const randgrid_status status = make(context, transform, &made->table);
    if (status != RANDGRID_OK || take(key, made, transform, table) != made)
        discard(made);
    return status;
}

// Drops the oldest tables that no plan holds, once they are too many or too large. The two newest
// of them are kept however large they are.
static void drop_idle(void) {
    size_t idle = 0;
    size_t bytes = 0;
    for (entry **link = &newest; *link;) {
        entry *each = *link;
        const bool is_idle = each->holders == 0 && !each->key.is_permanent;
        idle += is_idle;
        bytes += is_idle ? each->table.bytes + bytes_in(&each->key) : 0;
        if (is_idle && (idle > MAX_IDLE || (idle > 2 && bytes > MAX_IDLE_BYTES))) {
            *link = each->older;
            discard(each);
        } else {
            link = &each->older;
        }
    }
}

void rg_table_release(rg_table *table) {
    if (!table->cells)
        return;
    pthread_mutex_lock(&mutex);
    for (entry *each = newest; each; each = each->older)
        each->holders -= each->table.cells == table->cells;
    drop_idle();
    pthread_mutex_unlock(&mutex);
    table->cells = NULL;
}
