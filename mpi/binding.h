// Which of a node's cores and GPUs belong to a rank.
#pragma once

#include "mpi/team.h"

enum { RG_UUID_BYTES = 48 };

// Collective. Each core that this rank may run on counts as shared equally among the node's ranks
// that may run on it, and so does a control group's quota. The result is at least 1.
int rg_fair_share_of_cores(const rg_team *team);

// Returns the GPU that a rank takes by default. This is right whether the scheduler shows a task
// only its own GPU, or all of the job's.
static inline int rg_default_device(const rg_team *team, int visible_devices) {
    return team->node_rank % visible_devices;
}

// Collective. Whether another rank on the node has the GPU with this UUID. An empty UUID stands for
// no GPU. Device numbers cannot be compared instead, since each rank may see different devices.
bool rg_shares_gpu(const rg_team *team, const char uuid[RG_UUID_BYTES]);
