// The lock is an fcntl lock, the kind that works between nodes on most file systems.
#include "io/file/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// Ranks outlive a killed mpirun by a second or so, and a restart should not trip over them.
enum { TRIES = 60, MICROSECONDS_BETWEEN_TRIES = 50000 };
enum { HOLDER_BYTES = 320 };
static const char prefix[] = "randgrid: ";

static bool is_busy(int error) { return error == EAGAIN || error == EACCES || error == EINTR; }

static int lock_with_fcntl(int descriptor) {
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    if (fcntl(descriptor, F_OFD_SETLK, &whole) == 0)
        return 0;
    return errno != EINVAL || fcntl(descriptor, F_SETLK, &whole) != 0 ? errno : 0;
}

static randgrid_status read_holder(const rg_lock *lock, char text[HOLDER_BYTES]) {
    rg_file_drop_cache(&(rg_file){lock->descriptor, lock->path.text});
    const ssize_t length = pread(lock->descriptor, text, HOLDER_BYTES - 1, 0);
    text[length > 0 ? length : 0] = '\0';
    return length < 0 ? rg_system_failure("read", lock->path.text) : RANDGRID_OK;
}

static randgrid_status write_holder(rg_lock *lock) {
    char text[HOLDER_BYTES];
    RG_TRY(read_holder(lock, text));
    lock->is_ours =
        lseek(lock->descriptor, 0, SEEK_END) == 0 || strncmp(text, prefix, strlen(prefix)) == 0;
    if (!lock->is_ours)
        return RANDGRID_OK;
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    snprintf(text, sizeof text, "%sprocess %ld on %s\n", prefix, (long)getpid(), host);
    const randgrid_status status =
        rg_file_write(&(rg_file){lock->descriptor, lock->path.text}, 0, text, strlen(text));
    // Failing to write the holder's name on a full disk is no error. A partial file already has its
    // space, so it can still be finished.
    return errno == ENOSPC || errno == EDQUOT ? RANDGRID_OK : status;
}

static randgrid_status name_holder(const rg_lock *lock, const char *data_path) {
    char text[HOLDER_BYTES] = "";
    const bool has_name =
        read_holder(lock, text) == RANDGRID_OK && strncmp(text, prefix, strlen(prefix)) == 0;
    text[strcspn(text, "\n")] = '\0';
    return RG_FAILURE("another job is writing '%s': %s holds the lock on '%s'", data_path,
                      has_name ? text + strlen(prefix) : "a process that left no name",
                      lock->path.text);
}

// Tries once to take the lock. If it is worth trying again, this succeeds but leaves `opened`
// false.
static randgrid_status try_once(rg_lock *lock, const char *data_path, bool is_last) {
    const int outcome = lock_with_fcntl(lock->descriptor);
    lock->unsupported = rg_means_unsupported(outcome) || outcome == ENOLCK;
    const int error = lock->unsupported ? 0 : outcome;
    if (error != 0 && !is_busy(error))
        return rg_system_failure("lock", lock->path.text);
    // The previous holder removes the lock file, and may have done so after this process opened it.
    lock->opened = error == 0 &&
                   rg_file_check_name(&(rg_file){lock->descriptor, lock->path.text}) == RANDGRID_OK;
    if (lock->opened)
        return write_holder(lock);
    return is_last ? name_holder(lock, data_path) : RANDGRID_OK;
}

randgrid_status rg_lock_take(rg_lock *lock, const char *data_path) {
    RG_TRY(rg_path_with_suffix(data_path, ".lock", &lock->path));
    for (int try = 1;; try++) {
        lock->descriptor = open(lock->path.text, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (lock->descriptor < 0)
            return rg_system_failure("create", lock->path.text);
        const randgrid_status status = try_once(lock, data_path, try == TRIES);
        if (lock->opened)
            return status;
        close(lock->descriptor);
        RG_TRY(status);
        usleep(MICROSECONDS_BETWEEN_TRIES);
    }
}

void rg_lock_release(rg_lock *lock) {
    if (!lock->opened)
        return;
    if (lock->is_ours)
        unlink(lock->path.text);
    close(lock->descriptor);
    lock->opened = false;
}
