// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The CPUID values are those of real processors, from the dumps that InstLatx64 collects. The
 * expected counters are those that Linux's drivers use, less any beyond eight and three.
 */
#include "common/pmu/cores.h"
#include "common/pmu/pmu.h"
#include "tests/unit/support/unit.h"

#include <string.h>

#define HYPERVISOR (1U << 31)
#define V3 (PMC_GLOBAL_CONTROL | PMC_ANY_THREAD)
#define V5 PMC_GLOBAL_CONTROL
#define V6 (V5 | PMC_SECOND_UMASK | PMC_EQUAL_COMPARISON)
#define ZEN (PMC_CORE_EXTENSION | PMC_MERGE_PAIRS)

struct expectation {
	enum pmu_core core;
	uint32_t version, general, fixed, features, architectural;
};

struct intel_cpu {
	const char *name;
	uint32_t limit, signature;
	uint32_t leaf_7[3]; /* EAX and EDX, then EAX of subleaf 1 */
	uint32_t leaf_a[4];
	uint32_t leaf_1a;
	uint32_t leaf_23[5]; /* EAX and EBX of subleaves 0 and 1, then EAX of subleaf 3 */
	struct expectation expected;
};

struct amd_cpu {
	const char *name, *vendor;
	uint32_t signature, limit, features;
	uint32_t perfmon[2];
	struct expectation expected;
};

/* clang-format off */
static const struct intel_cpu intel_cpus[] = {
	{ "Conroe", 0xa, 0x6fb, {}, { 0x7280202, 0, 0, 0x503 },
	  .expected = { CORE_OTHER_INTEL, 2, 0x3, 0x7, PMC_GLOBAL_CONTROL, 0x7f } },
	{ "Bloomfield, whose branch misses do not work", 0xb, 0x106a4, {}, { 0x7300403, 0x40, 0, 0x603 },
	  .expected = { CORE_OTHER_INTEL, 3, 0xf, 0x7, V3, 0x3f } },
	{ "Haswell", 0xd, 0x306c3, {}, { 0x7300403, 0, 0, 0x603 },
	  .expected = { CORE_OTHER_INTEL, 3, 0xf, 0x7, V3, 0x7f } },
	{ "Goldmont", 0x15, 0x506c9, {}, { 0x7300404, 0, 0, 0x603 },
	  .expected = { CORE_OTHER_INTEL, 4, 0xf, 0x7, V3, 0x7f } },
	{ "Skylake without SMT", 0x16, 0x506e3, {}, { 0x7300804, 0, 0, 0x603 },
	  .expected = { CORE_SKYLAKE, 4, 0xff, 0x7, V3, 0x7f } },
	{ "Skylake Xeon with the TSX microcode", 0x16, 0x50654, { 0, 0x9c002400 }, { 0x7300404, 0, 0, 0x603 },
	  .expected = { CORE_SKYLAKE, 4, 0xf, 0x7, V3 | PMC_TSX_TAKES_COUNTER, 0x7f } },
	{ "Cascade Lake", 0x16, 0x50657, { 0, 0xbc000400 }, { 0x7300404, 0, 0, 0x603 },
	  .expected = { CORE_SKYLAKE, 4, 0xf, 0x7, V3, 0x7f } },
	{ "Ice Lake", 0x1b, 0x706e5, { 0, 0xbc000410 }, { 0x8300805, 0, 0xf, 0x8604 },
	  .expected = { CORE_SUNNY_COVE, 5, 0xff, 0x7, V5, 0xff } },
	{ "Sapphire Rapids", 0x20, 0x806f8, { 2, 0xffdd4430, 0x1c30 }, { 0x8300805, 0, 0xf, 0x8604 },
	  .expected = { CORE_GOLDEN_COVE, 5, 0xff, 0x7, V5, 0xff } },
	{ "Alder Lake, P-core", 0x20, 0x906a4, { 2, 0xfc18c410, 0x400810 }, { 0x7300605, 0, 7, 0x8603 }, 0x40000001,
	  .expected = { CORE_GOLDEN_COVE, 5, 0xff, 0x7, V5 | PMC_HYBRID, 0x7f } },
	{ "Alder Lake, E-core", 0x20, 0x906a4, { 2, 0xfc18c410, 0x400810 }, { 0x7300605, 0, 7, 0x8603 }, 0x20000001,
	  .expected = { CORE_GRACEMONT, 5, 0x3f, 0x7, V5 | PMC_HYBRID, 0x7f } },
	{ "Alder Lake with its E-cores off", 0x20, 0x90672, { 1, 0xfc9cc510, 0x401c30 }, { 0x8300805, 0, 0xf, 0x8604 }, 0x40000001,
	  .expected = { CORE_GOLDEN_COVE, 5, 0xff, 0x7, V5 | PMC_HYBRID, 0xff } },
	{ "Alder Lake N", 0x20, 0xb06e0, { 2, 0xfc184410, 0x810 }, { 0x7300605, 0, 7, 0x8603 }, 0x20000001,
	  .expected = { CORE_GRACEMONT, 5, 0x3f, 0x7, V5, 0x7f } },
	{ "Bartlett Lake", 0x20, 0xd0670, { 2, 0xfc1c4410, 0x401c10 }, { 0x8300805, 0, 0xf, 0x8604 },
	  .expected = { CORE_GOLDEN_COVE, 5, 0xff, 0x7, V5, 0xff } },
	{ "Meteor Lake, P-core", 0x23, 0xa06a4, { 2, 0xfc18c410, 0x40400910 }, { 0x7300805, 0, 7, 0x8603 }, 0x40000002,
	  { 0xb, 0, 0xff, 0xf, 0xdff }, { CORE_REDWOOD_COVE, 5, 0xff, 0x7, V5 | PMC_HYBRID, 0xdff } },
	{ "Granite Rapids", 0x24, 0xa06d1, { 2, 0xffdd4430, 0x40201d30 }, { 0x8300805, 0, 0xf, 0x8604 }, 0x40000002,
	  { 0xb, 0, 0xff, 0xf, 0xdff }, { CORE_REDWOOD_COVE, 5, 0xff, 0x7, V5, 0xdff } },
	{ "Lunar Lake, P-core", 0x23, 0xb06d1, { 2, 0xfc1cc430, 0x44c009d7 }, { 0xd300806, 0x280, 7, 0x8603 }, 0x40000003,
	  { 0xb, 3, 0x3ff, 0xf, 0x1dff }, { CORE_LION_COVE, 6, 0xff, 0x7, V6 | PMC_HYBRID, 0x1dff } },
	{ "Lunar Lake, E-core", 0x23, 0xb06d1, { 2, 0xfc1cc430, 0x44c009d7 }, { 0xd300806, 0x280, 7, 0x8603 }, 0x20000003,
	  { 0xf, 3, 0xff, 0x77, 0x1f7f }, { CORE_SKYMONT, 6, 0xff, 0x7, V6 | PMC_HYBRID, 0x1f7f } },
	{ "Arrow Lake H, low-power core", 0x23, 0xc0652, { 2, 0xfc1cc430, 0x44c009d0 }, { 0x7300805, 0, 7, 0x8603 }, 0x20000002,
	  { 0xb, 0, 0xff, 0x7, 0x7f }, { CORE_CRESTMONT, 5, 0xff, 0x7, V5 | PMC_HYBRID, 0x7f } },
	{ "Panther Lake, P-core", 0x28, 0xc06c3, { 2, 0xfc18c430, 0x4cce09d7 }, { 0xd300806, 0x280, 7, 0x8603 }, 0x40000004,
	  { 0x3b, 3, 0x3ff, 0xf, 0x1dff }, { CORE_COUGAR_COVE, 6, 0xff, 0x7, V6 | PMC_HYBRID, 0x1dff } },
};

static const struct amd_cpu amd_cpus[] = {
	{ "Deneb", "AuthenticAMD", 0x100f42, 0x8000001b, 0x37ff, {}, { CORE_OTHER_AMD, 1, 0xf } },
	{ "Vishera", "AuthenticAMD", 0x600f20, 0x8000001e, 0x1ebbfff, {}, { CORE_BULLDOZER, 1, 0x3f, 0, PMC_CORE_EXTENSION } },
	{ "Dhyana", "HygonGenuine", 0x900f02, 0x8000001f, 0x35c233ff, {}, { CORE_OTHER_AMD, 1, 0x3f, 0, ZEN } },
	{ "Rome", "AuthenticAMD", 0x830f10, 0x80000020, 0x75c237ff, {}, { CORE_ZEN2, 1, 0x3f, 0, ZEN } },
	{ "Vermeer", "AuthenticAMD", 0xa20f12, 0x80000023, 0x75c237ff, {}, { CORE_ZEN3, 1, 0x3f, 0, ZEN } },
	{ "Genoa", "AuthenticAMD", 0xa10f11, 0x80000028, 0x75c237ff, { 7, 0x304106 },
	  { CORE_ZEN4, 2, 0x3f, 0, ZEN | PMC_GLOBAL_CONTROL } },
	{ "Turin", "AuthenticAMD", 0xb00f21, 0x80000028, 0x75c237ff, { 7, 0x304106 },
	  { CORE_ZEN5, 2, 0x3f, 0, ZEN | PMC_GLOBAL_CONTROL } },
};
/* clang-format on */

struct leaf {
	uint32_t number, subleaf, words[4];
};

struct processor {
	struct pmu_access access;
	const char *vendor;
	struct leaf leaves[10];
};

/* An unlisted leaf reads as all ones, so that asking for one shows. */
static void answer(const struct pmu_access *self, uint32_t number, uint32_t subleaf,
		   uint32_t words[4])
{
	const struct processor *processor = (const struct processor *)self;

	memset(words, 0xff, 4 * sizeof(*words));
	for (size_t i = G_N_ELEMENTS(processor->leaves); i--;)
		if (processor->leaves[i].number == number &&
		    processor->leaves[i].subleaf == subleaf)
			memcpy(words, processor->leaves[i].words, 4 * sizeof(*words));
	if (number)
		return;
	memcpy(&words[1], processor->vendor, sizeof(*words));
	memcpy(&words[3], processor->vendor + 4, sizeof(*words));
	memcpy(&words[2], processor->vendor + 8, sizeof(*words));
}

static struct pmc_pmu enumerate_intel(const struct intel_cpu *cpu, uint32_t signature_ecx)
{
	const uint32_t *a = cpu->leaf_a, *extension = cpu->leaf_23;
	struct processor processor = {
		{ answer },
		"GenuineIntel",
		{
			{ 0x0, 0, { cpu->limit } },
			{ 0x1, 0, { cpu->signature, 0, signature_ecx } },
			{ 0x7, 0, { cpu->leaf_7[0], 0, 0, cpu->leaf_7[1] } },
			{ 0x7, 1, { cpu->leaf_7[2] } },
			{ 0xa, 0, { a[0], a[1], a[2], a[3] } },
			{ 0x1a, 0, { cpu->limit < 0x1a ? UINT32_MAX : cpu->leaf_1a } },
			{ 0x23, 0, { extension[0], extension[1] } },
			{ 0x23, 1, { extension[2], extension[3] } },
			{ 0x23, 3, { extension[4] } },
		},
	};
	struct pmc_pmu pmu;

	pmu_enumerate(&processor.access, &pmu);
	return pmu;
}

static struct pmc_pmu enumerate_amd(const struct amd_cpu *cpu)
{
	struct processor processor = {
		{ answer },
		cpu->vendor,
		{
			{ 0x0, 0, { 1 } },
			{ 0x1, 0, { cpu->signature } },
			{ 0x80000000, 0, { cpu->limit } },
			{ 0x80000001, 0, { 0, 0, cpu->features } },
			{ 0x80000022, 0, { cpu->perfmon[0], cpu->perfmon[1] } },
		},
	};
	struct pmc_pmu pmu;

	pmu_enumerate(&processor.access, &pmu);
	return pmu;
}

static void expect_pmu(const char *name, struct pmc_pmu pmu, const struct expectation *expected)
{
	const char *format =
		"%s: core %#x, version %u, counters %#x and %#x, features %#x, events %#x";
	g_autofree char *found =
		g_strdup_printf(format, name, pmu_core(&pmu), pmu.version, pmu.general, pmu.fixed,
				pmu.features, pmu.architectural);
	g_autofree char *wanted =
		g_strdup_printf(format, name, expected->core, expected->version, expected->general,
				expected->fixed, expected->features, expected->architectural);

	assert_string_equal(found, wanted);
}

static void real_intel_cpus(void **state)
{
	for (size_t i = 0; i < G_N_ELEMENTS(intel_cpus); i++)
		expect_pmu(intel_cpus[i].name, enumerate_intel(&intel_cpus[i], 0),
			   &intel_cpus[i].expected);
	assert_int_equal(enumerate_intel(&intel_cpus[0], 0).width, 40);
	assert_int_equal(enumerate_intel(&intel_cpus[1], 0).width, 48);
}

static void real_amd_cpus(void **state)
{
	for (size_t i = 0; i < G_N_ELEMENTS(amd_cpus); i++)
		expect_pmu(amd_cpus[i].name, enumerate_amd(&amd_cpus[i]), &amd_cpus[i].expected);
}

static void a_future_intel_cpu_has_its_architectural_counters_holes_and_all(void **state)
{
	struct intel_cpu cpu = intel_cpus[G_N_ELEMENTS(intel_cpus) - 1];

	cpu.signature = 0x1500f10;
	cpu.leaf_a[0] = 0xd300809;
	cpu.leaf_23[2] = 0xfff3;
	expect_pmu(
		"future", enumerate_intel(&cpu, 0),
		&(struct expectation){ CORE_OTHER_INTEL, 9, 0xf3, 0x7, V6 | PMC_HYBRID, 0x1dff });
}

static void a_future_amd_cpu_uses_the_six_counters_with_known_addresses(void **state)
{
	struct amd_cpu cpu = {
		"future", "AuthenticAMD", 0xd00f00, 0x80000028, 0x75c237ff, { 7, 12 }
	};

	expect_pmu(cpu.name, enumerate_amd(&cpu),
		   &(struct expectation){ CORE_OTHER_AMD, 2, 0x3f, 0, ZEN | PMC_GLOBAL_CONTROL });
}

static void a_hybrid_model_with_only_efficiency_cores_gets_their_events(void **state)
{
	struct intel_cpu cpu = { "", 0x20, 0x906a4, {}, { 0x7300605, 0, 7, 0x8603 }, 0x20000001 };
	struct pmc_pmu pmu = enumerate_intel(&cpu, 0);

	assert_int_equal(pmu_core(&pmu), CORE_GRACEMONT);
}

static void an_absent_pmu_is_explained(void **state)
{
	struct intel_cpu cpu = { "", 0x16, 0x506e3 };
	struct pmc_pmu guest = enumerate_intel(&cpu, HYPERVISOR), old;

	cpu.leaf_a[0] = 0x7280201;
	old = enumerate_intel(&cpu, 0);
	assert_int_equal(guest.version | guest.general | old.version | old.general, 0);
	assert_string_equal(pmu_verify(nullptr, &guest), "this virtual machine has no PMU");
	assert_non_null(strstr(pmu_verify(nullptr, &old), "version 2"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(real_intel_cpus),
		cmocka_unit_test(real_amd_cpus),
		cmocka_unit_test(a_future_intel_cpu_has_its_architectural_counters_holes_and_all),
		cmocka_unit_test(a_future_amd_cpu_uses_the_six_counters_with_known_addresses),
		cmocka_unit_test(a_hybrid_model_with_only_efficiency_cores_gets_their_events),
		cmocka_unit_test(an_absent_pmu_is_explained),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
