/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Each thread's own counts. A command is traced, so that every new thread waits for counters of its
 * own: inherited ones give only a sum, and Linux 6.1 and 6.12 never send the record that parts it.
 * A running process is left alone, and its new threads count towards those that start them.
 */
#pragma once

#include "user/stat/child.h"
#include "user/stat/counters.h"

#include <jansson.h>

struct threads;

/* Starts with the subject's threads. @counters are theirs, and must outlive the result. */
struct threads *threads_watch(const struct plan *plan, GArray *counters, GError **error);
void threads_free(struct threads *threads);
DEFINE_OWNED(threads)

/* Lets the traced threads go on that have stopped, and tells @child if it has ended. */
void threads_tend(struct threads *threads, struct child *child);

/* A row a thread, once the counters have stopped. An error if one could not be counted. */
json_t *threads_rows(struct threads *threads, GError **error);
