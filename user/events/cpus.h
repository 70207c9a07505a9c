/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* CPUs by name, for asking about a machine that is not this one. */
#pragma once

#include "common/uapi/pmu.h"
#include "user/base/error.h"

/* The PMU of a part such as "alderlake" or "zen4", with SMT on. */
bool cpus_find(const char *name, struct pmc_pmu *pmu, GError **error);

/* Gives @pmu the counters that its core has when no hypervisor hides them, if that is known. */
void cpus_assume_counters(struct pmc_pmu *pmu);

/* The @index-th name that cpus_find() takes, or null after the last. */
const char *cpus_name(size_t index);

/* Such as "Golden Cove". Interned. */
const char *cpus_core_name(const struct pmc_pmu *pmu);

/* Such as "Zen 3, 6 programmable counters". Interned. */
const char *cpus_summary(const struct pmc_pmu *pmu);
