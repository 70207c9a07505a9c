/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* One event, counted for one thread and read without a system call wherever that can be done. */
#pragma once

#include "user/lib/region/ledger.h"

typedef const volatile struct perf_event_mmap_page *event_page;

enum gauge_method {
	GAUGE_RING, /* the kernel logs each occurrence, and the log's length is the count */
	GAUGE_RDPMC,
	GAUGE_HYBRID, /* RDPMC on whichever kind of core the thread is on */
	GAUGE_CLOCK,
	GAUGE_READ,
	GAUGE_BROKEN,
};

struct gauge {
	event_page quick_page; /* for GAUGE_RING and GAUGE_RDPMC; else one that names no counter */
	enum gauge_method method;
	unsigned int kinds;
	event_page pages[CORE_KINDS];
	int files[CORE_KINDS];
	uint64_t identities[CORE_KINDS]; /* of the events behind ->files */
	uint8_t *error;			 /* set once the event cannot be counted */
};

void pmc_gauge_open(struct gauge *gauge, const struct split_event *event, uint8_t *error);
void pmc_gauge_close(struct gauge *gauge);
uint64_t pmc_gauge_read_slowly(struct gauge *gauge);

/*
 * One attempt at what linux/perf_event.h prescribes. False if the page changed meanwhile, and, with
 * the count so far, while the event has no counter.
 */
static inline bool read_event_page(event_page page, uint64_t *count)
{
	uint32_t version = page->lock, index = page->index;
	uint8_t spare_bits;
	uint64_t low, high;

	*count = page->offset;
	if (__builtin_expect(!index, false))
		return false;
	__asm__ volatile("rdpmc" : "=a"(low), "=d"(high) : "c"(index - 1));
	spare_bits = -page->pmc_width;
	*count += (int64_t)((high << 32 | low) << spare_bits % 64) >> spare_bits % 64;
	return page->lock == version;
}

static inline uint64_t gauge_read(struct gauge *gauge)
{
	uint64_t count;

	if (__builtin_expect(read_event_page(gauge->quick_page, &count), true))
		return count;
	return pmc_gauge_read_slowly(gauge);
}

static inline uint64_t gauge_read_ring(const struct gauge *gauge)
{
	return gauge->quick_page->data_head / sizeof(struct perf_event_header);
}
