/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* One emulated CPU's performance counters. Nothing here knows QEMU, or the module's own code. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define BIT(n) (1ULL << (n))
#define LOW_BITS(n) (BIT(n) - 1)

#define COUNTER_WIDTH 48
#define FIRST_FIXED 32 /* counters are numbered by their bits in the global control */
#define COUNTER_SLOTS (FIRST_FIXED + 4)
#define MAX_EXTRA_REGISTERS 4

/* What both vendors' event selects share. */
#define SELECT_EVENT 0xffULL
#define SELECT_EVENT_AND_UMASK 0xffffULL
#define SELECT_USER BIT(16)
#define SELECT_KERNEL BIT(17)
#define SELECT_INTERRUPT BIT(20)
#define SELECT_ENABLE BIT(22)
#define SELECT_ENCODING 0xfff84ffffULL

/* Events an instruction. */
enum {
	RATE_INSTRUCTIONS = 1,
	RATE_CYCLES = 2,
	RATE_REF_CYCLES = 3,
	RATE_SLOTS = 12
};

struct cpuid {
	uint32_t eax, ebx, ecx, edx;
};

/* An event that takes a parameter from a register of its own. */
struct extra_register {
	uint32_t msr;
	uint64_t valid;
	uint16_t event_and_umask;
};

/* A kind of core. */
struct core {
	const struct vendor *vendor;
	unsigned int version, general, fixed;
	uint32_t hybrid_type;
	bool metrics, constrained;
	struct extra_register extra[MAX_EXTRA_REGISTERS];
};

/* What a test has asked for through the emulator's own MSRs. */
struct mischief {
	uint64_t reads_until_nmi, reads_until_smi, swallow_writes;
};

struct pmu {
	const struct core *core;
	uint64_t counter[COUNTER_SLOTS], select[FIRST_FIXED], extra[MAX_EXTRA_REGISTERS];
	uint64_t fixed_control, global_control, global_status, pebs_enable, metrics;
	uint64_t smi_count, retired, reads;
	struct mischief mischief;
	bool nmi_pending;
};

/* How an MSR behaves. */
struct msr {
	enum {
		MSR_FOREIGN, /* none of the PMU's business */
		MSR_MISSING,
		MSR_CONSTANT,
		MSR_PLAIN,
		MSR_TRUNCATING,
		MSR_SIGN_EXTENDING,
		MSR_CLEARING,
		MSR_SETTING,
	} kind;
	uint64_t *place;
	uint64_t bits; /* those that may be written, or the constant */
};

/* What a counter has been told to do. */
struct task {
	uint64_t rate;
	bool user, kernel, interrupt;
	bool merged; /* the next counter holds 16 more bits */
};

struct vendor {
	void (*amend_cpuid)(const struct core *core, uint32_t leaf, uint32_t subleaf,
			    struct cpuid *result);
	struct msr (*find_msr)(struct pmu *pmu, uint32_t number);
	struct task (*task)(const struct pmu *pmu, unsigned int counter);
	bool (*rdpmc)(const struct pmu *pmu, uint32_t selector, uint64_t *value);
};

extern const struct core skylake, golden_cove, gracemont, zen3, zen4;

void pmu_reset(struct pmu *pmu, const struct core *core);
void pmu_retire(struct pmu *pmu, uint64_t instructions, bool user);

bool pmu_owns(struct pmu *pmu, uint32_t number);

/* These are false where the processor raises #GP. */
bool pmu_rdmsr(struct pmu *pmu, uint32_t number, uint64_t *value);
bool pmu_wrmsr(struct pmu *pmu, uint32_t number, uint64_t value);
bool pmu_rdpmc(struct pmu *pmu, uint32_t selector, uint64_t *value);

/* For the vendors. */
uint64_t counter_bits(const struct core *core);
uint64_t made_up_rate(uint64_t encoding);
struct task selected_task(uint64_t select, uint64_t rate);
struct msr energy_unit(void);
struct msr energy(const struct pmu *pmu, unsigned int share);
[[noreturn]] void fail_run(const char *reason);
