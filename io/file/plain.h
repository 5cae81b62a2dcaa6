// Plain files and names, with messages that say which file and why.
#pragma once

#include <limits.h>
#include <stdbool.h>

#include "base/status.h"

typedef struct {
    char text[PATH_MAX];
} rg_path;

randgrid_status rg_path_with_suffix(const char *path, const char *suffix, rg_path *joined);
rg_path rg_folder_of(const char *path);
const char *rg_name_of(const char *path);

// Fails with "cannot ACTION 'PATH': " and errno's meaning.
randgrid_status rg_system_failure(const char *action, const char *path);

typedef struct {
    int descriptor; // -1 when closed
    const char *path;
} rg_file;

#define RG_NO_FILE ((rg_file){.descriptor = -1})

randgrid_status rg_file_open(rg_file *file, const char *path, bool to_write);
randgrid_status rg_file_read(const rg_file *file, uint64_t offset, void *data, size_t bytes);
randgrid_status rg_file_write(const rg_file *file, uint64_t offset, const void *data, size_t bytes);
randgrid_status rg_file_sync(const rg_file *file);
void rg_file_close(rg_file *file);

// Syncs a file, renames it within its folder, and syncs the folder.
randgrid_status rg_rename_durably(const char *from, const char *to, bool may_replace);
