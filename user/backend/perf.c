// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/backend/perf.h"

#include "common/pmu/pmu.h"
#include "common/pmu/select.h"
#include "user/base/text.h"
#include "user/machine/machine.h"
#include "user/machine/sysfs.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define EVENT_SOURCES "/sys/bus/event_source/devices"
#define INTEL_BRANCHES 0xc4
#define AMD_BRANCHES 0xc2
#define MOST_BRANCHES_IN_A_TRIAL 1000000

/* What Intel's fixed counters count: instructions, cycles and reference cycles. */
static const uint64_t fixed_events[] = { 0x00c0, 0x003c, 0x0300 };

struct trial {
	uint32_t type;
	struct pmc_pmu *pmu;
	int error_number;  /* of the last failure */
	uint64_t branches; /* that the last group counted between two system calls */
};

static bool find_core_type(unsigned int cpu, uint32_t *type)
{
	static const char *const names[] = { "cpu", "cpu_core", "cpu_atom", "cpu_lowpower" };

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		g_autofree char *number = sysfs_read(EVENT_SOURCES "/%s/type", names[i]);
		g_autofree char *cpus = sysfs_read(EVENT_SOURCES "/%s/cpus", names[i]);

		if (number && (!cpus || cpu_list_has(cpus, cpu))) {
			*type = strtoul(number, nullptr, 10);
			return true;
		}
	}
	return false;
}

uint32_t perf_core_type(unsigned int cpu)
{
	uint32_t type = PERF_TYPE_RAW;

	find_core_type(cpu, &type);
	return type;
}

static struct perf_event_attr user_mode_event(uint32_t type, uint64_t config)
{
	return (struct perf_event_attr){ .size = sizeof(struct perf_event_attr),
					 .type = type,
					 .config = config,
					 .exclude_kernel = true,
					 .exclude_hv = true };
}

struct perf_event_attr perf_attributes(const struct pass *pass, size_t index, uint32_t core_type)
{
	uint64_t config = pass->events[index]->config;
	struct perf_event_attr event = user_mode_event(PERF_TYPE_SOFTWARE, config);

	if (index < pass->hardware.count) {
		event = user_mode_event(core_type, pass->hardware.counters[index].select);
		event.config1 = pass->hardware.counters[index].extra;
	} else if (config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
		   config == PERF_COUNT_SW_CPU_MIGRATIONS) {
		event.exclude_kernel = false; /* or they would read 0 */
	}
	return event;
}

/* Static or interned. */
static const char *describe_refusal(const struct perf_event_attr *event, bool whole_cpu,
				    int error_number)
{
	bool sees_sibling = event->type != PERF_TYPE_SOFTWARE && event->config & SELECT_ANY_THREAD;
	int needed = whole_cpu || sees_sibling ? 0 : event->exclude_kernel ? 2 : 1;
	g_autofree char *setting = sysfs_read("/proc/sys/kernel/perf_event_paranoid");
	bool denied = error_number == EACCES || error_number == EPERM;

	if (error_number == ENOSYS)
		return "this kernel has no perf_event";
	if (error_number == EMFILE)
		return "too many files are open; raise 'ulimit -n'";
	if (denied && setting && strtol(setting, nullptr, 10) > needed)
		return interned("kernel.perf_event_paranoid is %s; allow it with "
				"'sudo sysctl kernel.perf_event_paranoid=%d'",
				setting, needed);
	if (denied)
		return "perf_event_paranoid allows it, but a container or a security "
		       "policy does not; grant CAP_PERFMON, or run as root";
	if (error_number == EBUSY)
		return "other programs have pinned the counters; stop them, or use "
		       "--backend kernel";
	if (error_number == ENOENT || error_number == EOPNOTSUPP || error_number == EINVAL)
		return interned("Linux does not offer it on this CPU (%s)",
				g_strerror(error_number));
	return interned("perf_event_open failed (%s)", g_strerror(error_number));
}

bool perf_refusal(const char *name, const struct perf_event_attr *event, bool whole_cpu,
		  int error_number, GError **error)
{
	return fail(error, "cannot count %s: %s", name,
		    describe_refusal(event, whole_cpu, error_number));
}

const char *perf_denial(void)
{
	struct perf_event_attr event = user_mode_event(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY);
	int file = syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);

	if (file < 0)
		return describe_refusal(&event, false, errno);
	close(file);
	return nullptr;
}

/* Whether a pinned group of these events gets its counters. */
static bool group_runs(struct trial *trial, const uint64_t *configs, size_t count)
{
	int files[PMU_MAX_GENERAL + G_N_ELEMENTS(fixed_events)] = { -1 };
	size_t opened;
	bool runs;

	for (opened = 0; opened < count; opened++) {
		struct perf_event_attr event = user_mode_event(trial->type, configs[opened]);

		event.pinned = event.disabled = !opened;
		files[opened] = syscall(SYS_perf_event_open, &event, 0, -1, opened ? files[0] : -1,
					PERF_FLAG_FD_CLOEXEC);
		if (files[opened] < 0)
			break;
	}
	trial->error_number = opened < count ? errno : EBUSY;
	runs = opened == count && !ioctl(files[0], PERF_EVENT_IOC_ENABLE, 0) &&
	       read(files[0], &trial->branches, sizeof(trial->branches)) > 0;
	ioctl(files[0], PERF_EVENT_IOC_DISABLE, 0);
	while (opened)
		close(files[--opened]);
	return runs;
}

static bool counters_free(struct trial *trial, unsigned int general, uint32_t fixed)
{
	uint64_t configs[PMU_MAX_GENERAL + G_N_ELEMENTS(fixed_events)];
	size_t count = 0;

	while (count < general)
		configs[count++] =
			trial->pmu->vendor == PMC_VENDOR_AMD ? AMD_BRANCHES : INTEL_BRANCHES;
	for (size_t i = 0; i < G_N_ELEMENTS(fixed_events); i++)
		if (fixed & 1U << i)
			configs[count++] = fixed_events[i];
	return group_runs(trial, configs, count);
}

/* perf chooses the counters, so only their number matters. CPUID may be hiding them from us. */
static void count_free_counters(void *data)
{
	struct trial *trial = data;
	struct pmc_pmu *pmu = trial->pmu;
	bool may_have_fixed = pmu->vendor == PMC_VENDOR_INTEL;
	unsigned int general = PMU_MAX_GENERAL;

	while (general && !counters_free(trial, general, 0))
		general--;
	pmu->general = (1U << general) - 1;
	pmu->fixed = 0;
	if (!general)
		return;
	for (size_t i = 0; may_have_fixed && i < G_N_ELEMENTS(fixed_events); i++)
		if (counters_free(trial, general, pmu->fixed | 1U << i))
			pmu->fixed |= 1U << i;
	if (!pmu->version)
		pmu->version = pmu->fixed ? 2 : 1;
}

bool perf_abilities(unsigned int cpu, struct counting_abilities *abilities, GError **error)
{
	const struct perf_event_attr any_event = user_mode_event(PERF_TYPE_RAW, 0);
	struct trial trial = { .pmu = &abilities->pmu };

	*abilities = (struct counting_abilities){ .software_events = true };
	if (!machine_read_pmu(cpu, &abilities->pmu, error))
		return false;
	if (!find_core_type(cpu, &trial.type)) {
		abilities->no_pmu_cause = pmu_absence(&abilities->pmu);
		return true;
	}
	if (!machine_run_on(cpu, count_free_counters, &trial, error))
		return false;
	if (!abilities->pmu.general)
		abilities->no_pmu_cause = describe_refusal(&any_event, false, trial.error_number);
	else if (!trial.branches || trial.branches > MOST_BRANCHES_IN_A_TRIAL)
		abilities->no_pmu_cause = "the PMU swallows writes: its counters do not count";
	return true;
}
