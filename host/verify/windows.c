/* system.h on Windows, whose own names are UTF-16, and the program's entry point there. */
#ifdef _WIN32
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <windows.h>

#include "program.h"
#include "system.h"

/* The caller frees the result. */
static wchar_t *widen(const char *string) {
  int size = MultiByteToWideChar(CP_UTF8, 0, string, -1, NULL, 0);
  wchar_t *wide = resize(NULL, (size_t)size * sizeof *wide);
  MultiByteToWideChar(CP_UTF8, 0, string, -1, wide, size);
  return wide;
}

static void add_narrowed(text *out, const wchar_t *wide) {
  int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
  char *narrow = resize(NULL, (size_t)size);
  WideCharToMultiByte(CP_UTF8, 0, wide, -1, narrow, size, NULL, NULL);
  text_add(out, "%s", narrow);
  free(narrow);
}

static bool fail(void) {
  DWORD error = GetLastError();
  errno = error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND ? ENOENT
          : error == ERROR_ACCESS_DENIED                                 ? EACCES
                                                                         : EIO;
  return false;
}

entry_type system_type(const char *path) {
  wchar_t *wide = widen(path);
  DWORD attributes = GetFileAttributesW(wide);
  bool found = attributes != INVALID_FILE_ATTRIBUTES || fail();
  free(wide);
  return !found ? ENTRY_MISSING : attributes & FILE_ATTRIBUTE_DIRECTORY ? ENTRY_FOLDER : ENTRY_FILE;
}

/* Symbolic links and junctions are the reparse points that stand for another name. */
static entry_type type_of_entry(const WIN32_FIND_DATAW *entry) {
  if (entry->dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT && IsReparseTagNameSurrogate(entry->dwReserved0))
    return ENTRY_LINK;
  return entry->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? ENTRY_FOLDER : ENTRY_FILE;
}

bool system_list(const char *path, void (*visit)(void *context, const char *name, entry_type type), void *context) {
  text name = {0};
  text_add(&name, "%s/*", path);
  wchar_t *pattern = widen(name.data);
  WIN32_FIND_DATAW entry;
  HANDLE search = FindFirstFileW(pattern, &entry);
  for (bool more = search != INVALID_HANDLE_VALUE; more; more = FindNextFileW(search, &entry)) {
    name.size = 0;
    add_narrowed(&name, entry.cFileName);
    if (strcmp(name.data, ".") != 0 && strcmp(name.data, "..") != 0)
      visit(context, name.data, type_of_entry(&entry));
  }
  bool whole = GetLastError() == ERROR_NO_MORE_FILES || fail();
  if (search != INVALID_HANDLE_VALUE)
    FindClose(search);
  free(pattern);
  text_free(&name);
  return whole;
}

bool system_resolve(text *out, const char *path) {
  enum { LONGEST_PATH = 32768, SHARED = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };
  wchar_t *wide = widen(path);
  HANDLE file = CreateFileW(wide, 0, SHARED, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
  wide = resize(wide, LONGEST_PATH * sizeof *wide);
  bool found = (file != INVALID_HANDLE_VALUE && GetFinalPathNameByHandleW(file, wide, LONGEST_PATH, 0)) || fail();
  if (found) {
    for (wchar_t *at = wide; *at; at++)
      *at = *at == L'\\' ? L'/' : *at;
    add_narrowed(out, wide);
  }
  if (file != INVALID_HANDLE_VALUE)
    CloseHandle(file);
  free(wide);
  return found;
}

int system_open(const char *path, bool only_file) {
  (void)only_file; /* No folder holds anything whose opening waits. */
  wchar_t *wide = widen(path);
  int descriptor = _wopen(wide, _O_RDONLY | _O_BINARY | _O_NOINHERIT);
  free(wide);
  return descriptor;
}

int system_standard_input(void) {
  int descriptor = _dup(0);
  if (descriptor >= 0)
    _setmode(descriptor, _O_BINARY);
  return descriptor;
}

void system_close(int descriptor) {
  _close(descriptor);
}

long system_read(int descriptor, void *data, size_t size) {
  return _read(descriptor, data, (unsigned)size);
}

file_facts system_facts(int descriptor) {
  struct _stat64 status;
  if (_fstat64(descriptor, &status))
    return (file_facts){.type = ENTRY_MISSING};
  entry_type type = S_ISREG(status.st_mode) ? ENTRY_FILE : ENTRY_SPECIAL;
  return (file_facts){type, (uint64_t)status.st_size, (uint64_t)status.st_mtime};
}

unsigned system_cores(void) {
  SYSTEM_INFO system;
  GetSystemInfo(&system);
  return system.dwNumberOfProcessors;
}

bool system_configuration(text *out) {
  const wchar_t *chosen = _wgetenv(L"XDG_CONFIG_HOME"), *home = _wgetenv(L"USERPROFILE");
  if (chosen && *chosen) {
    add_narrowed(out, chosen);
  } else if (home && *home) {
    add_narrowed(out, home);
    text_add(out, "/.config");
  }
  return out->size > 0;
}

int system_output_of(text *out, const char *command) {
  text quiet = {0};
  text_add(&quiet, "%s <NUL 2>NUL", command);
  /* Without this, the shell would run a program of that name from the current folder, which may be the download. */
  _putenv("NoDefaultCurrentDirectoryInExePath=1");
  FILE *pipe = _popen(quiet.data, "r");
  text_free(&quiet);
  if (!pipe)
    return -1;
  text_append_stream(out, pipe);
  return _pclose(pipe);
}

/* Windows leaves patterns such as * to the program, and this has MinGW's start-up code expand them. */
int _dowildcard = -1;

int wmain(int count, wchar_t **wide_arguments) {
  char **arguments = resize(NULL, ((size_t)count + 1) * sizeof *arguments);
  for (int i = 0; i < count; i++) {
    text argument = {0};
    add_narrowed(&argument, wide_arguments[i]);
    for (char *at = argument.data; *at; at++)
      *at = *at == '\\' ? '/' : *at;
    arguments[i] = argument.data;
  }
  arguments[count] = NULL;
  UINT code_page = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  int status = program_main(arguments);
  SetConsoleOutputCP(code_page);
  return status;
}
#endif
