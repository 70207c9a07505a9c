/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The calling CPU's registers: access for the PMU code, and the mitigations that a window lifts. */
#pragma once

#include "common/pmu/pmu.h"

extern const struct pmu_access this_processor;

/* The registers as they were; 0 where there was nothing to lift. */
struct mitigations {
	u64 cet, spec_ctrl;
};

/*
 * With interrupts off. Images have no ENDBR64, so indirect branch tracking must go. Legacy IBRS
 * would slow their indirect branches, so it goes too, as it does when the kernel idles.
 */
void mitigations_lift(struct mitigations *saved);
void mitigations_restore(const struct mitigations *saved);

/* IA32_SPEC_CTRL, or 0 where there is none. */
u64 processor_spec_ctrl(void);
