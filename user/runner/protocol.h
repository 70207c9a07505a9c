/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * How pmcctl and the runner speak. They share three files in memory: the order, the points and the
 * report. The runner writes a byte to their socket when the report is worth reading, and waits for
 * one in return.
 */
#pragma once

#include "common/uapi/replay.h"

#include <linux/perf_event.h>

enum runner_descriptor {
	RUNNER_ORDER = 3,
	RUNNER_POINTS,
	RUNNER_REPORT,
	RUNNER_SOCKET,
};

/* With PMC_SAMPLE_INTERRUPTED: the sample was long, and its time off the CPU has been taken out. */
#define SAMPLE_MENDED (1U << 31)

#define COUNTED_COSTS 3 /* the fields of struct pmc_costs */

/* Where a rehearsal's arrays lie in the report; 0 for one that is not wanted. */
struct rehearsal_order {
	size_t ticks, results, sizes, costs[COUNTED_COSTS], bytes_held, front_sizes, fronts;
};

struct replay_order {
	unsigned int cpu;
	uint32_t repeats;
	uint32_t batch; /* replays that the report holds at once */
	size_t replay_size;
	bool needs_snapshot;
	double tsc_ghz;
	uint32_t event_count;
	struct perf_event_attr events[PMC_MAX_COUNTERS];
};

/* Followed by the image. */
struct runner_order {
	int parent;
	bool rehearse;
	bool trace; /* with ->rehearse: the image is a translation, and the report a trace_report */
	size_t stack_size, heap_size;
	size_t stride; /* bytes a point */
	union {
		struct rehearsal_order rehearsal;
		struct replay_order replay;
	};
	size_t script_length;
	struct pmc_stretch script[];
};

enum runner_state {
	RUNNER_WORKING,
	RUNNER_FAILED,	/* through no fault of the workload */
	RUNNER_CRASHED, /* or overran its deadline, or made a system call */
};

struct runner_failure {
	char attempt[64]; /* completes "the runner cannot" */
	char cause[128];  /* where ->error_number is 0 */
	int error_number;
	int event; /* that could not be opened, or -1 */
};

#define CRASH_REGISTERS 17 /* in DWARF's order; the last is the instruction pointer */
#define CRASH_STACK_POINTER 7
#define CRASH_STACK_SIZE (64 << 10)

struct runner_crash {
	int signal;
	int system_call; /* for SIGSYS */
	uint32_t system_call_architecture;
	struct pmc_fault fault;
	uint64_t image_address;
	uint64_t registers[CRASH_REGISTERS];
	size_t stack_size;
	char stack[CRASH_STACK_SIZE]; /* from the stack pointer up */
};

/* Followed by a rehearsal's arrays, or by replays. */
struct runner_report {
	volatile uint64_t crossings; /* into and out of the workload, so odd while it runs */
	volatile uint64_t operations;
	enum runner_state state;
	struct runner_failure failure;
	struct runner_crash crash;
	uint64_t longest_ticks, stack_used, heap_used, digest; /* of a rehearsal */
};

static inline struct pmc_replay *report_replay(struct runner_report *report,
					       const struct replay_order *order, uint32_t repeat)
{
	return (void *)((char *)(report + 1) + repeat % order->batch * order->replay_size);
}

static inline void *report_array(struct runner_report *report, size_t offset)
{
	return offset ? (char *)report + offset : nullptr;
}
