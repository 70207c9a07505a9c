// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The exact order of register writes. Addresses and values are as Linux's drivers have them. */
#include "common/pmu/pmu.h"
#include "tests/unit/support/unit.h"

#include <stdio.h>
#include <string.h>

#define MAX_REGISTERS 32
#define INTEL (PMC_GLOBAL_CONTROL | PMC_FULL_WIDTH_WRITES)
#define ZEN (PMC_CORE_EXTENSION | PMC_MERGE_PAIRS)

struct registers {
	struct {
		uint32_t msr;
		uint64_t value;
	} all[MAX_REGISTERS]; /* any other reads as 0 */
	unsigned int accesses_until_fault;
	char writes[1024];
};

struct processor {
	struct pmu_access access;
	struct registers *registers;
};

static uint64_t *place_of(struct registers *registers, uint32_t msr)
{
	size_t i = 0;

	while (registers->all[i].msr && registers->all[i].msr != msr)
		i++;
	registers->all[i].msr = msr;
	return &registers->all[i].value;
}

static bool faults(struct registers *registers)
{
	return registers->accesses_until_fault && !--registers->accesses_until_fault;
}

static bool read_msr(const struct pmu_access *self, uint32_t msr, uint64_t *value)
{
	struct registers *registers = ((const struct processor *)self)->registers;

	*value = *place_of(registers, msr);
	return !faults(registers);
}

static bool write_msr(const struct pmu_access *self, uint32_t msr, uint64_t value)
{
	struct registers *registers = ((const struct processor *)self)->registers;
	size_t length = strlen(registers->writes);

	if (faults(registers))
		return false;
	*place_of(registers, msr) = value;
	snprintf(registers->writes + length, sizeof(registers->writes) - length, "%s%x=%lx",
		 length ? " " : "", msr, value);
	return true;
}

static void expect_same_values(struct registers *now, struct registers before)
{
	for (size_t i = 0; now->all[i].msr; i++)
		assert_int_equal(now->all[i].value, *place_of(&before, now->all[i].msr));
}

/* Whichever access faults, the claim fails and leaves every register as it was. */
static void expect_clean_failures(const struct pmc_pmu *pmu, const struct pmc_pass *pass,
				  const struct registers *before)
{
	for (unsigned int access = 1;; access++) {
		struct registers registers = *before;
		struct processor cpu = { { nullptr, read_msr, write_msr }, &registers };
		struct pmu_saved saved;
		const char *fault;

		registers.accesses_until_fault = access;
		fault = pmu_claim(&cpu.access, pmu, pass, &saved);
		if (registers.accesses_until_fault)
			return;
		assert_non_null(fault);
		expect_same_values(&registers, *before);
	}
}

static void expect_writes(const struct pmc_pmu *pmu, const struct pmc_pass *pass,
			  const struct registers *before, const char *claiming,
			  const char *releasing)
{
	struct registers registers = *before;
	struct processor cpu = { { nullptr, read_msr, write_msr }, &registers };
	struct pmu_saved saved;

	assert_null(pmu_check_pass(pmu, pass));
	assert_null(pmu_claim(&cpu.access, pmu, pass, &saved));
	assert_string_equal(registers.writes, claiming);
	*registers.writes = '\0';
	pmu_release(&cpu.access, &saved);
	assert_string_equal(registers.writes, releasing);
	expect_same_values(&registers, *before);
	expect_clean_failures(pmu, pass, before);
}

static struct pmc_pmu intel(uint32_t model, uint32_t features)
{
	return (struct pmc_pmu){ PMC_VENDOR_INTEL,
				 6,
				 model,
				 .version = 4,
				 .general = 0xf,
				 .fixed = 0x7,
				 .width = 48,
				 .features = features };
}

static struct pmc_pmu amd(uint32_t general, uint32_t features)
{
	return (struct pmc_pmu){ PMC_VENDOR_AMD,     0x19,	  .version = 1,
				 .general = general, .width = 48, .features = features };
}

/* perf has the watchdog on fixed 1, top-down on fixed 3 and PEBS on counter 0. */
static void intel_stops_first_restarts_last_and_never_writes_slots(void **state)
{
	struct registers perf = { { { 0x38f, 0x1000f0000000f },
				    { 0x38d, 0xb0b0 },
				    { 0x3f1, 1 },
				    { 0x186, 0x4381d0 },
				    { 0x4c1, 0xffffffff0000 },
				    { 0x30a, 0xfffd00000000 },
				    { 0x30c, 77 } } };
	struct pmc_pass pass = { 3, { { 1, 0, 0xc0 }, { 0, 0, 0xc5 }, { 1, 1, 0x3c } } };
	struct pmc_pmu pmu = intel(0x8f, INTEL | PMC_PEBS);

	expect_writes(
		&pmu, &pass, &perf,
		"38f=0 3f1=0 309=0 186=4300c5 4c1=0 30a=0 38d=b033 38f=300000001",
		"38f=0 38d=b0b0 30a=fffd00000000 4c1=ffffffff0000 186=4381d0 309=0 3f1=1 38f=1000f0000000f");
}

static void tsx_is_aborted_and_extra_registers_are_set_before_their_counters(void **state)
{
	struct registers perf = { { { 0x38f, 0xf }, { 0x1a7, 0x55 } } };
	struct pmc_pass pass = { 1, { { 0, 3, 0x01bb, 0x10001 } } };
	struct pmc_pmu pmu = intel(0x5e, INTEL | PMC_TSX_TAKES_COUNTER);

	expect_writes(&pmu, &pass, &perf, "38f=0 10f=1 1a7=10001 189=4301bb 4c4=0 38f=8",
		      "38f=0 4c4=0 189=0 1a7=55 10f=0 38f=f");
}

static void a_narrow_counter_is_borrowed_only_if_it_can_be_restored(void **state)
{
	struct registers other = { { { 0x186, 0x5300c4 }, { 0xc1, 0xffff80000001 } } };
	struct processor cpu = { { nullptr, read_msr, write_msr }, &other };
	struct pmc_pass pass = { 1, { { 0, 0, 0xc0 } } };
	struct pmc_pmu pmu = intel(0x1a, PMC_GLOBAL_CONTROL);
	struct pmu_saved saved;

	expect_writes(&pmu, &pass, &other, "186=4300c0 c1=0 38f=1",
		      "38f=0 c1=ffff80000001 186=5300c4");
	*place_of(&other, 0xc1) = 1ULL << 33;
	assert_non_null(strstr(pmu_claim(&cpu.access, &pmu, &pass, &saved), "another tool"));
	assert_string_equal(other.writes, "186=4300c0 186=5300c4");
}

static void amd_legacy_counters_stop_by_their_enable_bit_alone(void **state)
{
	struct registers perf = { { { 0xc0010000, 0x530076 },
				    { 0xc0010004, 0xfffd00000000 },
				    { 0xc0010003, 0x200005300c2 } } };
	struct pmc_pass pass = { 1, { { 0, 0, 0xc0 } } };
	struct pmc_pmu pmu = amd(0xf, 0);

	expect_writes(&pmu, &pass, &perf,
		      "c0010000=130076 c0010003=200001300c2 c0010004=0 c0010000=4300c0",
		      "c0010000=130076 c0010004=fffd00000000 c0010003=200005300c2 c0010000=530076");
}

/* perf has a pair on counters 0 and 1, and ours goes on 2 and 3. */
static void an_amd_merge_starts_before_its_partner_and_stops_after_it(void **state)
{
	struct registers perf = { { { 0xc0000301, 0x3f },
				    { 0xc0010200, 0x53ff03 },
				    { 0xc0010202, 0xf004000ff },
				    { 0xc0010203, 0xffff } } };
	struct pmc_pass pass = { 2, { { 0, 1, 0x1000001a0 }, { 0, 2, 0x0103 } } };
	struct pmc_pmu pmu = amd(0x3f, ZEN | PMC_GLOBAL_CONTROL);

	expect_writes(&pmu, &pass, &perf,
		      "c0000301=0 c0010200=13ff03 c0010202=0 c0010203=0 c0010202=1004301a0 "
		      "c0010205=0 c0010207=0 c0010206=f004000ff c0010204=430103 c0000301=e",
		      "c0000301=0 c0010204=0 c0010206=0 c0010207=0 c0010205=0 c0010202=0 "
		      "c0010203=ffff c0010202=f004000ff c0010200=53ff03 c0000301=3f");
}

static void a_counter_that_stands_still_is_found_out(void **state)
{
	struct registers registers = {};
	struct processor cpu = { { nullptr, read_msr, write_msr }, &registers };
	struct pmc_pmu pmu = intel(0x5e, INTEL);

	assert_non_null(strstr(pmu_verify(&cpu.access, &pmu), "do not count"));
	expect_same_values(&registers, (struct registers){});
}

static void unsafe_passes_are_refused(void **state)
{
	static const struct {
		bool amd;
		struct pmc_pass pass;
		const char *cause;
	} cases[] = {
		{ false, { PMC_MAX_COUNTERS + 1 }, "too many" },
		{ false, { 1, { { 2, 0, 0xc0 } } }, "neither" },
		{ false, { 1, { { 0, 4, 0xc0 } } }, "lacks it" },
		{ false, { 1, { { 1, 3, 0xc0 } } }, "lacks it" },
		{ false, { 1, { { 0, 32, 0xc0 } } }, "out of range" },
		{ false, { 2, { { 0, 1, 0xc0 }, { 0, 1, 0xc4 } } }, "twice" },
		{ false, { 1, { { 0, 0, 0x1000c0 } } }, "sets a bit" },
		{ false, { 1, { { 0, 0, 0x1000000c0 } } }, "sets a bit" },
		{ false, { 1, { { 0, 0, 0xc0, 1 } } }, "no extra register" },
		{ false, { 2, { { 0, 0, 0x1b7, 1 }, { 0, 1, 0x1b7, 2 } } }, "different values" },
		{ true, { 1, { { 0, 0, 0x100000000c0 } } }, "sets a bit" },
		{ true, { 1, { { 0, 1, 0x0103 } } }, "odd" },
		{ true, { 2, { { 0, 0, 0x0103 }, { 0, 1, 0xc0 } } }, "twice" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct pmc_pmu pmu = cases[i].amd ? amd(0x3f, ZEN) : intel(0x5e, INTEL);
		const char *fault = pmu_check_pass(&pmu, &cases[i].pass);

		if (!fault || !strstr(fault, cases[i].cause))
			assert_string_equal(fault ? fault : "accepted", cases[i].cause);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(intel_stops_first_restarts_last_and_never_writes_slots),
		cmocka_unit_test(tsx_is_aborted_and_extra_registers_are_set_before_their_counters),
		cmocka_unit_test(a_narrow_counter_is_borrowed_only_if_it_can_be_restored),
		cmocka_unit_test(amd_legacy_counters_stop_by_their_enable_bit_alone),
		cmocka_unit_test(an_amd_merge_starts_before_its_partner_and_stops_after_it),
		cmocka_unit_test(a_counter_that_stands_still_is_found_out),
		cmocka_unit_test(unsafe_passes_are_refused),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
