// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Counts with a pinned perf_event group: by RDPMC in the probe where allowed, else by read(). */
#include "user/runner/confine.h"
#include "user/runner/counters.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

struct group_reading {
	uint64_t count;
	uint64_t values[PMC_MAX_COUNTERS];
};

/* Where the kernel has put an event. */
struct seat {
	uint32_t index;	 /* RDPMC's ECX plus one; 0 while it has no counter */
	uint32_t offset; /* the low bits of what must be added to the counter */
};

struct counters {
	struct sampler_reader reader;
	struct runner *runner;
	int leader;
	uint32_t count;
	uint32_t direct; /* how many the probe reads: all or none */
	struct group_reading opening;
	const volatile struct perf_event_mmap_page *pages[PMC_MAX_COUNTERS];
	struct seat seats[PMC_MAX_COUNTERS];
};

[[noreturn]] static void lose_counters(const struct counters *counters)
{
	give_up_because(counters->runner, "keep its counters",
			"another program has pinned them; stop it, or use --backend kernel");
}

/* A pinned group that finds no counters reads as an empty file. */
static void read_group(const struct counters *counters, struct group_reading *reading)
{
	if (own_call(SYS_read, counters->leader, (long)reading, sizeof(*reading)) <= 0)
		lose_counters(counters);
}

static void read_before(struct sampler_reader *reader)
{
	struct counters *counters = (struct counters *)reader;

	read_group(counters, &counters->opening);
}

static void count_since_opening(const struct counters *counters, uint64_t *counts)
{
	struct group_reading now = {};

	read_group(counters, &now);
	for (uint32_t i = 0; i < counters->count; i++)
		counts[i] = now.values[i] - counters->opening.values[i];
}

static void read_after(struct sampler_reader *reader, struct pmc_sample *sample)
{
	count_since_opening((struct counters *)reader, sample->counts);
}

/* False unless RDPMC may read it. */
static bool open_event(struct counters *counters, uint32_t index)
{
	struct runner *runner = counters->runner;
	struct perf_event_attr event = runner->order->replay.events[index];
	const struct perf_event_mmap_page *page;
	int file;

	event.read_format = PERF_FORMAT_GROUP;
	event.pinned = event.disabled = index == 0;
	file = syscall(SYS_perf_event_open, &event, 0, -1, index ? counters->leader : -1, 0);
	if (file < 0) {
		runner->report->failure.event = index;
		give_up(runner, "open an event", errno);
	}
	if (index == 0)
		counters->leader = file;
	page = mmap(nullptr, PMC_PAGE_SIZE, PROT_READ, MAP_SHARED, file, 0);
	counters->pages[index] = page;
	return page != MAP_FAILED && page->cap_user_rdpmc;
}

static void start_group(struct counters *counters)
{
	bool direct = true;

	for (uint32_t i = 0; i < counters->count; i++)
		direct &= open_event(counters, i);
	if (ioctl(counters->leader, PERF_EVENT_IOC_ENABLE, 0))
		give_up(counters->runner, "start its counters", errno);
	if (direct)
		counters->direct = counters->count;
	else
		counters->runner->sampler.reader = &counters->reader;
}

struct counters *counters_open(struct runner *runner)
{
	struct counters *counters = malloc(sizeof(*counters));

	if (!counters)
		give_up(runner, "open its counters", errno);
	*counters = (struct counters){ .reader = { read_before, read_after },
				       .runner = runner,
				       .count = runner->order->replay.event_count };
	if (counters->count)
		start_group(counters);
	confine(runner, false);
	return counters;
}

void counters_prepare(struct counters *counters)
{
	if (counters->direct)
		read_group(counters, &counters->opening);
}

static struct seat find_seat(const volatile struct perf_event_mmap_page *page)
{
	struct seat seat;
	uint32_t version;

	do {
		version = page->lock;
		seat = (struct seat){ page->index, page->offset };
	} while (page->lock != version);
	return seat;
}

void counters_begin_window(struct counters *counters)
{
	for (uint32_t i = 0; i < counters->direct; i++) {
		counters->seats[i] = find_seat(counters->pages[i]);
		if (!counters->seats[i].index)
			lose_counters(counters);
		counters->runner->sampler.selectors[i] = counters->seats[i].index - 1;
	}
}

enum counters_fate counters_end_window(struct counters *counters)
{
	struct sampler *sampler = &counters->runner->sampler;
	struct pmc_sample *sample = sampler->long_sample;
	enum counters_fate fate = COUNTERS_STEADY;
	uint64_t counts[PMC_MAX_COUNTERS];

	for (uint32_t i = 0; i < counters->direct; i++) {
		struct seat was = counters->seats[i], is = find_seat(counters->pages[i]);

		if (is.index != was.index)
			return COUNTERS_UPSET;
		if (is.offset == was.offset)
			continue;
		if (!sample)
			return COUNTERS_UPSET;
		sample->counts[i] = (uint32_t)(sample->counts[i] + is.offset - was.offset);
		fate = COUNTERS_RELOADED;
	}
	if (sample) {
		count_since_opening(counters, counts);
		sampler_widen(sampler, counts);
	}
	return fate;
}
