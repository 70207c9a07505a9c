// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Where it can, the doctor tries a thing out, and so gives the very error that a run would. */
#include "user/doctor/doctor.h"

#include "user/backend/backend.h"
#include "user/backend/perf.h"
#include "user/base/text.h"
#include "user/doctor/settings.h"
#include "user/events/cpus.h"
#include "user/machine/energy.h"
#include "user/machine/machine.h"

void doctor_print_machine(unsigned int cpu, FILE *stream)
{
	struct pmc_pmu pmu = {};
	struct machine machine;

	machine_describe(&machine, cpu);
	machine_read_pmu(cpu, &pmu, nullptr);
	fprintf(stream,
		"pmcctl %s on Linux %s\nCPU %u: %s (family %u, model 0x%x, stepping %u)%s\n",
		PMCBENCH_VERSION, machine.kernel, cpu, machine.cpu, pmu.family, pmu.model,
		pmu.stepping, machine.emulated ? ", emulated" : "");
}

static void add_failure(GArray *findings, const char *topic, const GError *error)
{
	findings_add(findings, topic, FINDING_PREVENTS, g_intern_string(error->message), nullptr);
}

static void add_pmu(GArray *findings, const struct counting_abilities *abilities)
{
	const char *remedy =
		"enable the performance counters in the firmware's setup, or use -e time";

	if (machine_is_emulated())
		remedy = "tools/vm --pmu skylake emulates one";
	else if (abilities->pmu.features & PMC_IN_GUEST)
		remedy =
			"have the hypervisor pass it through (QEMU: -cpu host,pmu=on), or use -e time";
	if (abilities->no_pmu_cause)
		findings_add(findings, "PMU", FINDING_PREVENTS, abilities->no_pmu_cause, remedy);
	else
		findings_add(findings, "PMU", FINDING_FINE, cpus_summary(&abilities->pmu), nullptr);
}

/* The module has the best view of the PMU, and perf the next best. */
static void examine_counting(unsigned int cpu, GArray *findings)
{
	g_autoptr(GError) absence = nullptr;
	OWNED(backend) kernel = backend_open(BACKEND_KERNEL, cpu, &absence);
	const char *denial = perf_denial();
	struct counting_abilities user;

	if (kernel)
		findings_add(findings, "module", FINDING_FINE, "loaded, and it answers", nullptr);
	else
		add_failure(findings, "module", absence);
	findings_add(findings, "perf_event", denial ? FINDING_PREVENTS : FINDING_FINE,
		     denial ? denial : "open to this user", nullptr);
	if (kernel)
		add_pmu(findings, &kernel->abilities);
	else if (perf_abilities(cpu, &user, nullptr) &&
		 (!denial || g_strcmp0(user.no_pmu_cause, denial)))
		add_pmu(findings, &user);
	else
		findings_add(findings, "PMU", FINDING_PREVENTS,
			     "neither the module nor perf_event lets this user reach it",
			     "sudo pmcctl doctor");
}

static void examine_hypervisor(unsigned int cpu, GArray *findings)
{
	struct pmc_pmu pmu = {};

	machine_read_pmu(cpu, &pmu, nullptr);
	if (machine_is_emulated())
		findings_add(findings, "hypervisor", FINDING_DISTURBS,
			     "QEMU emulates this CPU, so only counts of instructions mean anything",
			     "measure on a physical machine");
	else if (pmu.features & PMC_IN_GUEST)
		findings_add(
			findings, "hypervisor", FINDING_DISTURBS,
			"this is a virtual machine: its host may interrupt it, or filter events, unseen",
			"check it with 'pmcctl selftest', or measure on a physical machine");
	else
		findings_add(findings, "hypervisor", FINDING_FINE, "none", nullptr);
}

static void examine_energy(unsigned int cpu, GArray *findings)
{
	g_autoptr(GError) error = nullptr;
	OWNED(energy) energy = energy_open(cpu, &error);

	if (energy)
		findings_add(findings, "energy", FINDING_FINE, "RAPL can be read", nullptr);
	else
		add_failure(findings, "energy", error);
}

static bool is_installed(const char *program)
{
	g_autofree char *path = g_find_program_in_path(program);

	return path;
}

static void examine_compiler(GArray *findings)
{
	g_autoptr(GError) error = nullptr;
	OWNED(image) image = nullptr;

	if (!is_installed("cc")) {
		findings_add(findings, "compiler", FINDING_PREVENTS,
			     "there is no cc, so only cached workloads can run",
			     "sudo apt install gcc g++ musl-dev");
		return;
	}
	image = image_build("empty", &(struct build_settings){}, 0, IMAGE_MEASURED, nullptr,
			    &error);
	if (!image)
		add_failure(findings, "compiler", error);
	else if (!is_installed("c++"))
		findings_add(findings, "compiler", FINDING_PREVENTS,
			     "there is no c++, so workloads in C++ cannot be built",
			     "sudo apt install g++");
	else
		findings_add(findings, "compiler", FINDING_FINE, g_intern_string(image->compiler),
			     nullptr);
}

GArray *doctor_examine(unsigned int cpu)
{
	GArray *findings = findings_new();

	examine_counting(cpu, findings);
	examine_hypervisor(cpu, findings);
	settings_examine("", cpu, findings);
	examine_energy(cpu, findings);
	examine_compiler(findings);
	return findings;
}
