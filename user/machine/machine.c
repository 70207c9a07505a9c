// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/machine/machine.h"

#include "common/pmu/pmu.h"
#include "user/base/text.h"
#include "user/machine/sysfs.h"

#include <cpuid.h>
#include <errno.h>
#include <sched.h>
#include <sys/utsname.h>

#define MAX_CPUS 8192 /* the most that Linux can be built for */

#define LEAF_FEATURES 1
#define FEATURES_ECX_HYPERVISOR (1U << 31)
#define LEAF_HYPERVISOR 0x40000000
#define LEAF_BRAND 0x80000002
#define BRAND_LEAVES 3
#define LEAF_AMD_TOPOLOGY 0x80000026
#define TOPOLOGY_EAX_HETEROGENEOUS (1U << 30)
#define TOPOLOGY_EBX_CORE_TYPE_SHIFT 28

enum core_kind {
	ONLY_KIND,
	PERFORMANCE,
	EFFICIENCY,
};

struct affinity {
	cpu_set_t sets[MAX_CPUS / CPU_SETSIZE];
};

static struct affinity current_affinity(void)
{
	struct affinity affinity = {};

	sched_getaffinity(0, sizeof(affinity), affinity.sets);
	return affinity;
}

static bool allows(const struct affinity *affinity, unsigned int cpu_number)
{
	return CPU_ISSET_S(cpu_number, sizeof(*affinity), affinity->sets);
}

bool machine_run_on(unsigned int cpu_number, void (*work)(void *data), void *data, GError **error)
{
	struct affinity before = current_affinity(), pinned = {};

	CPU_SET_S(cpu_number, sizeof(pinned), pinned.sets);
	if (sched_setaffinity(0, sizeof(pinned), pinned.sets))
		return fail(error, "cannot run on CPU %u: %s; choose another with --cpu",
			    cpu_number, g_strerror(errno));
	work(data);
	sched_setaffinity(0, sizeof(before), before.sets);
	return true;
}

static void execute_cpuid(uint32_t leaf, uint32_t subleaf, uint32_t registers[4])
{
	__cpuid_count(leaf, subleaf, registers[0], registers[1], registers[2], registers[3]);
}

static void ask_cpuid(const struct pmu_access *self [[maybe_unused]], uint32_t leaf,
		      uint32_t subleaf, uint32_t registers[4])
{
	execute_cpuid(leaf, subleaf, registers);
}

static void enumerate(void *pmu)
{
	pmu_enumerate(&(struct pmu_access){ ask_cpuid }, pmu);
}

bool machine_read_pmu(unsigned int cpu_number, struct pmc_pmu *pmu, GError **error)
{
	return machine_run_on(cpu_number, enumerate, pmu, error);
}

static void read_core_kind(void *data)
{
	unsigned int eax, ebx, ecx, edx;
	enum core_kind *kind = data;
	struct pmc_pmu pmu;

	enumerate(&pmu);
	if (pmu.features & PMC_HYBRID)
		*kind = pmu.core_type >> PMC_CORE_TYPE_SHIFT == PMC_EFFICIENCY_CORE ? EFFICIENCY
										    : PERFORMANCE;
	else if (__get_cpuid_count(LEAF_AMD_TOPOLOGY, 0, &eax, &ebx, &ecx, &edx) &&
		 eax & TOPOLOGY_EAX_HETEROGENEOUS)
		*kind = ebx >> TOPOLOGY_EBX_CORE_TYPE_SHIFT ? EFFICIENCY : PERFORMANCE;
}

/* Linux lists the kinds only where its PMU driver knows the part, so CPUID has the last word. */
static enum core_kind core_kind(unsigned int cpu_number)
{
	g_autofree char *performance = sysfs_read("/sys/devices/cpu_core/cpus");
	enum core_kind kind = ONLY_KIND;

	if (performance)
		return cpu_list_has(performance, cpu_number) ? PERFORMANCE : EFFICIENCY;
	machine_run_on(cpu_number, read_core_kind, &kind, nullptr);
	return kind;
}

/* Starts where we are: the scheduler found room there, and runs side by side then spread out. */
static bool find_core(bool efficiency, unsigned int *cpu_number)
{
	struct affinity affinity = current_affinity();
	unsigned int here = MAX(sched_getcpu(), 0);

	for (unsigned int i = 0; i < MAX_CPUS; i++) {
		unsigned int candidate = (here + i) % MAX_CPUS;

		if (allows(&affinity, candidate) &&
		    (core_kind(candidate) == EFFICIENCY) == efficiency) {
			*cpu_number = candidate;
			return true;
		}
	}
	return false;
}

static bool check_cpu(unsigned int cpu_number, GError **error)
{
	g_autofree char *present = sysfs_read(SYSFS_CPU "/present");
	g_autofree char *online = sysfs_read(SYSFS_CPU "/online");
	struct affinity affinity = current_affinity();

	if (allows(&affinity, cpu_number))
		return true;
	if (present && !cpu_list_has(present, cpu_number))
		return reject(error, "there is no CPU %u; this machine has %s", cpu_number,
			      present);
	if (online && !cpu_list_has(online, cpu_number))
		return reject(
			error,
			"CPU %u is offline; choose one of %s, or start it with 'sudo chcpu -e %u'",
			cpu_number, online, cpu_number);
	return reject(
		error,
		"CPU %u is outside this process's affinity mask; choose another, or start pmcctl with 'taskset -c %u'",
		cpu_number, cpu_number);
}

bool machine_choose_cpu(const char *wanted, unsigned int *cpu_number, GError **error)
{
	uint64_t number;

	if (!wanted)
		return find_core(false, cpu_number) || find_core(true, cpu_number) ||
		       fail(error, "cannot learn which CPUs this process may run on");
	if (!g_ascii_strcasecmp(wanted, "p") || !g_ascii_strcasecmp(wanted, "e")) {
		bool efficiency = g_ascii_tolower(*wanted) == 'e';

		return find_core(efficiency, cpu_number) ||
		       reject(error,
			      "none of the CPUs that this process may run on is %s core; leave out --cpu, or give a number",
			      efficiency ? "an efficiency" : "a performance");
	}
	if (!g_ascii_string_to_unsigned(wanted, 10, 0, UINT_MAX, &number, nullptr))
		return reject(error, "--cpu takes a CPU's number, 'p' or 'e', not '%s'", wanted);
	*cpu_number = number;
	return check_cpu(number, error);
}

bool machine_is_emulated(void)
{
	uint32_t registers[4];

	execute_cpuid(LEAF_HYPERVISOR, 0, registers);
	return !memcmp(&registers[1], "TCGTCGTCGTCG", 3 * sizeof(*registers));
}

/* A hypervisor may give many generations one brand, such as "AMD EPYC". They must not be pooled. */
static const char *virtual_model(unsigned int cpu_number)
{
	uint32_t registers[4];
	struct pmc_pmu pmu;

	execute_cpuid(LEAF_FEATURES, 0, registers);
	if (!(registers[2] & FEATURES_ECX_HYPERVISOR) || machine_is_emulated() ||
	    !machine_read_pmu(cpu_number, &pmu, nullptr))
		return "";
	return interned(" (model %u/%u)", pmu.family, pmu.model);
}

static const char *cpu_name(unsigned int cpu_number)
{
	static const char *const suffixes[] = { "", " (P-core)", " (E-core)" };
	uint32_t brand[4 * BRAND_LEAVES + 1] = {};
	const char *name;

	for (uint32_t i = 0, *words = brand; i < BRAND_LEAVES; i++, words += 4)
		__get_cpuid(LEAF_BRAND + i, &words[0], &words[1], &words[2], &words[3]);
	name = g_strstrip((char *)brand);
	return interned("%s%s%s", *name ? name : "an unnamed CPU", virtual_model(cpu_number),
			suffixes[core_kind(cpu_number)]);
}

void machine_describe(struct machine *machine, unsigned int cpu_number)
{
	struct utsname system;

	uname(&system);
	*machine = (struct machine){
		.host = g_intern_string(system.nodename),
		.kernel = g_intern_string(system.release),
		.cpu = cpu_name(cpu_number),
		.cpu_number = cpu_number,
		.emulated = machine_is_emulated(),
	};
}
