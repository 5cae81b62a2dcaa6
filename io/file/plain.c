#include "io/file/plain.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/integers.h"
#include "base/strings.h"

randgrid_status rg_system_failure(const char *action, const char *path) {
    return RG_FAILURE("cannot %s '%s': %s", action, path, strerror(errno));
}

bool rg_means_unsupported(int error) {
    // Cray's DVS lets this internal code of Linux reach programs.
    enum { KERNELS_ENOTSUPP = 524 };
    return error == ENOSYS || error == ENOTSUP || error == KERNELS_ENOTSUPP;
}

randgrid_status rg_path_with_suffix(const char *path, const char *suffix, rg_path *joined) {
    const int length = snprintf(joined->text, sizeof joined->text, "%s%s", path, suffix);
    if (length >= (int)sizeof joined->text || strlen(rg_name_of(joined->text)) > NAME_MAX)
        return RG_REFUSAL("the name '%.4096s' is too long to take the ending %s", path, suffix);
    return RANDGRID_OK;
}

const char *rg_name_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

rg_path rg_folder_of(const char *path) {
    rg_path folder = {"./"};
    if (rg_name_of(path) != path)
        snprintf(folder.text, sizeof folder.text, "%.*s", (int)(rg_name_of(path) - path), path);
    return folder;
}

static bool is_local(const struct statfs *facts) {
    enum { XFS = 0x58465342, ZFS = 0x2fc12fc1 };
    static const uint32_t kinds[] = {
        EXT4_SUPER_MAGIC,     XFS,         ZFS,         BTRFS_SUPER_MAGIC,
        F2FS_SUPER_MAGIC,     TMPFS_MAGIC, RAMFS_MAGIC, SQUASHFS_MAGIC,
        OVERLAYFS_SUPER_MAGIC};
    for (size_t k = 0; k < RG_LENGTH(kinds); k++)
        if ((uint32_t)facts->f_type == kinds[k])
            return true;
    return false;
}

bool rg_is_on_local_disk(const char *path) {
    struct statfs facts;
    return statfs(path, &facts) == 0 && is_local(&facts);
}

// Opening a file anew is not enough: GlusterFS keeps its pages.
void rg_file_drop_cache(const rg_file *file) {
    struct statfs facts;
    if (fstatfs(file->descriptor, &facts) != 0 || !is_local(&facts))
        (void)posix_fadvise(file->descriptor, 0, 0, POSIX_FADV_DONTNEED);
}

randgrid_status rg_file_open(rg_file *file, const char *path, bool to_write) {
    *file = (rg_file){open(path, (to_write ? O_RDWR : O_RDONLY) | O_CLOEXEC), path};
    if (file->descriptor < 0)
        return rg_system_failure("open", path);
    rg_file_drop_cache(file);
    return RANDGRID_OK;
}

randgrid_status rg_file_check_name(const rg_file *file) {
    struct stat held;
    struct stat named;
    const bool both_exist = fstat(file->descriptor, &held) == 0 && stat(file->path, &named) == 0;
    if (!both_exist && errno != ENOENT && errno != ESTALE)
        return rg_system_failure("look at", file->path);
    if (both_exist && held.st_ino == named.st_ino && held.st_dev == named.st_dev)
        return RANDGRID_OK;
    return RG_FAILURE("'%s' was replaced or removed while it was in use", file->path);
}

randgrid_status rg_file_read(const rg_file *file, uint64_t offset, void *data, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        const ssize_t got =
            pread(file->descriptor, (char *)data + done, bytes - done, (off_t)(offset + done));
        if (got == 0) {
            errno = EIO;
            return RG_FAILURE("'%s' is truncated", file->path);
        }
        if (got < 0 && errno != EINTR)
            return rg_system_failure("read", file->path);
        done += got > 0 ? (size_t)got : 0;
    }
    return RANDGRID_OK;
}

randgrid_status rg_file_write(const rg_file *file, uint64_t offset, const void *data,
                              size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        const ssize_t put = pwrite(file->descriptor, (const char *)data + done, bytes - done,
                                   (off_t)(offset + done));
        if (put == 0)
            errno = EIO;
        if (put <= 0 && errno != EINTR)
            return rg_system_failure("write", file->path);
        done += put > 0 ? (size_t)put : 0;
    }
    return RANDGRID_OK;
}

void rg_file_start_writeback(const rg_file *file, uint64_t offset, uint64_t bytes) {
    if (bytes > 0) // To the system, a length of 0 means up to the end of the file.
        (void)sync_file_range(file->descriptor, (off_t)offset, (off_t)bytes, SYNC_FILE_RANGE_WRITE);
}

randgrid_status rg_file_sync(const rg_file *file) {
    return fsync(file->descriptor) != 0 ? rg_system_failure("sync", file->path) : RANDGRID_OK;
}

void rg_file_close(rg_file *file) {
    if (file->descriptor >= 0)
        close(file->descriptor);
    file->descriptor = -1;
}

randgrid_status rg_copy_permissions(const char *model, const rg_file *file, mode_t more_mode) {
    static const char acl_name[] = "system.posix_acl_access";
    struct stat facts;
    if (stat(model, &facts) != 0)
        return errno == ENOENT ? RANDGRID_OK : rg_system_failure("look at", model);
    mode_t mode = (facts.st_mode & 0777) | more_mode;
    // If the group cannot be kept, its permissions must not pass to this user's group.
    if (fchown(file->descriptor, facts.st_uid, facts.st_gid) != 0 &&
        fchown(file->descriptor, (uid_t)-1, facts.st_gid) != 0)
        mode = (mode & ~(mode_t)S_IRWXG) | (mode & mode << 3 & S_IRWXG);
    char acl[4096];
    const ssize_t length = getxattr(model, acl_name, acl, sizeof acl);
    if (length > 0)
        (void)fsetxattr(file->descriptor, acl_name, acl, (size_t)length, 0);
    else
        (void)fremovexattr(file->descriptor, acl_name);
    // Only a file's owner may set its mode, and a colleague may have started the partial file.
    if (fchmod(file->descriptor, mode) != 0 && errno != EPERM && !rg_means_unsupported(errno))
        return rg_system_failure("set the permissions of", file->path);
    return RANDGRID_OK;
}

// Some file systems cannot sync a folder, and a folder need not be readable.
static randgrid_status sync_folder(const char *path) {
    rg_file folder;
    const randgrid_status status =
        rg_file_open(&folder, path, false) ? RG_FAILED : rg_file_sync(&folder);
    const bool impossible = errno == EINVAL || rg_means_unsupported(errno) || errno == EACCES;
    rg_file_close(&folder);
    return impossible ? RANDGRID_OK : status;
}

static int rename_unless_taken(const char *from, const char *to) {
    const int result = renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE);
    if (result == 0 || (errno != EINVAL && !rg_means_unsupported(errno)))
        return result;
    struct stat taken;
    if (lstat(to, &taken) != 0)
        return rename(from, to);
    errno = EEXIST;
    return -1;
}

randgrid_status rg_rename_durably(const rg_file *file, const char *to, bool may_replace) {
    const char *from = file->path;
    RG_TRY(rg_file_sync(file));
    RG_TRY(rg_file_check_name(file));
    if ((may_replace ? rename(from, to) : rename_unless_taken(from, to)) != 0)
        return RG_FAILURE("cannot rename '%s' to '%s': %s", from, to, strerror(errno));
    if (rg_file_check_name(&(rg_file){file->descriptor, to}) != RANDGRID_OK) {
        (void)rename_unless_taken(to, from);
        return RG_FAILURE("'%s' was replaced as it was being renamed to '%s'", from, to);
    }
    const rg_path folder = rg_folder_of(to);
    return sync_folder(folder.text);
}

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
static uint64_t free_bytes_of(bool is_known, const struct statvfs *disk) {
    return is_known && disk->f_blocks > 0 ? (uint64_t)disk->f_bavail * disk->f_frsize
                                          : RG_UNKNOWN_SPACE;
}

uint64_t rg_free_bytes(const char *path) {
    const rg_path folder = rg_folder_of(path);
    struct statvfs disk;
    return free_bytes_of(statvfs(folder.text, &disk) == 0, &disk);
}

static randgrid_status check_disk(const char *path, uint64_t free_bytes, double bytes) {
    if (bytes > (double)free_bytes)
        return RG_FAILURE("not enough space for '%s': it needs %s, and %s is free", path,
                          rg_size_words(bytes).text, rg_size_words((double)free_bytes).text);
    return RANDGRID_OK;
}

randgrid_status rg_space_check(const char *path, uint64_t bytes) {
    struct stat file;
    const double held = stat(path, &file) == 0 ? 512 * (double)file.st_blocks : 0;
    RG_TRY(check_limit(path, bytes));
    return check_disk(path, rg_free_bytes(path), (double)bytes - held);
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
    RG_TRY(check_disk(file->path, free_bytes_of(fstatvfs(file->descriptor, &disk) == 0, &disk),
                      (double)bytes));
    const randgrid_status status = allocate(file, FALLOC_FL_KEEP_SIZE, end, (off_t)bytes);
    // A reservation that fails keeps the space that it did get. Truncating the file to its own
    // length gives that back.
    if (status != RANDGRID_OK && ftruncate(file->descriptor, end) != 0)
        return rg_system_failure("give back space in", file->path);
    return status;
}
