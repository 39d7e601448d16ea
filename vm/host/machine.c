#include "vm/host/machine.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "vm/options/options.h"

#define GROUPS "/sys/fs/cgroup"
#define NO_LIMIT INT64_MAX
/* If the kernel will not tell: modest, so that the default heap fits most machines. */
#define ASSUMED_MEMORY (2 * GIB)

/* A group's own limit, from the files of either version of control groups. */
typedef int64_t LimitReader(const char *folder);

/* The first or second number in a file. 0 where there is none, as for "max". */
static int64_t read_number(const char *folder, const char *name, unsigned which) {
    AUTO_FREE char *path = format_string("%s/%s", folder, name);
    long numbers[2] = {0};
    FILE *file = fopen(path, "re");
    if (!file) {
        return 0;
    }
    int count = fscanf(file, "%ld %ld", &numbers[0], &numbers[1]);
    fclose(file);
    return count > 0 ? numbers[which] : 0;
}

/* In version 1, this line of the statistics is all that a container sees of its ancestors' limits.
 */
static int64_t read_inherited_limit(const char *folder) {
    AUTO_FREE char *path = format_string("%s/memory.stat", folder);
    FILE *file = fopen(path, "re");
    if (!file) {
        return 0;
    }
    long bytes = 0;
    for (char line[LINE_MAX]; !bytes && fgets(line, sizeof line, file);) {
        sscanf(line, "hierarchical_memory_limit %ld", &bytes);
    }
    fclose(file);
    return bytes;
}

static int64_t read_memory_limit(const char *folder) {
    int64_t bytes = read_number(folder, "memory.max", 0);
    if (bytes > 0) {
        return bytes;
    }
    int64_t own = read_number(folder, "memory.limit_in_bytes", 0);
    if (own <= 0) {
        return NO_LIMIT;
    }
    int64_t inherited = read_inherited_limit(folder);
    return inherited > 0 ? SMALLER(own, inherited) : own;
}

static int64_t read_processor_limit(const char *folder) {
    int64_t quota = read_number(folder, "cpu.max", 0);
    int64_t period =
        quota ? read_number(folder, "cpu.max", 1) : read_number(folder, "cpu.cfs_period_us", 0);
    quota = quota ? quota : read_number(folder, "cpu.cfs_quota_us", 0);
    return quota > 0 && period > 0 ? (quota + period - 1) / period : NO_LIMIT;
}

/* A container sees its group's path on the host, but only the mount's root exists there. */
static int64_t limit_with_ancestors(const char *mount, const char *group, LimitReader *read_limit) {
    AUTO_FREE char *folder = format_string("%s%s", mount, same_text(group, "/") ? "" : group);
    int64_t tightest = NO_LIMIT;
    for (char *end = strchr(folder, '\0'); end; end = strrchr(folder + strlen(mount), '/')) {
        *end = '\0';
        int64_t limit = read_limit(folder);
        tightest = SMALLER(tightest, limit);
    }
    return tightest;
}

/* A line of /proc/self/cgroup is "0::GROUP" in version 2, and "N:CONTROLLER,...:GROUP" in 1. */
static int64_t limit_of_line(char *line, const char *controller, LimitReader *read_limit) {
    strsep(&line, ":");
    char *controllers = strsep(&line, ":");
    const char *group = strsep(&line, "\n");
    if (group && !*controllers) {
        return limit_with_ancestors(GROUPS, group, read_limit);
    }
    while (group && controllers) {
        if (same_text(strsep(&controllers, ","), controller)) {
            AUTO_FREE char *mount = format_string(GROUPS "/%s", controller);
            return limit_with_ancestors(mount, group, read_limit);
        }
    }
    return NO_LIMIT;
}

static int64_t group_limit(const char *controller, LimitReader *read_limit) {
    FILE *groups = options.container_support ? fopen("/proc/self/cgroup", "re") : NULL;
    if (!groups) {
        return NO_LIMIT;
    }
    int64_t tightest = NO_LIMIT;
    for (char line[PATH_MAX]; fgets(line, sizeof line, groups);) {
        int64_t limit = limit_of_line(line, controller, read_limit);
        tightest = SMALLER(tightest, limit);
    }
    fclose(groups);
    return tightest;
}

size_t machine_memory(void) {
    long pages = sysconf(_SC_PHYS_PAGES);
    size_t available = pages > 0 ? (size_t)pages * (size_t)getpagesize() : ASSUMED_MEMORY;
    struct rlimit addresses;
    if (!getrlimit(RLIMIT_AS, &addresses)) {
        available = SMALLER(available, addresses.rlim_cur / 2);
    }
    size_t limit = (size_t)group_limit("memory", read_memory_limit);
    return SMALLER(available, limit);
}

unsigned machine_processors(void) {
    static _Atomic int64_t limit; /* programs ask often, so the files are read once */
    if (options.processors) {
        return options.processors;
    }
    if (!limit) {
        limit = group_limit("cpu", read_processor_limit);
    }
    cpu_set_t allowed;
    int64_t count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                        ? CPU_COUNT(&allowed)
                        : sysconf(_SC_NPROCESSORS_ONLN);
    return (unsigned)LARGER(SMALLER(count, limit), 1);
}

bool machine_is_limited(void) {
    return group_limit("memory", read_memory_limit) != NO_LIMIT ||
           group_limit("cpu", read_processor_limit) != NO_LIMIT;
}
