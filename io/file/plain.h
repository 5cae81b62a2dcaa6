// Plain files, their paths and their space on the disk. Error messages name the file and the cause,
// and a failed read or write also leaves its cause in errno.
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

#include "base/status.h"

typedef struct {
    char text[PATH_MAX];
} rg_path;

randgrid_status rg_path_with_suffix(const char *path, const char *suffix, rg_path *joined);
rg_path rg_folder_of(const char *path);
const char *rg_name_of(const char *path);

// Fails with "cannot ACTION 'PATH': " and errno's meaning.
randgrid_status rg_system_failure(const char *action, const char *path);

// Whether a value of errno says that the file system does not have the call.
bool rg_means_unsupported(int error);

typedef struct {
    int descriptor; // -1 when closed
    const char *path;
} rg_file;

enum { RG_LARGEST_PAGE = 64 << 10 }; // as on POWER and on some Arm systems

#define RG_NO_FILE ((rg_file){.descriptor = -1})

// Whether the file system is known to be one node's own, so that its cache is never stale.
bool rg_is_on_local_disk(const char *path);

// After a file has been opened, or its cache has been dropped, reads see all that other nodes have
// synced.
randgrid_status rg_file_open(rg_file *file, const char *path, bool to_write);
void rg_file_drop_cache(const rg_file *file);

// Fails if the file's path no longer leads to the file that is open.
randgrid_status rg_file_check_name(const rg_file *file);

randgrid_status rg_file_read(const rg_file *file, uint64_t offset, void *data, size_t bytes);
randgrid_status rg_file_write(const rg_file *file, uint64_t offset, const void *data, size_t bytes);
randgrid_status rg_file_sync(const rg_file *file);
void rg_file_close(rg_file *file);

// Asks the system to start writing a range to the disk now, and not at the next sync. That sync
// reports any failure.
void rg_file_start_writeback(const rg_file *file, uint64_t offset, uint64_t bytes);

// Gives `file` the permissions of the file at `model`, if there is one: its mode with `more_mode`
// added, its access control list and, where this user may set them, its owner and group.
randgrid_status rg_copy_permissions(const char *model, const rg_file *file, mode_t more_mode);

// Syncs an open file, renames it within its folder, and syncs the folder. If another file has taken
// its path meanwhile, this fails, and does not leave that other file under the new name.
randgrid_status rg_rename_durably(const rg_file *file, const char *to, bool may_replace);

// Disk space is checked and reserved before generating, since MPI-IO copes badly with a full disk.

// Returns the space that this user may still take in the folder of `path`.
#define RG_UNKNOWN_SPACE UINT64_MAX
uint64_t rg_free_bytes(const char *path);

// Fails unless there is room for the file at `path`, which need not exist, to grow to `bytes`.
randgrid_status rg_space_check(const char *path, uint64_t bytes);

// Allocates the whole of an existing file, where the file system can.
randgrid_status rg_space_reserve(const char *path);

// Allocates `bytes` past the end of a file without changing its length, which is left to HDF5. If
// that fails, the file is as it was.
randgrid_status rg_space_reserve_more(const rg_file *file, uint64_t bytes);
