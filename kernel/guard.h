/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Private IDTs, which keep NMIs from the kernel and turn a workload's faults into return values. */
#pragma once

#include <linux/build_bug.h>
#include <linux/stddef.h>
#include <linux/types.h>

struct guard_fault {
	u64 instruction;
	u64 address; /* CR2 */
	u32 vector;
	u32 error_code;
};

int guard_init(void);
void guard_exit(void);

/* Why there can be no guard on this machine, or NULL. */
const char *guard_obstacle(void);

/*
 * With interrupts off. Between these two NMIs are only counted, and other exceptions still reach
 * the kernel. Releasing passes on any NMI that was not guard_interrupt()'s.
 */
void guard_hold_nmis(void);
void guard_release_nmis(void);
const u32 *guard_nmi_count(void);

/* While NMIs are held: calls @function with FS at @thread_pointer. False after a fault. */
bool guard_call(void (*function)(void *), void *argument, void *thread_pointer,
		struct guard_fault *fault);

/* Numbers the guard_call() under way; 0 when there is none. */
int guard_current_call(void);

/* From another CPU: ends @call on @cpu, if it is still under way. */
void guard_interrupt(int call, unsigned int cpu);
