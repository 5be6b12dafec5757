/* Preloaded, this makes files behave as they do on a Windows share.
 *
 * NAME is in use while NAME.open exists, and only renaming finds it so while NAME.scanned exists. That second mark
 * lasts for as many attempts as it has bytes. SYNC_ERROR is the number of the error that every sync gives. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static int is_marked(const char *path, const char *suffix, int wears_off) {
    char mark[PATH_MAX];
    struct stat status;
    snprintf(mark, sizeof mark, "%s%s", path, suffix);
    if (stat(mark, &status) != 0) return 0;
    return !wears_off || (status.st_size > 0 && truncate(mark, status.st_size - 1) == 0);
}

static int fail(int error) {
    errno = error;
    return -1;
}

int open64(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int mode = va_arg(rest, int);
    va_end(rest);
    if ((flags & O_ACCMODE) != O_RDONLY && is_marked(path, ".open", 0)) return fail(EBUSY);
    return openat64(AT_FDCWD, path, flags, mode);
}

int rename(const char *from, const char *to) {
    if (is_marked(from, ".open", 0) || is_marked(to, ".open", 0) || is_marked(to, ".scanned", 1)) return fail(EBUSY);
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int fdatasync(int file) {
    return getenv("SYNC_ERROR") ? fail(atoi(getenv("SYNC_ERROR"))) : fsync(file);
}
