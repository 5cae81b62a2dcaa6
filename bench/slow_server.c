// Preloaded into a job to imitate a file server. It delays each write of values by 10 ms, and one
// in twenty by 200 ms.
#undef _FILE_OFFSET_BITS // which would give each function here the name of its twin
#include <dlfcn.h>
#include <stdint.h>
#include <sys/random.h>
#include <sys/uio.h>
#include <unistd.h>

#pragma GCC visibility push(default)
#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

static void delay(size_t bytes) {
    uint32_t chance = 1;
    if (bytes >= 1 << 16 && getrandom(&chance, sizeof chance, 0) > 0)
        usleep(chance % 20 == 0 ? 200000 : 10000);
}

ssize_t pwrite(int fd, const void *buf, size_t n, off_t offset) {
    delay(n);
    return REAL(pwrite)(fd, buf, n, offset);
}

ssize_t pwrite64(int fd, const void *buf, size_t n, off_t offset) {
    return pwrite(fd, buf, n, offset);
}

ssize_t pwritev(int fd, const struct iovec *iovec, int count, off_t offset) {
    delay(iovec->iov_len);
    return REAL(pwritev)(fd, iovec, count, offset);
}
