/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The ledger: a file in memory in which pmcctl stat names the events, and every thread of the
 * program keeps its regions. Counts thus outlive a thread, an exec or a crash.
 */
#pragma once

#include <linux/perf_event.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#define LEDGER_VARIABLE "PMCBENCH_REGIONS" /* holds the file's path */
#define LEDGER_MAGIC 0x31474445434d50	   /* "PMCEDG1" */
#define LEDGER_SIZE (256 << 20)
#define LEDGER_EVENTS 24
#define LEDGER_DEPTH 64
#define CORE_KINDS 3

/* A hybrid part has a PMU for each kind of core, and an event is the sum over them. */
struct split_event {
	uint32_t kinds;
	struct perf_event_attr on[CORE_KINDS];
};

enum entry_kind {
	ENTRY_THREAD,
	ENTRY_REGION,
	ENTRY_COMPLAINT, /* ->name says how the thread first misused the marks */
};

/* Entries refer to each other by their offsets in the ledger. Each has one writer. */
struct ledger_entry {
	uint32_t previous; /* the entry made before it; 0 for the first */
	uint32_t parent;   /* a region's enclosing region or thread */
	uint32_t kind;
	int32_t thread_id;
	uint64_t open; /* begins not yet ended; more than 1 in direct recursion */
	uint64_t calls;
	uint64_t ticks, counts[LEDGER_EVENTS]; /* of a thread: what an empty region reads */
	uint8_t errors[LEDGER_EVENTS];	       /* of a thread: why an event was not counted, or 0 */

	/* For the library alone. */
	uint64_t ticks_at_begin, counts_at_begin[LEDGER_EVENTS];
	struct ledger_entry *outer, *next_in_bucket;
	struct ledger_entry *first_inner, *successor; /* the regions that came next last time */
	struct ledger_entry **guess; /* ->first_inner, or the latest inner region's ->successor */
	const char *literal;	     /* the program's own constant with this name, or null */
	uint32_t depth;

	char name[];
};

#define ENTRY_ALIGNMENT 64 /* so that no two threads write to one cache line */

struct ledger {
	uint64_t magic;
	_Atomic uint64_t used; /* beyond LEDGER_SIZE once an entry has not fitted */
	_Atomic uint32_t last;
	uint32_t event_count;
	struct split_event events[LEDGER_EVENTS]; /* the first is read nearest to the region */
};
