/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What a traced image, the runner and pmcctl share. The area follows the runner's report, and GS
 * points at it, so that the tracing code needs neither a register nor the workload's stack.
 */
#pragma once

#define TRACE_RECORDS (1 << 17)
#define TRACE_RECORD_SIZE 16

/* Offsets into struct trace_area, for the hooks. */
#define TRACE_SAVED_RAX 0
#define TRACE_SAVED_RCX 8
#define TRACE_ROOM 16
#define TRACE_TARGET 24
#define TRACE_TRANSLATED_TARGET 32
#define TRACE_TEXT 40
#define TRACE_TEXT_SIZE 48
#define TRACE_TABLE 56
#define TRACE_CODE 64
#define TRACE_END (8192 + TRACE_RECORDS * TRACE_RECORD_SIZE)

#ifndef __ASSEMBLER__
#include "user/runner/protocol.h"

#define TRACE_VECTOR_WORDS 8

struct trace_record {
	uint64_t value; /* mostly an address */
	uint64_t site;
};

struct trace_area {
	uint64_t saved_rax, saved_rcx;
	int64_t room;			    /* minus the bytes left in ->records */
	uint64_t target, translated_target; /* of the latest indirect jump */

	/* pmcctl gives offsets into the traced image, and the runner makes addresses of them. */
	uint64_t text, text_size; /* the original's */
	uint64_t table;		  /* for each byte of that, an offset into ->code */
	uint64_t code;

	uint64_t saved_rsp, stack_top;
	void (*record_hook)(void), (*jump_hook)(void);
	uint64_t points;
	bool finished;
	uint64_t spill[TRACE_VECTOR_WORDS];
	alignas(PMC_PAGE_SIZE) char stack[PMC_PAGE_SIZE];
	struct trace_record records[TRACE_RECORDS];
};

static_assert(offsetof(struct trace_area, code) == TRACE_CODE, "hook offsets");
static_assert(sizeof(struct trace_area) == TRACE_END, "hook offsets");

struct trace_report {
	struct runner_report report;
	struct trace_area area;
};

/* In trace_hooks.S. Only traced code can call them. */
void trace_record_hook(void);
void trace_jump_hook(void);
#endif
