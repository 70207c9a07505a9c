// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "kernel/processor.h"

#include "kernel/compat.h"

#include <asm/processor.h>

static void read_cpuid(const struct pmu_access *self, u32 leaf, u32 subleaf, u32 registers[4])
{
	cpuid_count(leaf, subleaf, &registers[0], &registers[1], &registers[2], &registers[3]);
}

static bool read_msr(const struct pmu_access *self, u32 msr, u64 *value)
{
	return !rdmsrq_safe(msr, value);
}

static bool write_msr(const struct pmu_access *self, u32 msr, u64 value)
{
	return !wrmsrq_safe(msr, value);
}

const struct pmu_access this_processor = { read_cpuid, read_msr, write_msr };

/* Gives the register's earlier value, or 0 if @bit was clear already. */
static u64 clear_msr_bit(u32 msr, u64 bit)
{
	u64 value;

	if (rdmsrq_safe(msr, &value) || !(value & bit))
		return 0;
	wrmsrq_safe(msr, value & ~bit);
	return value;
}

void mitigations_lift(struct mitigations *saved)
{
	*saved = (struct mitigations){ 0 };
	if (IS_ENABLED(CONFIG_X86_KERNEL_IBT) && cpu_feature_enabled(X86_FEATURE_IBT))
		saved->cet = clear_msr_bit(MSR_IA32_S_CET, CET_ENDBR_EN);
	if (cpu_feature_enabled(X86_FEATURE_KERNEL_IBRS))
		saved->spec_ctrl = clear_msr_bit(MSR_IA32_SPEC_CTRL, SPEC_CTRL_IBRS);
}

void mitigations_restore(const struct mitigations *saved)
{
	if (saved->spec_ctrl)
		wrmsrq_safe(MSR_IA32_SPEC_CTRL, saved->spec_ctrl);
	if (saved->cet)
		wrmsrq_safe(MSR_IA32_S_CET, saved->cet);
}

u64 processor_spec_ctrl(void)
{
	u64 value;

	if (!boot_cpu_has(X86_FEATURE_MSR_SPEC_CTRL) || rdmsrq_safe(MSR_IA32_SPEC_CTRL, &value))
		return 0;
	return value;
}
