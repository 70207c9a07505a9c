/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The runner: a process that loads one image, gives up its right to system calls and runs it.
 *
 * From confine() on, FS points into the image. So nothing here has a stack protector, and nothing
 * may then use errno or any other thread-local variable.
 */
#pragma once

#include "common/sampler/sampler.h"
#include "user/runner/protocol.h"

#define SIGNAL_STACK_SIZE (64 << 10)

struct runner {
	char signal_stack[SIGNAL_STACK_SIZE]; /* first, so that a handler finds the rest */
	const struct runner_order *order;
	struct runner_report *report;
	struct instance instance;
	struct sampler sampler;
	bool inspecting; /* the operation that the sampler has just finished */
};

/* Tells pmcctl that the report is ready, and returns once it has been read. */
void hand_over(void);

[[noreturn]] void leave(void);

/* Reports that the runner cannot do @attempt, and exits. */
[[noreturn]] void give_up(struct runner *runner, const char *attempt, int error_number);
[[noreturn]] void give_up_because(struct runner *runner, const char *attempt, const char *cause);

/* Maps the order, the points and the report, and loads the image. */
void load(struct runner *runner);

/* Turns each fault, forbidden system call and SIGALRM into a report. */
void catch_crashes(struct runner *runner);

void rehearse_image(struct runner *runner);
void replay_image(struct runner *runner);
void trace_image(struct runner *runner);
