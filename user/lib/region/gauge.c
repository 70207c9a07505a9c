// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/lib/region/gauge.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define PAGE_SIZE 4096
#define NS_A_SECOND 1000000000
#define MIGRATIONS_FORGIVEN 3

static const struct perf_event_mmap_page idle_page;

static enum gauge_method best_method(const struct split_event *event)
{
	uint64_t config = event->on[0].config;

	if (event->on[0].type != PERF_TYPE_SOFTWARE)
		return event->kinds > 1 ? GAUGE_HYBRID : GAUGE_RDPMC;
	if (config == PERF_COUNT_SW_TASK_CLOCK || config == PERF_COUNT_SW_CPU_CLOCK)
		return GAUGE_CLOCK;
	return GAUGE_RING;
}

static size_t mapping_size(enum gauge_method method)
{
	return method == GAUGE_RING ? 2 * PAGE_SIZE : PAGE_SIZE;
}

static void unmap_pages(struct gauge *gauge)
{
	for (unsigned int kind = 0; kind < gauge->kinds; kind++) {
		if (gauge->pages[kind])
			munmap((void *)gauge->pages[kind], mapping_size(gauge->method));
		gauge->pages[kind] = nullptr;
	}
}

/* The program may have closed the descriptor, and reused its number. */
static bool holds_file(const struct gauge *gauge, unsigned int kind)
{
	uint64_t identity;

	return gauge->files[kind] >= 0 &&
	       !ioctl(gauge->files[kind], PERF_EVENT_IOC_ID, &identity) &&
	       identity == gauge->identities[kind];
}

static void close_files(struct gauge *gauge)
{
	for (unsigned int kind = 0; kind < gauge->kinds; kind++) {
		if (holds_file(gauge, kind))
			close(gauge->files[kind]);
		gauge->files[kind] = -1;
	}
}

void pmc_gauge_close(struct gauge *gauge)
{
	unmap_pages(gauge);
	close_files(gauge);
}

static void break_gauge(struct gauge *gauge, int error_number)
{
	pmc_gauge_close(gauge);
	gauge->quick_page = &idle_page;
	gauge->method = GAUGE_BROKEN;
	*gauge->error = error_number;
}

/* A ring that we cannot write to is overwritten, so it never fills and its head keeps counting. */
static bool map_pages(struct gauge *gauge)
{
	for (unsigned int kind = 0; kind < gauge->kinds; kind++) {
		event_page page = mmap(nullptr, mapping_size(gauge->method), PROT_READ, MAP_SHARED,
				       gauge->files[kind], 0);

		if (page == MAP_FAILED)
			return false;
		gauge->pages[kind] = page;
		if (!page->cap_user_rdpmc && gauge->method != GAUGE_RING)
			return false;
	}
	return true;
}

void pmc_gauge_open(struct gauge *gauge, const struct split_event *event, uint8_t *error)
{
	*gauge = (struct gauge){ &idle_page, best_method(event), .error = error };
	if (gauge->method == GAUGE_CLOCK)
		return;
	for (; gauge->kinds < event->kinds; gauge->kinds++) {
		struct perf_event_attr attributes = event->on[gauge->kinds];
		int file;

		attributes.pinned = true;
		attributes.sample_period = gauge->method == GAUGE_RING;
		file = syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
		if (file < 0) {
			break_gauge(gauge, errno);
			return;
		}
		gauge->files[gauge->kinds] = file;
		ioctl(file, PERF_EVENT_IOC_ID, &gauge->identities[gauge->kinds]);
	}
	/* A mapping keeps its event alive, so the program need not spare us a descriptor. */
	if (map_pages(gauge)) {
		close_files(gauge);
		if (gauge->method != GAUGE_HYBRID)
			gauge->quick_page = gauge->pages[0];
	} else {
		unmap_pages(gauge);
		gauge->method = GAUGE_READ;
	}
}

static bool sum_pages(const struct gauge *gauge, uint64_t *sum)
{
	bool counting = false;
	uint64_t count;

	*sum = 0;
	for (unsigned int kind = 0; kind < gauge->kinds; kind++) {
		event_page page = gauge->pages[kind];
		uint32_t version;

		do {
			version = page->lock;
			counting |= read_event_page(page, &count);
		} while (page->lock != version);
		*sum += count;
	}
	return counting;
}

/* A pinned event that has lost its counter reads as an empty file. */
static bool sum_files(const struct gauge *gauge, uint64_t *sum)
{
	uint64_t count;

	*sum = 0;
	for (unsigned int kind = 0; kind < gauge->kinds; kind++) {
		if (!holds_file(gauge, kind) ||
		    read(gauge->files[kind], &count, sizeof(count)) != sizeof(count))
			return false;
		*sum += count;
	}
	return true;
}

static uint64_t thread_clock(void)
{
	struct timespec time = {};

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
	return time.tv_sec * NS_A_SECOND + time.tv_nsec;
}

uint64_t pmc_gauge_read_slowly(struct gauge *gauge)
{
	int program_errno;
	uint64_t sum;

	if (gauge->method == GAUGE_BROKEN)
		return 0;
	if (gauge->method == GAUGE_CLOCK)
		return thread_clock();
	if (gauge->method == GAUGE_RING)
		return gauge_read_ring(gauge);
	program_errno = errno;
	/* A migration between the reads of two pages can make both look idle. */
	for (int attempt = 0; attempt <= MIGRATIONS_FORGIVEN; attempt++)
		if (gauge->method == GAUGE_READ ? sum_files(gauge, &sum) : sum_pages(gauge, &sum))
			return sum;
	break_gauge(gauge, EBUSY);
	errno = program_errno;
	return 0;
}
