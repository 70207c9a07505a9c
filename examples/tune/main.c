// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Runs a kernel once, and prints its nanoseconds for "pmcctl tune --printed time". */
#include "kernel.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <time.h>

int tile_from_environment(const char *name, int otherwise)
{
	const char *text = getenv(name);
	long size = text ? strtol(text, NULL, 10) : otherwise;

	if (size < 1 || size > INT_MAX / 2) {
		fprintf(stderr, "%s is no tile size\n", name);
		exit(EXIT_FAILURE);
	}
	return size;
}

static long nanoseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000 + now.tv_nsec;
}

static void start_threads(void)
{
#pragma omp parallel
	sched_yield();
}

int main(void)
{
	void *state = workload_setup();
	long start, end;

	start_threads();
	start = nanoseconds();
	workload_step(state);
	end = nanoseconds();
	if (!kernel_is_right(state)) {
		fputs("the result is wrong\n", stderr);
		return EXIT_FAILURE;
	}
	printf("time=%ld\n", end - start);
	return EXIT_SUCCESS;
}
