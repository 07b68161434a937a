#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "library/characters.h"

void *resize(void *block, size_t size) {
  block = realloc(block, size ? size : 1);
  if (!block) {
    (void)fputs("isosign: out of memory\n", stderr);
    _Exit(2);
  }
  return block;
}

bool ends_with(const char *string, const char *suffix) {
  return strlen(string) >= strlen(suffix) && strcmp(string + strlen(string) - strlen(suffix), suffix) == 0;
}

void text_append(text *to, const void *data, size_t size) {
  if (to->room - to->size <= size) {
    to->room = 2 * to->room + size + 64;
    to->data = resize(to->data, to->room);
  }
  memcpy(to->data + to->size, data, size);
  to->size += size;
  to->data[to->size] = 0;
}

void text_append_stream(text *to, FILE *stream) {
  char piece[256];
  for (size_t size; (size = fread(piece, 1, sizeof piece, stream));)
    text_append(to, piece, size);
}

static void add_string(text *to, const char *string) {
  text_append(to, string, strlen(string));
}

static void add_number(text *to, unsigned number, unsigned base, unsigned least_digits) {
  char digits[16];
  size_t first = sizeof digits;
  for (; number || sizeof digits - first < least_digits; number /= base)
    digits[--first] = "0123456789abcdef"[number % base];
  text_append(to, digits + first, sizeof digits - first);
}

static void add_escape(text *to, const char *prefix, uint32_t character, unsigned digits) {
  add_string(to, prefix);
  add_number(to, character, 16, digits);
}

static void add_printable(text *to, const char *string) {
  for (const char *start = string; *start; start = string) {
    uint32_t c = utf8_next(&string);
    if (is_printable(c))
      text_append(to, start, (size_t)(string - start));
    else if (c == '\n' || c == '\r' || c == '\t')
      add_string(to, c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\t");
    else if (c <= 0xff)
      add_escape(to, "\\x", c, 2);
    else
      add_escape(to, c <= 0xffff ? "\\u" : "\\U", c, c <= 0xffff ? 4 : 8);
  }
}

static void add_quoted(text *to, const char *string) {
  const char *quote = strchr(string, '\'') && !strchr(string, '"') ? "\"" : "'";
  add_string(to, quote);
  for (; *string; string++) {
    if (*string == *quote || *string == '\\')
      add_string(to, "\\");
    text_append(to, string, 1);
  }
  add_string(to, quote);
}

/* The result is ASCII. A character past 0xffff becomes UTF-16's pair of surrogates. */
static void add_json(text *to, const char *string) {
  static const char controls[] = "\b\t\n\f\r";
  add_string(to, "\"");
  for (const char *start = string; *start; start = string) {
    uint32_t c = utf8_next(&string);
    if (c == '"' || c == '\\')
      add_string(to, "\\");
    if (c > 0xffff) {
      add_escape(to, "\\u", 0xd800 + ((c - 0x10000) >> 10), 4);
      c = 0xdc00 + (c & 0x3ff);
    }
    const char *short_form = c < ' ' ? strchr(controls, (int)c) : NULL;
    if (short_form)
      text_append(to, (char[]){'\\', "btnfr"[short_form - controls]}, 2);
    else if (c < ' ' || c > '~')
      add_escape(to, "\\u", c, 4);
    else
      text_append(to, start, 1);
  }
  add_string(to, "\"");
}

void text_add(text *to, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  for (const char *place; (place = strchr(pattern, '%')); pattern = place + 2) {
    text_append(to, pattern, (size_t)(place - pattern));
    char form = place[1];
    if (form == 'u')
      add_number(to, va_arg(arguments, unsigned), 10, 1);
    else if (form == 'q')
      add_quoted(to, va_arg(arguments, const char *));
    else if (form == 'p')
      add_printable(to, va_arg(arguments, const char *));
    else if (form == 'j')
      add_json(to, va_arg(arguments, const char *));
    else
      add_string(to, va_arg(arguments, const char *));
  }
  add_string(to, pattern);
  va_end(arguments);
}

const char *text_of(const text *string) {
  return string->data ? string->data : "";
}

void text_free(text *string) {
  free(string->data);
  *string = (text){0};
}
