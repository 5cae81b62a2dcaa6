// The lock that allows only one writer for each file. MPI-IO locks nothing, and a lock on the data
// would shut readers out. So the lock is on a separate file, FILE.lock, which also names its
// holder. The kernel drops the lock when the holder dies.
#pragma once

#include "io/file/plain.h"

typedef struct {
    rg_path path;
    int descriptor;
    bool opened;
    bool is_ours;     // The lock file held nothing but a holder's name, so it may be removed.
    bool unsupported; // The file system has no locks that can be relied on.
} rg_lock;

// The lock must start zeroed, and must be released even if this fails.
randgrid_status rg_lock_take(rg_lock *lock, const char *data_path);
void rg_lock_release(rg_lock *lock);
