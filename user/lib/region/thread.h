/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A thread's place in the ledger: its gauges and its tree of regions. */
#pragma once

#include "user/lib/region/gauge.h"

#define BUCKETS 1024
#define MOST_COMPLAINTS 16

struct marked_thread {
	struct ledger_entry *innermost; /* ->root outside all regions */
	uint64_t unrecorded;		/* open regions inside ->innermost that have no entry */
	size_t gauge_count, first_ring; /* all from ->first_ring on are GAUGE_RING */
	struct gauge gauges[LEDGER_EVENTS];
	struct ledger_entry *root;
	const struct ledger_entry *abandoned; /* the last that an outer region's end cut short */
	const struct ledger_entry *complaints[MOST_COMPLAINTS];
	size_t complaint_count;
	struct ledger_entry *buckets[BUCKETS];
};

#define INITIAL_EXEC [[gnu::tls_model("initial-exec")]]

INITIAL_EXEC extern thread_local struct marked_thread *pmc_marked_thread;
INITIAL_EXEC extern thread_local bool pmc_unwatched; /* known not to be run by pmcctl stat */

/* Sets pmc_marked_thread and gives it. Null unless pmcctl stat is running the program. */
struct marked_thread *pmc_thread_attach(void);

/* The region called @name within the innermost, new if need be. Null past the ledger's limits. */
struct ledger_entry *pmc_thread_find(struct marked_thread *thread, const char *name);

/* Accounts for the end of a region that was begun before fork(). False if there is none. */
bool pmc_thread_end_inherited(void);

/* Each text counts once, and a thread has at most MOST_COMPLAINTS. */
[[gnu::format(printf, 2, 3)]] void pmc_thread_complain(struct marked_thread *thread,
						       const char *format, ...);
