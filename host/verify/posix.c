/* system.h on Linux and macOS. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "system.h"

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

static entry_type type_of(mode_t mode) {
  return S_ISREG(mode) ? ENTRY_FILE : S_ISDIR(mode) ? ENTRY_FOLDER : S_ISLNK(mode) ? ENTRY_LINK : ENTRY_SPECIAL;
}

entry_type system_type(const char *path) {
  struct stat status;
  return stat(path, &status) ? ENTRY_MISSING : type_of(status.st_mode);
}

/* Some file systems do not give the type with the name. */
static entry_type type_of_entry(DIR *folder, const struct dirent *entry) {
  struct stat status;
  if (entry->d_type != DT_UNKNOWN)
    return type_of(DTTOIF(entry->d_type));
  return fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) ? ENTRY_SPECIAL : type_of(status.st_mode);
}

bool system_list(const char *path, void (*visit)(void *context, const char *name, entry_type type), void *context) {
  DIR *folder = opendir(path);
  if (!folder)
    return false;
  errno = 0;
  for (const struct dirent *entry; (entry = readdir(folder)); errno = 0)
    if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
      visit(context, entry->d_name, type_of_entry(folder, entry));
  int error = errno;
  closedir(folder);
  errno = error;
  return !error;
}

bool system_resolve(text *out, const char *path) {
  char *resolved = realpath(path, NULL);
  if (!resolved)
    return false;
  text_add(out, "%s", resolved);
  free(resolved);
  return true;
}

int system_open(const char *path, bool only_file) {
  int descriptor = -1;
  do
    descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | (only_file ? O_NONBLOCK : 0));
  while (descriptor < 0 && errno == EINTR);
  return descriptor;
}

int system_standard_input(void) {
  return dup(STDIN_FILENO);
}

void system_close(int descriptor) {
  close(descriptor);
}

long system_read(int descriptor, void *data, size_t size) {
  long count = -1;
  do
    count = read(descriptor, data, size);
  while (count < 0 && errno == EINTR);
  return count;
}

file_facts system_facts(int descriptor) {
  struct stat status;
  if (fstat(descriptor, &status))
    return (file_facts){.type = ENTRY_MISSING};
  uint64_t changed = (uint64_t)status.st_ctim.tv_sec * 1000000000 + (uint64_t)status.st_ctim.tv_nsec;
  return (file_facts){type_of(status.st_mode), (uint64_t)status.st_size, changed};
}

unsigned system_cores(void) {
#ifdef CPU_COUNT
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    return (unsigned)CPU_COUNT(&allowed);
#endif
  long online = sysconf(_SC_NPROCESSORS_ONLN);
  return online > 0 ? (unsigned)online : 1;
}

bool system_configuration(text *out) {
  const char *chosen = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");
  if (chosen && *chosen)
    text_add(out, "%s", chosen);
  else if (home && *home)
    text_add(out, "%s/.config", home);
  return out->size > 0;
}

int system_output_of(text *out, const char *command) {
  text quiet = {0};
  text_add(&quiet, "%s </dev/null 2>/dev/null", command);
  FILE *pipe = popen(quiet.data, "r"); /* NOLINT(cert-env33-c): no part of the command comes from outside */
  text_free(&quiet);
  if (!pipe)
    return -1;
  text_append_stream(out, pipe);
  int status = pclose(pipe);
  return status != -1 && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}
