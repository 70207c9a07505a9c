// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A claim logs how to undo each write, and a release plays that log backwards. So what is stopped
 * first starts again last, and a claim that fails halfway unwinds in the same way.
 *
 * Our counters start from zero and raise no interrupt, and no window is long enough to overflow
 * one. The overflow status therefore stays as its owner left it.
 */
#include "common/pmu/pmu.h"

#include "common/pmu/registers.h"
#include "common/pmu/select.h"

#define SELECT_COUNTING (SELECT_ENABLE | SELECT_USER | SELECT_KERNEL)
#define SELECT_AMD_MERGE (SELECT_AMD_EVENT | SELECT_ENABLE)
#define SELECTOR_FIXED (1U << 30)
#define TSX_COUNTER 3

struct claim {
	const struct pmu_access *cpu;
	const struct pmc_pmu *pmu;
	struct pmu_saved *saved;
	uint64_t used;	   /* our counters, as the global control numbers them */
	const char *fault; /* once it is set, nothing more is read or written */
};

static uint32_t select_register(const struct pmc_pmu *pmu, uint32_t index)
{
	if (pmu->vendor == PMC_VENDOR_INTEL)
		return REGISTER_SELECT + index;
	if (pmu->features & PMC_CORE_EXTENSION)
		return REGISTER_AMD_SELECT + 2 * index;
	return REGISTER_AMD_LEGACY_SELECT + index;
}

static uint32_t counter_register(const struct pmc_pmu *pmu, bool fixed, uint32_t index)
{
	if (fixed)
		return REGISTER_FIXED_COUNTER + index;
	if (pmu->features & PMC_FULL_WIDTH_WRITES)
		return REGISTER_WIDE_COUNTER + index;
	if (pmu->vendor == PMC_VENDOR_INTEL)
		return REGISTER_COUNTER + index;
	if (pmu->features & PMC_CORE_EXTENSION)
		return REGISTER_AMD_COUNTER + 2 * index;
	return REGISTER_AMD_LEGACY_COUNTER + index;
}

static uint64_t width_mask(const struct pmc_pmu *pmu)
{
	return ~0ULL >> (64 - pmu->width);
}

static uint64_t get(struct claim *claim, uint32_t msr)
{
	uint64_t value;

	if (claim->fault)
		return 0;
	if (claim->cpu->read(claim->cpu, msr, &value))
		return value;
	claim->fault = "a counter register that the CPU advertises cannot be read";
	return 0;
}

/* Writes @value now, and @undo on release. */
static void put(struct claim *claim, uint32_t msr, uint64_t value, uint64_t undo)
{
	struct pmu_saved *saved = claim->saved;

	if (claim->fault)
		return;
	if (!claim->cpu->write(claim->cpu, msr, value)) {
		claim->fault = "the CPU refused an event's encoding, or a write to its counters";
		return;
	}
	saved->registers[saved->count].msr = msr;
	saved->registers[saved->count++].value = undo;
}

/* For control registers, which keep their value: one that is right already is left alone. */
static uint64_t change(struct claim *claim, uint32_t msr, uint64_t bits, uint64_t value)
{
	uint64_t old = get(claim, msr);

	if ((old & bits) != value)
		put(claim, msr, (old & ~bits) | value, old);
	return old;
}

static uint64_t replace(struct claim *claim, uint32_t msr, uint64_t value)
{
	return change(claim, msr, ~0ULL, value);
}

static void zero_counter(struct claim *claim, bool fixed, uint32_t index)
{
	uint32_t msr = counter_register(claim->pmu, fixed, index);

	put(claim, msr, 0, get(claim, msr) & width_mask(claim->pmu));
}

/* perf keeps a narrow counter within 2^31 of zero, so only another tool's count can be lost. */
static void check_restorable(struct claim *claim, uint32_t index)
{
	uint64_t count = get(claim, counter_register(claim->pmu, false, index));

	if ((count ^ (uint64_t)(int64_t)(int32_t)count) & width_mask(claim->pmu))
		claim->fault = "another tool is counting, and this CPU could not restore its count";
}

static void program_intel_counter(struct claim *claim, const struct pmc_counter *counter)
{
	const struct pmc_pmu *pmu = claim->pmu;
	enum pmu_extra_register extra = pmu_extra_register(pmu, counter->select);
	uint64_t old;

	if (counter->index == TSX_COUNTER && pmu->features & PMC_TSX_TAKES_COUNTER)
		change(claim, REGISTER_TSX_FORCE_ABORT, FORCE_TSX_ABORT, FORCE_TSX_ABORT);
	if (extra)
		replace(claim, extra, counter->extra);
	old = replace(claim, select_register(pmu, counter->index),
		      counter->select | SELECT_COUNTING);
	if (old & SELECT_ENABLE && !(pmu->features & PMC_FULL_WIDTH_WRITES))
		check_restorable(claim, counter->index);
}

static void claim_intel(struct claim *claim, const struct pmc_pass *pass)
{
	uint64_t fixed_fields = 0, fixed_control = 0;

	replace(claim, REGISTER_GLOBAL_CONTROL, 0);
	/* A PEBS assist that is already armed would fire on our event, and reload the counter. */
	if (claim->pmu->features & PMC_PEBS)
		replace(claim, REGISTER_PEBS_ENABLE, 0);
	for (unsigned int i = 0; i < pass->count; i++) {
		const struct pmc_counter *counter = &pass->counters[i];
		unsigned int shift = counter->index * FIXED_CONTROL_BITS;

		if (counter->fixed) {
			fixed_fields |= FIXED_CONTROL_FIELD << shift;
			fixed_control |= FIXED_CONTROL_BOTH_RINGS << shift;
		} else {
			program_intel_counter(claim, counter);
		}
		zero_counter(claim, counter->fixed, counter->index);
		claim->used |= 1ULL << (counter->index + counter->fixed * GLOBAL_FIRST_FIXED);
	}
	if (fixed_fields)
		change(claim, REGISTER_FIXED_CONTROL, fixed_fields, fixed_control);
	put(claim, REGISTER_GLOBAL_CONTROL, claim->used, 0);
}

/* As Linux does it. The interrupt bit stays, or an overflow on its way might never arrive. */
static void stop_amd_counter(struct claim *claim, uint32_t index)
{
	uint32_t msr = select_register(claim->pmu, index);
	uint64_t old = get(claim, msr);

	if ((old & SELECT_AMD_EVENT) == SELECT_AMD_EVENT)
		put(claim, msr, 0, old);
	else if (old & SELECT_ENABLE)
		put(claim, msr, old & ~SELECT_ENABLE, old);
}

static void start_amd_counter(struct claim *claim, const struct pmc_counter *counter)
{
	uint32_t index = counter->index;

	zero_counter(claim, false, index);
	if (pmu_needs_pair(claim->pmu, counter->select)) {
		zero_counter(claim, false, index + 1);
		replace(claim, select_register(claim->pmu, index + 1), SELECT_AMD_MERGE);
		claim->used |= 2ULL << index;
	}
	replace(claim, select_register(claim->pmu, index), counter->select | SELECT_COUNTING);
	claim->used |= 1ULL << index;
}

/* Stopping upwards, and so restarting downwards, keeps a Merge running around its even partner. */
static void claim_amd(struct claim *claim, const struct pmc_pass *pass)
{
	const struct pmc_pmu *pmu = claim->pmu;

	if (pmu->features & PMC_GLOBAL_CONTROL)
		replace(claim, REGISTER_AMD_GLOBAL_CONTROL, 0);
	for (uint32_t index = 0; pmu->general >> index; index++)
		stop_amd_counter(claim, index);
	for (unsigned int i = 0; i < pass->count; i++)
		start_amd_counter(claim, &pass->counters[i]);
	if (pmu->features & PMC_GLOBAL_CONTROL)
		put(claim, REGISTER_AMD_GLOBAL_CONTROL, claim->used, 0);
}

const char *pmu_claim(const struct pmu_access *cpu, const struct pmc_pmu *pmu,
		      const struct pmc_pass *pass, struct pmu_saved *saved)
{
	struct claim claim = { .cpu = cpu, .pmu = pmu, .saved = saved };

	saved->count = 0;
	if (!pass->count)
		return NULL;
	if (pmu->vendor == PMC_VENDOR_INTEL)
		claim_intel(&claim, pass);
	else
		claim_amd(&claim, pass);
	if (claim.fault) {
		pmu_release(cpu, saved);
		saved->count = 0;
	}
	return claim.fault;
}

void pmu_release(const struct pmu_access *cpu, const struct pmu_saved *saved)
{
	for (unsigned int i = saved->count; i--;)
		cpu->write(cpu, saved->registers[i].msr, saved->registers[i].value);
}

const char *pmu_absence(const struct pmc_pmu *pmu)
{
	if (pmu->features & PMC_IN_GUEST)
		return "this virtual machine has no PMU";
	if (pmu->vendor == PMC_VENDOR_OTHER)
		return "this CPU is neither Intel's nor AMD's";
	return "this CPU has no PMU, or one older than architectural version 2";
}

const char *pmu_verify(const struct pmu_access *cpu, const struct pmc_pmu *pmu)
{
	struct pmc_pass pass = { 1, { { .select = SELECT_INSTRUCTIONS } } };
	struct pmc_counter *counter = pass.counters;
	/* Only an AMD guest can lack counters without CPUID saying so. */
	bool assumed = pmu->vendor == PMC_VENDOR_AMD && pmu->features & PMC_IN_GUEST &&
		       !(pmu->features & PMC_CORE_EXTENSION);
	struct pmu_saved saved;
	uint64_t select = 0;
	const char *fault;

	if (!pmu->version)
		return pmu_absence(pmu);
	counter->index = __builtin_ctz(pmu->general);
	fault = pmu_claim(cpu, pmu, &pass, &saved);
	if (!fault) {
		cpu->read(cpu, select_register(pmu, counter->index), &select);
		if (select != (counter->select | SELECT_COUNTING))
			fault = "the PMU swallows writes: its registers do not keep their values";
		else if (!pmu_read(cpu, pmu, counter))
			fault = "the PMU takes writes, but its counters do not count";
		pmu_release(cpu, &saved);
	}
	return fault && assumed ? pmu_absence(pmu) : fault;
}

uint32_t pmu_selector(const struct pmc_counter *counter)
{
	return counter->index | (counter->fixed ? SELECTOR_FIXED : 0);
}

uint64_t pmu_read(const struct pmu_access *cpu, const struct pmc_pmu *pmu,
		  const struct pmc_counter *counter)
{
	uint64_t count = 0;

	cpu->read(cpu, counter_register(pmu, counter->fixed, counter->index), &count);
	return count & width_mask(pmu);
}

uint64_t pmu_smi_count(const struct pmu_access *cpu, const struct pmc_pmu *pmu)
{
	uint64_t count = 0;

	if (pmu->features & PMC_COUNTS_SMIS)
		cpu->read(cpu, REGISTER_SMI_COUNT, &count);
	return count;
}
