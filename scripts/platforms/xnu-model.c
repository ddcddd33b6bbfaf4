// The half of the macOS model that every process must see, as an LD_PRELOAD library. See docs/platforms.md.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define FIFO_BYTES 8192

static int descriptor_named(const char *path) {
  int fd;
  if (!strcmp(path, "/dev/stdin")) return 0;
  if (!strcmp(path, "/dev/stdout")) return 1;
  if (!strcmp(path, "/dev/stderr")) return 2;
  return sscanf(path, "/dev/fd/%d", &fd) == 1 ? fd : -1;
}

// /dev/fd/N duplicates the descriptor. So it works on a socket, and gives no access that the descriptor lacks.
static int duplicate(int fd, int flags) {
  int held = fcntl(fd, F_GETFL);
  if (held < 0) return -1;
  if ((held & O_ACCMODE) != O_RDWR && (held & O_ACCMODE) != (flags & O_ACCMODE)) {
    errno = EACCES;
    return -1;
  }
  return fcntl(fd, flags & O_CLOEXEC ? F_DUPFD_CLOEXEC : F_DUPFD, 0);
}

// A FIFO is small, and a reader that polls it never hears of its end. A hidden writer has that effect.
static void impair_fifo(int fd, const char *path, int flags) {
  struct stat status;
  if (fstat(fd, &status) < 0 || !S_ISFIFO(status.st_mode)) return;
  fcntl(fd, F_SETPIPE_SZ, FIFO_BYTES);
  if ((flags & O_ACCMODE) == O_RDONLY && flags & O_NONBLOCK)
    syscall(SYS_openat, AT_FDCWD, path, O_WRONLY | O_CLOEXEC);
}

int open(const char *path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  int mode = va_arg(rest, int);
  va_end(rest);
  int fd = descriptor_named(path);
  if (fd >= 0) return duplicate(fd, flags);
  fd = syscall(SYS_openat, AT_FDCWD, path, flags, mode);
  if (fd >= 0) impair_fifo(fd, path, flags);
  return fd;
}

int open64(const char *path, int flags, ...) __attribute__((alias("open")));
