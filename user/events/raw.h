/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* perf's raw syntaxes: r01c2, and cpu/event=0xc2,umask=0x01/. */
#pragma once

#include "user/events/encoding.h"

bool raw_recognise(const char *text);

/* Sets @label, which the caller frees, where the text has a name= term. */
bool raw_parse(const char *text, const struct pmc_pmu *pmu, struct encoding *encoding, char **label,
	       GError **error);

/* Whether perf's PMU of that name, such as "cpu_core", is this one. */
bool raw_check_unit(const char *unit, const struct pmc_pmu *pmu, GError **error);

/* Decimal, or hexadecimal after "0x". */
bool raw_number(const char *text, uint64_t *value);
