// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/machine/machine.h"

#include <math.h>
#include <time.h>
#include <x86intrin.h>

#define INTERVAL_MICROSECONDS 800
#define ATTEMPTS 16
#define ICOUNT_TOLERANCE 0.005

struct instant {
	uint64_t ticks;
	int64_t nanoseconds;
};

static uint64_t read_tsc(void)
{
	_mm_lfence();
	return __rdtsc();
}

/* Of several readings of the clock, keeps the one that the TSC brackets most tightly. */
static struct instant now(void)
{
	uint64_t tightest = UINT64_MAX;
	struct instant instant = {};

	for (int i = 0; i < ATTEMPTS; i++) {
		uint64_t before = read_tsc(), span;
		struct timespec time;

		clock_gettime(CLOCK_MONOTONIC_RAW, &time);
		span = read_tsc() - before;
		if (span < tightest) {
			tightest = span;
			instant.ticks = before + span / 2;
			instant.nanoseconds = time.tv_sec * 1000000000 + time.tv_nsec;
		}
	}
	return instant;
}

double machine_tsc_ghz(void)
{
	struct instant start = now(), end;
	double rate;

	g_usleep(INTERVAL_MICROSECONDS);
	end = now();
	rate = (double)(end.ticks - start.ticks) / (double)(end.nanoseconds - start.nanoseconds);
	/* Under QEMU's -icount a tick is a nanosecond; the guest only estimates that. */
	return fabs(rate - 1) < ICOUNT_TOLERANCE && machine_is_emulated() ? 1 : rate;
}
