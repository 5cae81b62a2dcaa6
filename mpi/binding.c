#include "mpi/binding.h"

#include <sched.h>
#include <string.h>

int rg_fair_share_of_cores(const rg_team *team) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        CPU_ZERO(&allowed);
    int claims[CPU_SETSIZE];
    for (size_t core = 0; core < CPU_SETSIZE; core++)
        claims[core] = CPU_ISSET(core, &allowed) != 0;
    MPI_Allreduce(MPI_IN_PLACE, claims, CPU_SETSIZE, MPI_INT, MPI_SUM, team->node);
    double share = 1e-6; // so that three thirds make one
    for (size_t core = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, &allowed))
            share += 1.0 / claims[core];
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
