// The limits that a batch system or a container sets through Linux's control groups, in version 1
// or version 2.
#pragma once

#include <stdint.h>

typedef struct {
    double amount;  // infinite if there is no limit
    uint64_t group; // the inode of the group that sets it, whose processes share the amount
} rg_cgroup_limit;

// These return the tightest limit among this process's group and the groups above it.
rg_cgroup_limit rg_cgroup_cores(void);
rg_cgroup_limit rg_cgroup_memory_bytes(void);
