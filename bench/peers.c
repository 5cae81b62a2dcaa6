// Yardsticks that need no other library, and the time to open a recipe. Each prints seconds.
//
//     bench_peers scalar COUNT            a plain MRG32k3a loop
//     bench_peers pwrite BYTES FILE N     N processes write one fresh file, and sync it
//     bench_peers open GENERATOR SET      the first value at the largest offset
//     bench_peers table LAW RESOLUTION    the first float64 normal or exponential of Philox
//     bench_peers peak LOG COMMAND...     runs a command, and appends its peak KiB to LOG
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <randgrid/randgrid.h>

#include "base/system.h"

// The recurrence in 64-bit integers, which is quicker than the usual form in doubles.
static int scalar(uint64_t count) {
    static volatile double buffer[4096];
    const int64_t m1 = 4294967087;
    const int64_t m2 = 4294944443;
    int64_t s[6] = {12345, 12345, 12345, 12345, 12345, 12345};
    for (uint64_t k = 0; k < count; k++) {
        int64_t p = (1403580 * s[1] - 810728 * s[0]) % m1;
        int64_t q = (527612 * s[5] - 1370589 * s[3]) % m2;
        p += (p >> 63) & m1;
        q += (q >> 63) & m2;
        s[0] = s[1], s[1] = s[2], s[2] = p;
        s[3] = s[4], s[4] = s[5], s[5] = q;
        buffer[k % 4096] = (double)(p - q + (((p - q - 1) >> 63) & m1)) * 0x1.000000d00000bp-32;
    }
    return buffer[0] <= 0;
}

static int write_part(int file, uint64_t first, uint64_t end) {
    static uint32_t buffer[1 << 20];
    for (uint32_t k = 0; k < 1 << 20; k++)
        buffer[k] = k * 2654435761U; // not zeros, which a disk may skip
    for (uint64_t at = first; at < end; at += sizeof buffer) {
        const size_t bytes = end - at < sizeof buffer ? end - at : sizeof buffer;
        if (pwrite(file, buffer, bytes, (off_t)at) != (ssize_t)bytes)
            return 1;
    }
    return fsync(file) != 0;
}

static int plain_writes(uint64_t bytes, const char *path, uint64_t processes) {
    const int file = open(path, O_WRONLY | O_CREAT | O_EXCL, 0666);
    int failed = file < 0;
    for (uint64_t k = 0; k < processes && !failed; k++) {
        const pid_t child = fork();
        if (child == 0)
            _exit(write_part(file, bytes / processes * k, bytes / processes * (k + 1)));
        failed = child < 0;
    }
    for (int status; wait(&status) > 0;)
        failed |= status != 0;
    return failed;
}

static int open_twister(uint64_t generator, uint64_t set) {
    randgrid_recipe recipe;
    uint32_t value;
    randgrid_recipe_init(&recipe, (randgrid_generator)generator, RANDGRID_BITS);
    recipe.first_set = (uint32_t)set;
    recipe.offset = UINT64_MAX;
    return randgrid_fill(&recipe, 0, 1, &value) != RANDGRID_OK;
}

static int open_table(const char *law, uint64_t resolution) {
    randgrid_recipe recipe;
    double value;
    randgrid_recipe_init(&recipe, RANDGRID_PHILOX,
                         strcmp(law, "normal") == 0 ? RANDGRID_NORMAL : RANDGRID_EXPONENTIAL);
    recipe.resolution = (uint32_t)resolution;
    return randgrid_fill(&recipe, 0, 1, &value) != RANDGRID_OK;
}

static int log_peak_memory(const char *log, char **command) {
    if (fork() == 0)
        _exit(execv(command[0], command));
    int status;
    struct rusage usage;
    FILE *out = wait3(&status, 0, &usage) > 0 && status == 0 ? fopen(log, "a") : NULL;
    if (!out)
        return 1;
    fprintf(out, "%ld\n", usage.ru_maxrss);
    return fclose(out) != 0;
}

int main(int argc, char **argv) {
    const double started = rg_now();
    int failed = 1;
    if (argc == 3 && strcmp(argv[1], "scalar") == 0)
        failed = scalar(strtoull(argv[2], NULL, 10));
    if (argc == 5 && strcmp(argv[1], "pwrite") == 0)
        failed = plain_writes(strtoull(argv[2], NULL, 10), argv[3], strtoull(argv[4], NULL, 10));
    if (argc == 4 && strcmp(argv[1], "open") == 0)
        failed = open_twister(strtoull(argv[2], NULL, 10), strtoull(argv[3], NULL, 10));
    if (argc == 4 && strcmp(argv[1], "table") == 0)
        failed = open_table(argv[2], strtoull(argv[3], NULL, 10));
    if (argc > 3 && strcmp(argv[1], "peak") == 0)
        failed = log_peak_memory(argv[2], argv + 3);
    printf("%.6f\n", rg_now() - started);
    return failed;
}
