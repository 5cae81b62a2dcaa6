// One writer per file. MPI-IO locks nothing, and a lock on the data would shut readers out, so the
// lock is on FILE.lock, which names its holder. The kernel drops it when the holder dies.
#pragma once

#include "io/file/plain.h"

typedef struct {
    rg_path path;
    int descriptor;
    bool opened;
    bool is_ours;     // the file held nothing but a holder's name, and may be removed
    bool unsupported; // the file system has no locks that can be counted on
} rg_lock;

// The lock starts zeroed, and is to be released even if this fails.
randgrid_status rg_lock_take(rg_lock *lock, const char *data_path);
void rg_lock_release(rg_lock *lock);
