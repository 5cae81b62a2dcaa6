// Ranks that are stalled cannot agree on which of them is to warn the user. So the leader does. In
// case the leader is the one that is stuck or cut off, a deputy on another node does too, after
// waiting three times as long.
#include "cli/stall.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/units.h"
#include "cli/messages.h"

enum { DEFAULT_SECONDS = 30, DEPUTYS_FACTOR = 3, LOOKS_PER_PATIENCE = 30 };

static rg_wait_mark mark;
static rg_team watched; // The watching thread has its own copy, since it outlives the team.
static double patience;

static void *watch(void *unused) {
    (void)unused;
    unsigned long wait = 0;
    for (double since = rg_now();;
         usleep((useconds_t)(1e6 * fmin(0.5, patience / LOOKS_PER_PATIENCE)))) {
        const char *step = mark.step;
        if (!step || mark.waits != wait) {
            wait = mark.waits;
            since = rg_now();
        } else if (rg_now() - since >= patience) {
            rg_set_error(
                "warning: rank %d on %s has waited %s for %s, and goes on waiting. A node may be "
                "slow or cut off; if you end the job, it loses only the work since its last "
                "checkpoint",
                watched.rank, watched.host, rg_time_words(patience).text, step);
            rg_say(rg_error_message());
            return NULL;
        }
    }
}

static int choose_deputy(const rg_team *team) {
    int has_leader = rg_leads(team);
    MPI_Allreduce(MPI_IN_PLACE, &has_leader, 1, MPI_INT, MPI_MAX, team->node);
    const uint64_t furthest = rg_team_largest(team, has_leader ? 0 : (uint64_t)team->rank);
    return furthest > 0 ? (int)furthest : team->size - 1;
}

void rg_watch_for_stalls(rg_team *team) {
    const char *text = getenv("RANDGRID_STALL_SECONDS");
    patience = text && strtod(text, NULL) > 0 ? strtod(text, NULL) : DEFAULT_SECONDS;
    if (team->size == 1 || (team->rank != choose_deputy(team) && !rg_leads(team)))
        return;
    patience *= rg_leads(team) ? 1 : DEPUTYS_FACTOR;
    team->mark = &mark;
    watched = *team;
    pthread_t thread;
    if (pthread_create(&thread, NULL, watch, NULL) == 0)
        pthread_detach(thread);
}
