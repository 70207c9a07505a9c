/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What the guard's C and its assembly share. */
#pragma once

#define GUARD_STUB_SIZE 16 /* a stub for each vector opens the code */

/* Offsets into struct guard_state. */
#define GUARD_SAVED_STACK 0
#define GUARD_INSTRUCTION 8
#define GUARD_ADDRESS 16
#define GUARD_VECTOR 24
#define GUARD_ERROR_CODE 28
#define GUARD_NMIS 32
#define GUARD_EXPIRED 36

#ifndef __ASSEMBLER__
#include "kernel/guard.h"

struct guard_state {
	unsigned long saved_stack; /* 0 unless a guarded call is under way */
	struct guard_fault fault;
	u32 nmis;
	u32 expired; /* the next NMI ends the call */
};

static_assert(offsetof(struct guard_state, fault.vector) == GUARD_VECTOR);
static_assert(offsetof(struct guard_state, expired) == GUARD_EXPIRED);

/* Position-independent code of whole pages, which expects the state right after it. */
extern const char guard_code[], guard_code_call[], guard_code_nmi[], guard_code_end[];
#endif
