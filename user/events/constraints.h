/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Which counters can count an event, and which events cannot be counted at all. */
#pragma once

#include "user/events/encoding.h"

/*
 * Completes @encoding for this CPU. ->general and ->alone are kept where the event's source gave
 * them. An error gives the cause alone, without the event's name.
 */
bool constraints_apply(const struct pmc_pmu *pmu, struct encoding *encoding, GError **error);
