#include "io/file/space.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/units.h"

randgrid_status rg_space_check(const char *path, uint64_t bytes) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY &&
        limit.rlim_cur < bytes)
        return RG_FAILURE("'%s' needs %s, but the file size limit (ulimit -f) is %s", path,
                          rg_size_words((double)bytes).text,
                          rg_size_words((double)limit.rlim_cur).text);
    const rg_path folder = rg_folder_of(path);
    struct statvfs disk;
    struct stat file;
    // Some network file systems report no size at all.
    if (statvfs(folder.text, &disk) != 0 || disk.f_blocks == 0)
        return RANDGRID_OK;
    const double held = stat(path, &file) == 0 ? 512 * (double)file.st_blocks : 0;
    const double available = (double)disk.f_bavail * (double)disk.f_frsize;
    if ((double)bytes - held > available)
        return RG_FAILURE("not enough space for '%s': it needs %s, and %s is free", path,
                          rg_size_words((double)bytes - held).text, rg_size_words(available).text);
    return RANDGRID_OK;
}

randgrid_status rg_space_reserve(const char *path) {
    rg_file file;
    RG_TRY(rg_file_open(&file, path, true));
    const off_t bytes = lseek(file.descriptor, 0, SEEK_END);
    int result;
    do
        result = fallocate(file.descriptor, 0, 0, bytes);
    while (result != 0 && errno == EINTR);
    const bool failed = result != 0 && errno != EOPNOTSUPP && errno != ENOSYS;
    const randgrid_status status =
        failed ? rg_system_failure("reserve space for", path) : RANDGRID_OK;
    rg_file_close(&file);
    return status;
}
