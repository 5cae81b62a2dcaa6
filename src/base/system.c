#include "base/system.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// Returns the limit that one group's folder sets.
typedef double limit_reader(const char *folder, bool is_version_2);

// Returns the number at `position` in a file of numbers. "max", -1 and a missing file all mean that
// there is no limit, and give infinity.
static double read_number(const char *folder, const char *name, int position) {
    char path[PATH_MAX + 32];
    char text[64] = "";
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return INFINITY;
    char *rest = fgets(text, sizeof text, file);
    fclose(file);
    long long number = 0;
    for (int k = 0; rest && k <= position; k++)
        number = strtoll(rest, &rest, 10);
    return number > 0 ? (double)number : INFINITY;
}

static double read_cores(const char *folder, bool is_version_2) {
    const double quota = read_number(folder, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
    const double period = is_version_2 ? read_number(folder, "cpu.max", 1)
                                       : read_number(folder, "cpu.cfs_period_us", 0);
    return isfinite(period) ? quota / period : INFINITY;
}

static double read_memory(const char *folder, bool is_version_2) {
    return read_number(folder, is_version_2 ? "memory.max" : "memory.limit_in_bytes", 0);
}

// A line of /proc/self/cgroup is "NUMBER:CONTROLLERS:PATH". Version 2's line names no controller.
// Inside a container the mount's root is the container's own group, so the walk goes up to the
// root.
static void take_line(char *line, limit_reader *read, rg_cgroup_limit *tightest) {
    static const char root[] = "/sys/fs/cgroup";
    (void)strsep(&line, ":");
    const char *controllers = strsep(&line, ":");
    const char *group = strsep(&line, "\n");
    char folder[PATH_MAX];
    if (!group || snprintf(folder, sizeof folder, "%s/%s%s/", root, controllers, group) >= PATH_MAX)
        return;
    for (char *slash; (slash = strrchr(folder, '/')) >= folder + strlen(root);) {
        *slash = '\0';
        struct stat facts;
        const double amount = read(folder, !*controllers);
        if (amount < tightest->amount && stat(folder, &facts) == 0)
            *tightest = (rg_cgroup_limit){amount, facts.st_ino};
    }
}

static rg_cgroup_limit tightest_limit(limit_reader *read) {
    rg_cgroup_limit tightest = {INFINITY, 0};
    char line[PATH_MAX];
    FILE *file = fopen("/proc/self/cgroup", "re");
    if (!file)
        return tightest;
    while (fgets(line, sizeof line, file))
        take_line(line, read, &tightest);
    fclose(file);
    return tightest;
}

rg_cgroup_limit rg_cgroup_cores(void) { return tightest_limit(read_cores); }
rg_cgroup_limit rg_cgroup_memory_bytes(void) { return tightest_limit(read_memory); }
