#include "io/file/space.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/units.h"

static randgrid_status check_limit(const char *path, uint64_t bytes) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY &&
        limit.rlim_cur < bytes)
        return RG_FAILURE("'%s' needs %s, but the file size limit (ulimit -f) is %s", path,
                          rg_size_words((double)bytes).text,
                          rg_size_words((double)limit.rlim_cur).text);
    return RANDGRID_OK;
}

// `is_known` says whether `disk` could be read. Some network file systems report no size at all.
static randgrid_status check_disk(const char *path, bool is_known, const struct statvfs *disk,
                                  double bytes) {
    if (!is_known || disk->f_blocks == 0)
        return RANDGRID_OK;
    const double available = (double)disk->f_bavail * (double)disk->f_frsize;
    if (bytes > available)
        return RG_FAILURE("not enough space for '%s': it needs %s, and %s is free", path,
                          rg_size_words(bytes).text, rg_size_words(available).text);
    return RANDGRID_OK;
}

randgrid_status rg_space_check(const char *path, uint64_t bytes) {
    struct stat file;
    const double held = stat(path, &file) == 0 ? 512 * (double)file.st_blocks : 0;
    RG_TRY(check_limit(path, bytes));
    const rg_path folder = rg_folder_of(path);
    struct statvfs disk;
    return check_disk(path, statvfs(folder.text, &disk) == 0, &disk, (double)bytes - held);
}

// The arguments are always valid, so EINVAL can only mean that the mode is not supported. Some
// network file systems say the same with EPROTO.
static randgrid_status allocate(const rg_file *file, int mode, off_t start, off_t bytes) {
    int result;
    do
        result = fallocate(file->descriptor, mode, start, bytes);
    while (result != 0 && errno == EINTR);
    const bool failed =
        result != 0 && !rg_means_unsupported(errno) && errno != EPROTO && errno != EINVAL;
    return failed ? rg_system_failure("reserve space for", file->path) : RANDGRID_OK;
}

randgrid_status rg_space_reserve(const char *path) {
    rg_file file;
    RG_TRY(rg_file_open(&file, path, true));
    const randgrid_status status = allocate(&file, 0, 0, lseek(file.descriptor, 0, SEEK_END));
    rg_file_close(&file);
    return status;
}

randgrid_status rg_space_reserve_more(const rg_file *file, uint64_t bytes) {
    struct stat facts;
    struct statvfs disk;
    if (fstat(file->descriptor, &facts) != 0)
        return rg_system_failure("measure", file->path);
    const off_t end = facts.st_size;
    RG_TRY(check_limit(file->path, (uint64_t)end + bytes));
    RG_TRY(check_disk(file->path, fstatvfs(file->descriptor, &disk) == 0, &disk, (double)bytes));
    const randgrid_status status = allocate(file, FALLOC_FL_KEEP_SIZE, end, (off_t)bytes);
    // A reservation that fails keeps the space that it did get. Truncating the file to its own
    // length gives that back.
    if (status != RANDGRID_OK && ftruncate(file->descriptor, end) != 0)
        return rg_system_failure("give back space in", file->path);
    return status;
}
