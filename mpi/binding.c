#include "mpi/binding.h"

#include <math.h>
#include <sched.h>
#include <string.h>

#include "base/system.h"

// A container's quota of processor time is shared by the node's ranks that are in that container.
static double share_of_quota(const rg_team *team) {
    const rg_cgroup_limit quota = rg_cgroup_cores();
    MPI_Comm sharing;
    int ranks;
    MPI_Comm_split(team->node, (int)(quota.group % INT32_MAX), 0, &sharing);
    MPI_Comm_size(sharing, &ranks);
    MPI_Comm_free(&sharing);
    return ceil(quota.amount / ranks);
}

int rg_fair_share_of_cores(const rg_team *team) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        CPU_ZERO(&allowed);
    int claims[CPU_SETSIZE];
    for (size_t core = 0; core < CPU_SETSIZE; core++)
        claims[core] = CPU_ISSET(core, &allowed) != 0;
    MPI_Allreduce(MPI_IN_PLACE, claims, CPU_SETSIZE, MPI_INT, MPI_SUM, team->node);
    // The small start keeps rounding from making three thirds less than one.
    double share = 1e-6;
    for (size_t core = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, &allowed))
            share += 1.0 / claims[core];
    share = fmin(share, share_of_quota(team));
    return share < 1 ? 1 : (int)share;
}

bool rg_shares_gpu(const rg_team *team, const char uuid[RG_UUID_BYTES]) {
    bool shares = false;
    for (int rank = 0; rank < team->node_size; rank++) {
        char theirs[RG_UUID_BYTES];
        memcpy(theirs, uuid, sizeof theirs);
        MPI_Bcast(theirs, sizeof theirs, MPI_CHAR, rank, team->node);
        shares |= rank != team->node_rank && uuid[0] && strcmp(theirs, uuid) == 0;
    }
    return shares;
}
