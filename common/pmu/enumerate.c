// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "common/pmu/pmu.h"
#include "common/pmu/registers.h"
#include "common/pmu/select.h"

#define LEAF_VENDOR 0x0
#define LEAF_SIGNATURE 0x1
#define LEAF_FEATURES 0x7
#define LEAF_PERFMON 0xa
#define LEAF_CORE_TYPE 0x1a
#define LEAF_PERFMON_EXTENSION 0x23
#define LEAF_AMD_LIMIT 0x80000000
#define LEAF_AMD_FEATURES 0x80000001
#define LEAF_AMD_PERFMON 0x80000022

#define SUBLEAF_COUNTERS 1
#define SUBLEAF_EVENTS 3

/* Bit numbers, by leaf and register. */
enum {
	SIGNATURE_ECX_CAPABILITIES = 15,
	SIGNATURE_ECX_HYPERVISOR = 31,
	SIGNATURE_EDX_DEBUG_STORE = 21,
	FEATURES_EDX_RTM_ALWAYS_ABORTS = 11,
	FEATURES_EDX_TSX_FORCE_ABORT = 13,
	FEATURES_EDX_HYBRID = 15,
	FEATURES_1_EAX_PERFMON_EXTENSION = 8,
	PERFMON_EDX_NO_ANY_THREAD = 15,
	EXTENSION_EBX_SECOND_UMASK = 0,
	EXTENSION_EBX_EQUAL = 1,
	AMD_FEATURES_ECX_CORE_EXTENSION = 23,
	AMD_PERFMON_EAX_VERSION_2 = 0,
};

#define AMD_LEGACY_COUNTERS 4
#define AMD_CORE_COUNTERS 6
#define AMD_WIDTH 48
#define AMD_FAMILY_ZEN 0x17
#define ALDER_LAKE_SHARED_COUNTERS 6

struct leaf {
	uint32_t eax, ebx, ecx, edx;
};

/* Beyond @limit, where Intel would repeat its last leaf, this gives zeros. */
static struct leaf ask(const struct pmu_access *cpu, uint32_t limit, uint32_t leaf,
		       uint32_t subleaf)
{
	uint32_t words[4] = {};

	if (leaf <= limit)
		cpu->cpuid(cpu, leaf, subleaf, words);
	return (struct leaf){ words[0], words[1], words[2], words[3] };
}

static uint32_t low_bits(uint32_t count)
{
	return count < 32 ? (1U << count) - 1 : ~0U;
}

static uint32_t field(uint32_t word, unsigned int high, unsigned int low)
{
	return word >> low & low_bits(high - low + 1);
}

static bool flag(uint32_t word, unsigned int position)
{
	return word >> position & 1;
}

static enum pmc_vendor vendor_of(struct leaf leaf)
{
	const uint32_t name[] = { leaf.ebx, leaf.edx, leaf.ecx };

	if (!memcmp(name, "GenuineIntel", sizeof(name)))
		return PMC_VENDOR_INTEL;
	if (!memcmp(name, "AuthenticAMD", sizeof(name)) ||
	    !memcmp(name, "HygonGenuine", sizeof(name)))
		return PMC_VENDOR_AMD;
	return PMC_VENDOR_OTHER;
}

static void decode_signature(struct leaf signature, struct pmc_pmu *pmu)
{
	pmu->stepping = field(signature.eax, 3, 0);
	pmu->model = field(signature.eax, 7, 4);
	pmu->family = field(signature.eax, 11, 8);
	if (pmu->family == 0xf)
		pmu->family += field(signature.eax, 27, 20);
	if (pmu->family >= 6)
		pmu->model |= field(signature.eax, 19, 16) << 4;
	if (flag(signature.ecx, SIGNATURE_ECX_HYPERVISOR))
		pmu->features |= PMC_IN_GUEST;
}

static void decode_perfmon(struct leaf perfmon, struct pmc_pmu *pmu)
{
	pmu->version = field(perfmon.eax, 7, 0);
	pmu->general = low_bits(field(perfmon.eax, 15, 8));
	pmu->width = field(perfmon.eax, 23, 16);
	pmu->architectural = ~perfmon.ebx & low_bits(field(perfmon.eax, 31, 24));
	pmu->fixed = low_bits(field(perfmon.edx, 4, 0)) | (pmu->version >= 5 ? perfmon.ecx : 0);
	pmu->features |= PMC_GLOBAL_CONTROL;
	if (pmu->version >= 3 && !flag(perfmon.edx, PERFMON_EDX_NO_ANY_THREAD))
		pmu->features |= PMC_ANY_THREAD;
}

/* Leaf 0x23 describes this very core, where leaf 0xA gives what all cores share. */
static void read_extension(const struct pmu_access *cpu, uint32_t limit, struct pmc_pmu *pmu)
{
	struct leaf extension = ask(cpu, limit, LEAF_PERFMON_EXTENSION, 0);

	if (flag(extension.ebx, EXTENSION_EBX_SECOND_UMASK))
		pmu->features |= PMC_SECOND_UMASK;
	if (flag(extension.ebx, EXTENSION_EBX_EQUAL))
		pmu->features |= PMC_EQUAL_COMPARISON;
	if (flag(extension.eax, SUBLEAF_COUNTERS)) {
		struct leaf counters = ask(cpu, limit, LEAF_PERFMON_EXTENSION, SUBLEAF_COUNTERS);

		pmu->general = counters.eax;
		pmu->fixed = counters.ebx;
	}
	if (flag(extension.eax, SUBLEAF_EVENTS))
		pmu->architectural = ask(cpu, limit, LEAF_PERFMON_EXTENSION, SUBLEAF_EVENTS).eax;
}

static void probe_intel_registers(const struct pmu_access *cpu, struct leaf signature,
				  struct pmc_pmu *pmu)
{
	uint64_t value;

	if (cpu->read(cpu, REGISTER_SMI_COUNT, &value))
		pmu->features |= PMC_COUNTS_SMIS;
	if (flag(signature.ecx, SIGNATURE_ECX_CAPABILITIES) &&
	    cpu->read(cpu, REGISTER_CAPABILITIES, &value) && value & CAPABLE_OF_WIDE_WRITES)
		pmu->features |= PMC_FULL_WIDTH_WRITES;
	if (flag(signature.edx, SIGNATURE_EDX_DEBUG_STORE) &&
	    cpu->read(cpu, REGISTER_MISC_ENABLE, &value) && !(value & MISC_PEBS_UNAVAILABLE) &&
	    cpu->read(cpu, REGISTER_PEBS_ENABLE, &value))
		pmu->features |= PMC_PEBS;
}

static void enumerate_intel(const struct pmu_access *cpu, uint32_t limit, struct pmc_pmu *pmu)
{
	struct leaf features = ask(cpu, limit, LEAF_FEATURES, 0);
	struct leaf perfmon = ask(cpu, limit, LEAF_PERFMON, 0);

	/* A hybrid model may be sold with one kind of core, and then lacks the hybrid flag. */
	pmu->core_type = ask(cpu, limit, LEAF_CORE_TYPE, 0).eax;
	if (flag(features.edx, FEATURES_EDX_HYBRID))
		pmu->features |= PMC_HYBRID;
	if (field(perfmon.eax, 7, 0) < 2)
		return;
	decode_perfmon(perfmon, pmu);
	if (features.eax &&
	    flag(ask(cpu, limit, LEAF_FEATURES, 1).eax, FEATURES_1_EAX_PERFMON_EXTENSION))
		read_extension(cpu, limit, pmu);
	else if (pmu->features & PMC_HYBRID &&
		 pmu->core_type >> PMC_CORE_TYPE_SHIFT == PMC_PERFORMANCE_CORE &&
		 pmu->general == low_bits(ALDER_LAKE_SHARED_COUNTERS))
		pmu->general = low_bits(PMU_MAX_GENERAL);
	if (flag(features.edx, FEATURES_EDX_TSX_FORCE_ABORT) &&
	    !flag(features.edx, FEATURES_EDX_RTM_ALWAYS_ABORTS))
		pmu->features |= PMC_TSX_TAKES_COUNTER;
}

/* No CPUID bit tells of the four legacy counters, so only pmu_verify() can find them missing. */
static void enumerate_amd(const struct pmu_access *cpu, struct pmc_pmu *pmu)
{
	uint32_t limit = ask(cpu, LEAF_AMD_LIMIT, LEAF_AMD_LIMIT, 0).eax;
	struct leaf perfmon = ask(cpu, limit, LEAF_AMD_PERFMON, 0);

	pmu->version = 1;
	pmu->width = AMD_WIDTH;
	pmu->general = low_bits(AMD_LEGACY_COUNTERS);
	if (pmu->family >= AMD_FAMILY_ZEN)
		pmu->features |= PMC_MERGE_PAIRS;
	if (!flag(ask(cpu, limit, LEAF_AMD_FEATURES, 0).ecx, AMD_FEATURES_ECX_CORE_EXTENSION))
		return;
	pmu->features |= PMC_CORE_EXTENSION;
	pmu->general = low_bits(AMD_CORE_COUNTERS);
	if (flag(perfmon.eax, AMD_PERFMON_EAX_VERSION_2)) {
		pmu->version = 2;
		pmu->features |= PMC_GLOBAL_CONTROL;
		/* Beyond six, the MSR addresses and RDPMC's numbers are no core counter's. */
		pmu->general &= low_bits(field(perfmon.ebx, 3, 0));
	}
}

void pmu_enumerate(const struct pmu_access *cpu, struct pmc_pmu *pmu)
{
	struct leaf vendor = ask(cpu, LEAF_VENDOR, LEAF_VENDOR, 0);
	struct leaf signature = ask(cpu, vendor.eax, LEAF_SIGNATURE, 0);

	*pmu = (struct pmc_pmu){ .vendor = vendor_of(vendor) };
	decode_signature(signature, pmu);
	if (pmu->vendor == PMC_VENDOR_INTEL)
		enumerate_intel(cpu, vendor.eax, pmu);
	else if (pmu->vendor == PMC_VENDOR_AMD)
		enumerate_amd(cpu, pmu);

	/* Later counters have no classic address, and the fourth fixed one drives PERF_METRICS. */
	pmu->general &= low_bits(PMU_MAX_GENERAL);
	pmu->fixed &= low_bits(PMU_MAX_FIXED);
	if (!pmu->general || pmu->width < 32 || pmu->width > 64)
		pmu->version = pmu->general = pmu->fixed = 0;
	if (pmu->version && pmu->vendor == PMC_VENDOR_INTEL && cpu->read)
		probe_intel_registers(cpu, signature, pmu);
}
