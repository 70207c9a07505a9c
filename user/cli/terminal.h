/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The observer behind every command: notices and a progress bar on standard error, and Ctrl-C. */
#pragma once

#include "user/base/observer.h"
#include "user/base/table.h"

#include <stdint.h>

struct terminal {
	struct observer observer;
	GHashTable *noticed; /* each notice is given once */
	int64_t started, drawn;
	double done;
	bool interactive, bar_visible;
};

struct observer *terminal_open(struct terminal *terminal);
void terminal_close(struct terminal *terminal);

/* A table_viewer for standard output. @started is a bool, false before the first table. */
void print_table(void *started, const char *text, const struct table *table);
