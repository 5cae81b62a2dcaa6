#include "mpi/team.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "recipe/encoding.h"

enum { ITEMS_TAG };

#define WAIT(team, call)                                                                           \
    (rg_team_mark_wait(team, "the other ranks"), call, rg_team_mark_wait(team, NULL))

void rg_team_mark_wait(const rg_team *team, const char *step) {
    if (!team->mark)
        return;
    team->mark->waits += step != NULL;
    team->mark->step = step;
}

void rg_team_open(rg_team *team, MPI_Comm communicator) {
    int length;
    *team = (rg_team){0};
    MPI_Comm_dup(communicator, &team->all);
    MPI_Comm_rank(team->all, &team->rank);
    MPI_Comm_size(team->all, &team->size);
    // SLURM_LOCALID is 0 on every rank under mpirun, so ask MPI who shares the node.
    MPI_Comm_split_type(team->all, MPI_COMM_TYPE_SHARED, team->rank, MPI_INFO_NULL, &team->node);
    MPI_Comm_rank(team->node, &team->node_rank);
    MPI_Comm_size(team->node, &team->node_size);
    MPI_Get_processor_name(team->host, &length);
}

void rg_team_close(rg_team *team) {
    MPI_Comm_free(&team->node);
    MPI_Comm_free(&team->all);
}

void rg_team_name_rank(const rg_team *team) {
    if (team->size > 1)
        rg_set_error("rank %d on %s: %s", team->rank, team->host, rg_error_message());
}

static randgrid_status spread(const rg_team *team, int from, randgrid_status status) {
    int code = (int)status;
    WAIT(team, MPI_Bcast(&code, 1, MPI_INT, from, team->all));
    if (code == RANDGRID_OK)
        return RANDGRID_OK;
    char message[RG_ERROR_BYTES] = "";
    snprintf(message, sizeof message, "%s", rg_error_message());
    WAIT(team, MPI_Bcast(message, sizeof message, MPI_CHAR, from, team->all));
    return RG_FAIL((randgrid_status)code, "%s", message);
}

randgrid_status rg_team_agree(const rg_team *team, randgrid_status mine) {
    const bool failed = mine != RANDGRID_OK;
    int lowest[2] = {failed ? team->rank : team->size, failed};
    WAIT(team, MPI_Allreduce(MPI_IN_PLACE, lowest, 2, MPI_INT, MPI_MIN, team->all));
    if (lowest[0] == team->size)
        return RANDGRID_OK;
    const bool all_failed = lowest[1];
    if (!all_failed)
        rg_team_name_rank(team);
    return spread(team, lowest[0], mine);
}

randgrid_status rg_team_broadcast(const rg_team *team, randgrid_status leaders, void *data,
                                  size_t bytes) {
    RG_TRY(spread(team, 0, leaders));
    if (bytes > 0)
        WAIT(team, MPI_Bcast(data, (int)bytes, MPI_BYTE, 0, team->all));
    return RANDGRID_OK;
}

randgrid_status rg_team_broadcast_allocated(const rg_team *team, randgrid_status leaders,
                                            void **data, size_t *bytes) {
    RG_TRY(rg_team_broadcast(team, leaders, bytes, sizeof *bytes));
    if (*bytes == 0)
        return RANDGRID_OK;
    if (!rg_leads(team))
        *data = malloc(*bytes);
    RG_TRY(rg_team_agree(team, *data ? RANDGRID_OK : RG_NO_MEMORY()));
    return rg_team_broadcast(team, RANDGRID_OK, *data, *bytes);
}

void rg_team_sum(const rg_team *team, uint64_t *numbers, size_t count) {
    WAIT(team, MPI_Allreduce(MPI_IN_PLACE, numbers, (int)count, MPI_UINT64_T, MPI_SUM, team->all));
}

// MPICH 4.0.2 compares unsigned numbers as signed in a reduction. Flipping the top bit turns
// unsigned order into signed order, which every MPI gets right.
uint64_t rg_team_largest(const rg_team *team, uint64_t number) {
    const uint64_t top_bit = UINT64_C(1) << 63;
    int64_t flipped = (int64_t)(number ^ top_bit);
    WAIT(team, MPI_Allreduce(MPI_IN_PLACE, &flipped, 1, MPI_INT64_T, MPI_MAX, team->all));
    return (uint64_t)flipped ^ top_bit;
}

// The largest of the complements is the complement of the smallest.
bool rg_team_all_same(const rg_team *team, uint64_t number) {
    const uint64_t largest = rg_team_largest(team, number);
    return largest == ~rg_team_largest(team, ~number);
}

void rg_team_combine(const rg_team *team, MPI_Op operation, double *numbers, size_t count) {
    WAIT(team, MPI_Allreduce(MPI_IN_PLACE, numbers, (int)count, MPI_DOUBLE, operation, team->all));
}

// The leader asks each rank in turn, so that unread messages never pile up on it. A message that
// is not full is a rank's last.
void rg_team_gather(const rg_team *team, const void *items, size_t count, size_t item_bytes,
                    rg_take_items *take, void *context) {
    alignas(16) char buffer[1 << 16];
    const size_t full = sizeof buffer / item_bytes;
    if (!rg_leads(team)) {
        WAIT(team, MPI_Recv(NULL, 0, MPI_BYTE, 0, ITEMS_TAG, team->all, MPI_STATUS_IGNORE));
        for (size_t sent = 0; sent <= count; sent += full)
            WAIT(team, MPI_Send(count ? (const char *)items + sent * item_bytes : NULL,
                                (int)(rg_min_u64(full, count - sent) * item_bytes), MPI_BYTE, 0,
                                ITEMS_TAG, team->all));
        return;
    }
    take(context, items, count);
    for (int rank = 1; rank < team->size; rank++) {
        WAIT(team, MPI_Send(NULL, 0, MPI_BYTE, rank, ITEMS_TAG, team->all));
        for (size_t received = full; received == full;) {
            MPI_Status status;
            int bytes;
            WAIT(team,
                 MPI_Recv(buffer, sizeof buffer, MPI_BYTE, rank, ITEMS_TAG, team->all, &status));
            MPI_Get_count(&status, MPI_BYTE, &bytes);
            received = (size_t)bytes / item_bytes;
            take(context, buffer, received);
        }
    }
}

typedef struct {
    rg_run_list *list;
    randgrid_status status;
} run_collector;

static void collect_runs(void *context, const void *runs, size_t count) {
    run_collector *self = context;
    for (size_t k = 0; k < count && self->status == RANDGRID_OK; k++)
        self->status = rg_run_list_add(self->list, ((const rg_run *)runs)[k]);
}

randgrid_status rg_team_gather_runs(const rg_team *team, const rg_run_list *mine,
                                    rg_run_list *all) {
    run_collector collector = {all, RANDGRID_OK};
    rg_team_gather(team, mine->runs, mine->length, sizeof(rg_run), collect_runs, &collector);
    return rg_team_agree(team, collector.status);
}

static void append(void *stream, const void *bytes, size_t length) {
    fwrite(bytes, 1, length, stream);
}

static randgrid_status encode(const randgrid_recipe *recipe, char **bytes, size_t *length) {
    FILE *stream = open_memstream(bytes, length);
    if (!stream)
        return RG_NO_MEMORY();
    rg_encode(recipe, append, stream);
    const bool failed = ferror(stream);
    return fclose(stream) != 0 || failed ? RG_NO_MEMORY() : RANDGRID_OK;
}

randgrid_status rg_team_broadcast_recipe(const rg_team *team, randgrid_recipe *recipe) {
    char *bytes = NULL;
    size_t length = 0;
    const randgrid_status encoded = rg_leads(team) ? encode(recipe, &bytes, &length) : RANDGRID_OK;
    randgrid_status status = rg_team_broadcast_allocated(team, encoded, (void **)&bytes, &length);
    if (status == RANDGRID_OK)
        status = rg_team_agree(team, rg_decode(bytes, length, recipe));
    free(bytes);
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
