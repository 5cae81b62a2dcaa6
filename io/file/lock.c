#include "io/file/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// Ranks outlive a killed mpirun by a second or so, and a restart should not trip over them.
enum { TRIES = 60, MICROSECONDS_BETWEEN_TRIES = 50000 };

// The last holder removes the file, perhaps after we opened it.
static bool is_still_named(const rg_lock *lock) {
    struct stat held;
    struct stat named;
    return fstat(lock->descriptor, &held) == 0 && stat(lock->path.text, &named) == 0 &&
           held.st_ino == named.st_ino && held.st_dev == named.st_dev;
}

randgrid_status rg_lock_take(rg_lock *lock, const char *data_path) {
    RG_TRY(rg_path_with_suffix(data_path, ".lock", &lock->path));
    for (int try = 0; try < TRIES; try++) {
        lock->descriptor = open(lock->path.text, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (lock->descriptor < 0)
            return rg_system_failure("create", lock->path.text);
        const int error = flock(lock->descriptor, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
        lock->unsupported = error == ENOSYS || error == ENOTSUP || error == ENOLCK;
        lock->opened = lock->unsupported || (error == 0 && is_still_named(lock));
        if (lock->opened)
            return RANDGRID_OK;
        close(lock->descriptor);
        errno = error;
        if (error != 0 && error != EWOULDBLOCK && error != EINTR)
            return rg_system_failure("lock", lock->path.text);
        usleep(MICROSECONDS_BETWEEN_TRIES);
    }
    return RG_FAILURE("another job is writing '%s': it holds the lock on '%s'", data_path,
                      lock->path.text);
}

void rg_lock_release(rg_lock *lock) {
    if (!lock->opened)
        return;
    // A file of that name with something in it is not ours to remove.
    struct stat held;
    if (fstat(lock->descriptor, &held) == 0 && held.st_size == 0)
        unlink(lock->path.text);
    close(lock->descriptor);
    lock->opened = false;
}
