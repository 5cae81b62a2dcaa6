// Preloaded into randgrid to make system calls on its data file fail, or to interrupt it there.
//
//   FAULT       what happens (see `strike`)
//   FAULT_CALL  to which calls: write (of values), sync, reserve, read, lock or rename
//   FAULT_AFTER how many of those pass first (0); all later ones are struck
//   FAULT_RANK  on which rank (all)
//   FAULT_ONCE  if set, only one call is struck
//   FAULT_LOG   a file that is created when a call is struck
//   FAULT_SIZES a file to which the size of each write of values is added
//   FAULT_FOLDER  if set, calls of any size count, on this folder and on every file in it
//
// Two faults let a test act at an exact point of a job. With FAULT=pause, the first call that is
// struck waits until the test removes FAULT_LOG. With FAULT=await-SIGUSR1 it waits for that signal,
// unless FAULT_LOG exists already, as it does in a job that has been requeued.
//
// With FAULT_NO_RESERVATIONS set, fallocate also succeeds without reserving, as on ZFS.
#undef _FILE_OFFSET_BITS // which would give each function here the name of its twin
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#pragma GCC visibility push(default)
#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

enum { PASS, FAIL, SHORTEN, SMALLEST_VALUES = 1 << 16 };

static bool is(const char *variable, const char *value) {
    const char *found = getenv(variable);
    return found && value && strcmp(found, value) == 0;
}

static bool is_ours(int descriptor) {
    char link[64];
    char path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    const char *folder = getenv("FAULT_FOLDER");
    return readlink(link, path, sizeof path - 1) > 0 &&
           strstr(path, folder ? folder : ".h5") != NULL;
}

static volatile sig_atomic_t has_been_signalled;

static void note_signal(int number) { has_been_signalled = number; }

// Returns whether this call created the file.
static bool create_log(const char *log) {
    const int descriptor = open(log, O_WRONLY | O_CREAT | O_EXCL, 0600);
    return descriptor >= 0 && close(descriptor) == 0;
}

static void await_signal(const char *log) {
    struct sigaction programs;
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = note_signal}, &programs);
    for (const bool is_first = create_log(log); is_first && !has_been_signalled;)
        usleep(1000);
    sigaction(SIGUSR1, &programs, NULL);
    if (has_been_signalled)
        raise(SIGUSR1);
}

static void write_log_and_wait(const char *log) {
    if (is("FAULT", "await-SIGUSR1"))
        await_signal(log);
    create_log(log);
    while (is("FAULT", "pause") && access(log, F_OK) == 0)
        usleep(1000);
}

static int strike(const char *call, bool applies) {
    static const struct {
        const char *name;
        int error, signal;
    } faults[] = {{"ENOSPC", ENOSPC, 0},   {"EIO", EIO, 0},         {"EDQUOT", EDQUOT, 0},
                  {"ENOSYS", ENOSYS, 0},   {"SIGKILL", 0, SIGKILL}, {"SIGUSR1", 0, SIGUSR1},
                  {"SIGTERM", 0, SIGTERM}, {"SIGINT", 0, SIGINT},   {"524", 524, 0},
                  {"EPROTO", EPROTO, 0},   {"EINVAL", EINVAL, 0}};
    static long passed;
    static bool struck, signalled;
    const char *after = getenv("FAULT_AFTER");
    if (!is("FAULT_CALL", call) || !applies ||
        (getenv("FAULT_RANK") &&
         !is("FAULT_RANK", getenv(getenv("PMI_RANK") ? "PMI_RANK" : "OMPI_COMM_WORLD_RANK"))) ||
        passed++ < (after ? strtol(after, NULL, 10) : 0))
        return PASS;
    if (getenv("FAULT_ONCE") && struck)
        return PASS;
    const char *log = getenv("FAULT_LOG");
    if (log && !struck)
        write_log_and_wait(log);
    struck = true;
    if (is("FAULT", "slow"))
        usleep(300000);
    if (is("FAULT", "lag"))
        usleep(40000);
    for (size_t k = 0; k < sizeof faults / sizeof *faults; k++) {
        if (!is("FAULT", faults[k].name))
            continue;
        if (faults[k].error) {
            errno = faults[k].error;
            return FAIL;
        }
        if (!signalled)
            kill(getpid(), faults[k].signal);
        signalled = true;
    }
    return is("FAULT", "short") ? SHORTEN : PASS;
}

ssize_t pwrite(int fd, const void *buf, size_t n, off_t offset) {
    const bool applies = (n >= SMALLEST_VALUES || getenv("FAULT_FOLDER")) && is_ours(fd);
    FILE *sizes = applies && getenv("FAULT_SIZES") ? fopen(getenv("FAULT_SIZES"), "ae") : NULL;
    if (sizes) {
        fprintf(sizes, "%zu\n", n);
        fclose(sizes);
    }
    const int fate = strike("write", applies);
    return fate == FAIL ? -1 : REAL(pwrite)(fd, buf, fate == SHORTEN ? n / 2 : n, offset);
}

ssize_t pwrite64(int fd, const void *buf, size_t n, off_t offset) {
    return pwrite(fd, buf, n, offset);
}

ssize_t pwritev(int fd, const struct iovec *iovec, int count, off_t offset) {
    return count == 1 ? pwrite(fd, iovec->iov_base, iovec->iov_len, offset)
                      : REAL(pwritev)(fd, iovec, count, offset);
}

ssize_t pread(int fd, void *buf, size_t nbytes, off_t offset) {
    return strike("read", is_ours(fd)) == FAIL ? -1 : REAL(pread)(fd, buf, nbytes, offset);
}

ssize_t pread64(int fd, void *buf, size_t nbytes, off_t offset) {
    return pread(fd, buf, nbytes, offset);
}

ssize_t preadv(int fd, const struct iovec *iovec, int count, off_t offset) {
    return strike("read", is_ours(fd)) == FAIL ? -1 : REAL(preadv)(fd, iovec, count, offset);
}

int fsync(int fd) { return strike("sync", is_ours(fd)) == FAIL ? -1 : REAL(fsync)(fd); }

int fallocate(int fd, int mode, off_t offset, off_t len) {
    if (getenv("FAULT_NO_RESERVATIONS"))
        return 0;
    return strike("reserve", is_ours(fd)) == FAIL ? -1 : REAL(fallocate)(fd, mode, offset, len);
}

int fallocate64(int fd, int mode, off_t offset, off_t len) {
    return fallocate(fd, mode, offset, len);
}

int fcntl(int fd, int cmd, ...) {
    va_list arguments;
    va_start(arguments, cmd);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    const bool locks = cmd == F_SETLK || cmd == F_OFD_SETLK;
    return strike("lock", locks && is_ours(fd)) == FAIL ? -1 : REAL(fcntl)(fd, cmd, argument);
}

int fcntl64(int fd, int cmd, ...) __attribute__((alias("fcntl")));

int renameat2(int oldfd, const char *old, int newfd, const char *new, unsigned flags) {
    return strike("rename", true) == FAIL ? -1 : REAL(renameat2)(oldfd, old, newfd, new, flags);
}
