/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What Linux's perf_event can count here, and how to ask it. The backends and stat share this. */
#pragma once

#include "user/events/schedule.h"

#include <linux/perf_event.h>

/* Finds by trial how many counters perf gives this user on @cpu, beside those already pinned. */
bool perf_abilities(unsigned int cpu, struct counting_abilities *abilities, GError **error);

/* Why this user may not use perf_event at all, with the remedy; else null. */
const char *perf_denial(void);

/* The perf type of @cpu's own PMU; on a hybrid part each core type has one. */
uint32_t perf_core_type(unsigned int cpu);

/* Event @index of @pass, in user mode alone unless only the kernel can cause it. */
struct perf_event_attr perf_attributes(const struct pass *pass, size_t index, uint32_t core_type);

/* Words perf_event_open()'s refusal of @name, with the remedy, and gives false. */
bool perf_refusal(const char *name, const struct perf_event_attr *event, bool whole_cpu,
		  int error_number, GError **error);
