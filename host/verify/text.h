/* Memory and strings for the verifying commands. Running out of memory ends the process with status 2. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* realloc that does not fail. */
void *resize(void *block, size_t size);

bool ends_with(const char *string, const char *suffix);

/* A string that grows. It starts as zeros, and `data` is NULL until something is added. A zero always ends it. */
typedef struct {
  char *data;
  size_t size, room;
} text;

void text_append(text *to, const void *data, size_t size);

/* Appends all that is left of a stream. */
void text_append_stream(text *to, FILE *stream);

/* Appends a pattern, in which %u takes an unsigned, and these take a string: %s as it is, %q in quotes as Python's repr
   writes it, %p with whatever a terminal could take for a command spelled out, and %j as a string of JSON. */
void text_add(text *to, const char *pattern, ...);

/* The string, which is empty if nothing was added. */
const char *text_of(const text *string);

/* Leaves it empty, and ready for use. */
void text_free(text *string);
