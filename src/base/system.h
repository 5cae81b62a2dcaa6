// What the operating system says about this process: the time, and its limits.
#pragma once

#include <stdint.h>
#include <time.h>

// Returns the seconds since an arbitrary start, for timing.
static inline double rg_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// The limits that a batch system or a container sets through Linux's control groups, in version 1
// or version 2.

typedef struct {
    double amount;  // infinite if there is no limit
    uint64_t group; // the inode of the group that sets it, whose processes share the amount
} rg_cgroup_limit;

// These return the tightest limit among this process's group and the groups above it.
rg_cgroup_limit rg_cgroup_cores(void);
rg_cgroup_limit rg_cgroup_memory_bytes(void);
