// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The marks. Each does its bookkeeping on the far side of its counter reads from the region. */
#include "user/lib/region/include/pmcbench/region.h"
#include "user/lib/region/thread.h"

#include <string.h>
#include <x86intrin.h>

#define SELDOM(condition) __builtin_expect(!!(condition), false)
#define CALIBRATIONS 8

static bool differs(const struct ledger_entry *entry, const char *name)
{
	return SELDOM(entry->literal != name) && strcmp(entry->name, name) != 0;
}

static bool is_called(const struct ledger_entry *entry, const char *name)
{
	return entry->kind == ENTRY_REGION && !differs(entry, name);
}

static void keep_least(uint64_t *least, uint64_t *reading, bool first)
{
	if (first || *reading < *least)
		*least = *reading;
	*reading = 0;
}

/* Notes what an empty region reads, which pmcctl takes off every call. */
static void calibrate(struct marked_thread *thread)
{
	union {
		struct ledger_entry entry;
		char with_name[sizeof(struct ledger_entry) + 1];
	} empty = { .with_name = "" };
	struct ledger_entry *root = thread->root;

	empty.entry.outer = root;
	root->first_inner = empty.entry.successor = &empty.entry;
	for (int round = 0; round < CALIBRATIONS; round++) {
		pmc_region_begin("");
		pmc_region_end("");
		keep_least(&root->ticks, &empty.entry.ticks, !round);
		for (size_t i = 0; i < thread->gauge_count; i++)
			keep_least(&root->counts[i], &empty.entry.counts[i], !round);
	}
	root->first_inner = nullptr;
	root->guess = &root->first_inner;
}

[[gnu::noinline]] static struct marked_thread *attach(void)
{
	struct marked_thread *thread = pmc_thread_attach();

	if (thread)
		calibrate(thread);
	return thread;
}

/* Null where the begin is not to be counted by itself. */
[[gnu::noinline]] static struct ledger_entry *look_up(struct marked_thread *thread,
						      const char *name)
{
	struct ledger_entry *outer = thread->innermost, *region = nullptr;

	if (!thread->unrecorded && is_called(outer, name)) {
		outer->open++;
		return nullptr;
	}
	if (!thread->unrecorded)
		region = pmc_thread_find(thread, name);
	if (!region)
		thread->unrecorded++;
	*outer->guess = region;
	return region;
}

[[gnu::noinline]] void pmc_region_begin(const char *name)
{
	struct marked_thread *thread = pmc_marked_thread;
	struct ledger_entry *region;

	if (SELDOM(!thread) && !pmc_unwatched)
		thread = attach();
	if (SELDOM(!thread))
		return;
	region = *thread->innermost->guess;
	if (SELDOM(!region || differs(region, name)))
		region = look_up(thread, name);
	if (SELDOM(!region))
		return;
	region->outer->guess = &region->successor;
	thread->innermost = region;
	region->open = 1;
	for (size_t i = thread->first_ring, end = thread->gauge_count; i < end; i++)
		region->counts_at_begin[i] = gauge_read_ring(&thread->gauges[i]);
	region->ticks_at_begin = __rdtsc();
	for (size_t i = thread->first_ring; i--;)
		region->counts_at_begin[i] = gauge_read(&thread->gauges[i]);
	_mm_lfence();
}

/*
 * Deals with every end but the usual one. Where the region called @name is to be counted all the
 * same, this gives it, having abandoned those left open inside it.
 */
[[gnu::noinline]] static struct ledger_entry *unwind(struct marked_thread *thread, const char *name)
{
	struct ledger_entry *innermost = thread->innermost, *region = innermost;

	if (thread->unrecorded) {
		thread->unrecorded--;
		return nullptr;
	}
	while (region && !is_called(region, name))
		region = region->outer;
	if (!region) {
		if (thread->abandoned && is_called(thread->abandoned, name))
			thread->abandoned = nullptr;
		else if (innermost != thread->root || !pmc_thread_end_inherited())
			pmc_thread_complain(thread, "region '%s' was ended but not begun", name);
		return nullptr;
	}
	if (region != innermost) {
		thread->abandoned = innermost;
		pmc_thread_complain(thread,
				    "region '%s' was ended while '%s' was still open inside it; "
				    "that call of '%s' is not counted",
				    name, innermost->name, innermost->name);
	}
	for (; thread->innermost != region; thread->innermost = thread->innermost->outer)
		thread->innermost->open = 0;
	if (region->open == 1)
		return region;
	region->open--;
	return nullptr;
}

[[gnu::noinline]] void pmc_region_end(const char *name)
{
	struct marked_thread *thread = pmc_marked_thread;
	uint64_t counts[LEDGER_EVENTS], ticks;
	struct ledger_entry *region;
	size_t first_ring;

	if (SELDOM(!thread) && !pmc_unwatched)
		thread = attach();
	if (SELDOM(!thread))
		return;
	first_ring = thread->first_ring;
	_mm_lfence();
	for (size_t i = 0; i < first_ring; i++)
		counts[i] = gauge_read(&thread->gauges[i]);
	ticks = __rdtsc();
	region = thread->innermost;
	if (SELDOM(thread->unrecorded || region->open != 1 || differs(region, name)))
		region = unwind(thread, name);
	if (SELDOM(!region))
		return;
	for (size_t i = 0; i < first_ring; i++)
		region->counts[i] += counts[i] - region->counts_at_begin[i];
	for (size_t i = first_ring, end = thread->gauge_count; i < end; i++)
		region->counts[i] +=
			gauge_read_ring(&thread->gauges[i]) - region->counts_at_begin[i];
	region->ticks += ticks - region->ticks_at_begin;
	region->calls++;
	region->open = 0;
	thread->innermost = region->outer;
}
