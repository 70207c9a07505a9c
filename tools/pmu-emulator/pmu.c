// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "tools/pmu-emulator/pmu.h"

#include <stdio.h>
#include <unistd.h>

#define MERGED_BITS 16
#define RATE_MODULUS 1009

/* 2^-14 J, and one such unit for every 2^12 instructions. */
#define ENERGY_UNITS 0xa0e03
#define INSTRUCTIONS_PER_ENERGY_UNIT 4096

/* The emulator's own MSRs, in a range that no processor uses. */
enum {
	MSR_READS_UNTIL_NMI = 0x40000f00,
	MSR_READS_UNTIL_SMI,
	MSR_SWALLOW_WRITES,
	MSR_READS,
};

/* Where either vendor has PMU registers. Those that a core lacks raise #GP. */
static const struct {
	uint32_t first, last;
} pmu_ranges[] = {
	{ 0x34, 0x34 },
	{ 0xc1, 0xcc },
	{ 0x186, 0x197 },
	{ 0x1a6, 0x1a7 },
	{ 0x309, 0x329 },
	{ 0x345, 0x345 },
	{ 0x38d, 0x391 },
	{ 0x3f1, 0x3f7 },
	{ 0x4c1, 0x4cf },
	{ 0x606, 0x619 },
	{ 0x1900, 0x19ff },
	{ 0xc0000300, 0xc0000303 },
	{ 0xc0010000, 0xc0010007 },
	{ 0xc0010200, 0xc001021f },
	{ 0xc0010299, 0xc001029b },
};

void fail_run(const char *reason)
{
	fprintf(stderr, "pmu-emulator: %s\n", reason);
	_exit(1);
}

uint64_t counter_bits(const struct core *core)
{
	return LOW_BITS(core->general) | LOW_BITS(core->fixed) << FIRST_FIXED;
}

uint64_t made_up_rate(uint64_t encoding)
{
	return RATE_SLOTS + 1 + encoding % RATE_MODULUS;
}

struct task selected_task(uint64_t select, uint64_t rate)
{
	return (struct task){
		.rate = select & SELECT_ENABLE ? rate : 0,
		.user = select & SELECT_USER,
		.kernel = select & SELECT_KERNEL,
		.interrupt = select & SELECT_INTERRUPT,
	};
}

struct msr energy_unit(void)
{
	return (struct msr){ MSR_CONSTANT, .bits = ENERGY_UNITS };
}

struct msr energy(const struct pmu *pmu, unsigned int share)
{
	uint32_t units = pmu->retired / INSTRUCTIONS_PER_ENERGY_UNIT / share;

	return (struct msr){ MSR_CONSTANT, .bits = units };
}

void pmu_reset(struct pmu *pmu, const struct core *core)
{
	*pmu = (struct pmu){ .core = core, .global_control = LOW_BITS(core->general) };
}

/* Returns what does not fit. */
static uint64_t add(uint64_t *counter, uint64_t events, unsigned int width)
{
	uint64_t sum = (*counter & LOW_BITS(width)) + events;

	*counter = sum & LOW_BITS(width);
	return sum >> width;
}

void pmu_retire(struct pmu *pmu, uint64_t instructions, bool user)
{
	uint64_t enabled = pmu->global_control & counter_bits(pmu->core);

	pmu->retired += instructions;
	for (; enabled; enabled &= enabled - 1) {
		unsigned int i = __builtin_ctzll(enabled);
		struct task task = pmu->core->vendor->task(pmu, i);
		uint64_t carry;

		if (!(user ? task.user : task.kernel))
			continue;
		carry = add(&pmu->counter[i], task.rate * instructions, COUNTER_WIDTH);
		if (task.merged)
			carry = add(&pmu->counter[i + 1], carry, MERGED_BITS);
		if (carry) {
			pmu->global_status |= BIT(i);
			pmu->nmi_pending |= task.interrupt;
		}
	}
}

static bool in_pmu_range(uint32_t number)
{
	for (size_t i = 0; i < sizeof(pmu_ranges) / sizeof(*pmu_ranges); i++)
		if (number >= pmu_ranges[i].first && number <= pmu_ranges[i].last)
			return true;
	return false;
}

static struct msr find_msr(struct pmu *pmu, uint32_t number)
{
	static uint64_t ignored;
	struct msr msr;

	switch (number) {
	case MSR_READS_UNTIL_NMI:
		return (struct msr){ MSR_PLAIN, &pmu->mischief.reads_until_nmi, UINT64_MAX };
	case MSR_READS_UNTIL_SMI:
		return (struct msr){ MSR_PLAIN, &pmu->mischief.reads_until_smi, UINT64_MAX };
	case MSR_SWALLOW_WRITES:
		return (struct msr){ MSR_PLAIN, &pmu->mischief.swallow_writes, 1 };
	case MSR_READS:
		return (struct msr){ MSR_CONSTANT, .bits = pmu->reads };
	default:
		break;
	}
	if (!in_pmu_range(number))
		return (struct msr){ MSR_FOREIGN };
	msr = pmu->core->vendor->find_msr(pmu, number);
	if (pmu->mischief.swallow_writes && msr.place)
		return (struct msr){ MSR_TRUNCATING, &ignored, 0 };
	return msr;
}

bool pmu_owns(struct pmu *pmu, uint32_t number)
{
	return find_msr(pmu, number).kind != MSR_FOREIGN;
}

bool pmu_rdmsr(struct pmu *pmu, uint32_t number, uint64_t *value)
{
	struct msr msr = find_msr(pmu, number);

	if (msr.kind == MSR_CLEARING || msr.kind == MSR_SETTING)
		*value = 0;
	else
		*value = msr.place ? *msr.place : msr.bits;
	return msr.kind != MSR_MISSING;
}

bool pmu_wrmsr(struct pmu *pmu, uint32_t number, uint64_t value)
{
	struct msr msr = find_msr(pmu, number);

	if (msr.kind == MSR_SIGN_EXTENDING)
		value = (int32_t)value & msr.bits;
	if (msr.kind == MSR_TRUNCATING)
		value &= msr.bits;
	if (!msr.place || value & ~msr.bits)
		return false;

	if (msr.kind == MSR_CLEARING)
		*msr.place &= ~value;
	else if (msr.kind == MSR_SETTING)
		*msr.place |= value;
	else
		*msr.place = value;
	return true;
}

static bool count_down(uint64_t *remaining)
{
	return *remaining && !--*remaining;
}

bool pmu_rdpmc(struct pmu *pmu, uint32_t selector, uint64_t *value)
{
	if (!pmu->core->vendor->rdpmc(pmu, selector, value))
		return false;
	if (pmu->mischief.swallow_writes)
		*value = 0;
	pmu->reads++;
	pmu->nmi_pending |= count_down(&pmu->mischief.reads_until_nmi);
	pmu->smi_count += count_down(&pmu->mischief.reads_until_smi);
	return true;
}
