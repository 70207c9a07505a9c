/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Finds a CPU's performance counters, borrows them for a window and gives them back. */
#pragma once

#include "common/uapi/pmu.h"

/* The processor, as the module, pmcctl or a test reaches it. An MSR access is false on #GP. */
struct pmu_access {
	void (*cpuid)(const struct pmu_access *self, uint32_t leaf, uint32_t subleaf,
		      uint32_t registers[4]);
	bool (*read)(const struct pmu_access *self, uint32_t msr, uint64_t *value);
	bool (*write)(const struct pmu_access *self, uint32_t msr, uint64_t value);
};

#define PMU_MAX_SAVED 48

/* What pmu_release() puts back. */
struct pmu_saved {
	unsigned int count;
	struct {
		uint32_t msr;
		uint64_t value;
	} registers[PMU_MAX_SAVED];
};

/*
 * All of these run on the CPU in question. Those that give text give NULL on success, else the
 * cause in at most 79 characters. Those that write need interrupts off and NMIs held back.
 */

/* ->read may be NULL, as in user space. */
void pmu_enumerate(const struct pmu_access *cpu, struct pmc_pmu *pmu);

/* Why a CPU has no counters to use. */
const char *pmu_absence(const struct pmc_pmu *pmu);

/* Proves that a counter keeps what is written and counts, and leaves it as it was. */
const char *pmu_verify(const struct pmu_access *cpu, const struct pmc_pmu *pmu);

/* Whether @pass, which is untrusted, is safe to program. */
const char *pmu_check_pass(const struct pmc_pmu *pmu, const struct pmc_pass *pass);

/*
 * Stops and saves the PMU, then counts @pass from zero. A failure leaves it as it was, and so does
 * an empty pass. Releasing after either does nothing.
 */
const char *pmu_claim(const struct pmu_access *cpu, const struct pmc_pmu *pmu,
		      const struct pmc_pass *pass, struct pmu_saved *saved);
void pmu_release(const struct pmu_access *cpu, const struct pmu_saved *saved);

/* RDPMC's ECX for @counter. */
uint32_t pmu_selector(const struct pmc_counter *counter);

/* @counter at its full width. */
uint64_t pmu_read(const struct pmu_access *cpu, const struct pmc_pmu *pmu,
		  const struct pmc_counter *counter);

/* SMIs since reset; always 0 where the CPU does not say. */
uint64_t pmu_smi_count(const struct pmu_access *cpu, const struct pmc_pmu *pmu);
