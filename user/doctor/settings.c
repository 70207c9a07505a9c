// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/doctor/settings.h"

#include "user/base/text.h"
#include "user/machine/sibling.h"
#include "user/machine/sysfs.h"

#define LOCKDOWN "/sys/kernel/security/lockdown"
#define SIGNATURES "/sys/module/module/parameters/sig_enforce"
#define NO_TURBO SYSFS_CPU "/intel_pstate/no_turbo"
#define BOOST SYSFS_CPU "/cpufreq/boost"
#define WATCHDOG "/proc/sys/kernel/nmi_watchdog"
#define EVENT_SOURCES "/sys/bus/event_source/devices"

struct examination {
	const char *root;
	unsigned int cpu;
	GArray *findings;
};

/* Interned; "" where there is no such file. */
static const char *setting(const struct examination *examination, const char *path)
{
	g_autofree char *text = sysfs_read("%s%s", examination->root, path);

	return g_intern_string(text ? text : "");
}

static bool is(const struct examination *examination, const char *path, const char *value)
{
	return !strcmp(setting(examination, path), value);
}

static const char *write_command(const char *value, const char *path)
{
	return interned("echo %s | sudo tee %s", value, path);
}

static void examine_lockdown(const struct examination *examination)
{
	const char *modes = setting(examination, LOCKDOWN);
	GArray *findings = examination->findings;

	if (*modes && !strstr(modes, "[none]"))
		findings_add(
			findings, "lockdown", FINDING_PREVENTS,
			"the kernel is locked down, as under Secure Boot, so nothing runs in ring 0",
			"use --backend user, or 'sudo mokutil --disable-validation' and reboot");
	else if (is(examination, SIGNATURES, "Y"))
		findings_add(findings, "lockdown", FINDING_PREVENTS,
			     "module signatures are enforced, so nothing runs in ring 0",
			     "use --backend user, or boot without module.sig_enforce");
	else
		findings_add(findings, "lockdown", FINDING_FINE, "none", nullptr);
}

/* Only root can read the setting, so there is no finding for others. */
static void examine_rdpmc(const struct examination *examination)
{
	static const char *const paths[] = { EVENT_SOURCES "/cpu/rdpmc",
					     EVENT_SOURCES "/cpu_core/rdpmc" };

	for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
		if (is(examination, paths[i], "0"))
			findings_add(
				examination->findings, "RDPMC", FINDING_DISTURBS,
				"forbidden in user space, so --backend user makes system calls around each operation",
				write_command("1", paths[i]));
}

static void examine_smt(const struct examination *examination)
{
	int sibling = sibling_mark_at(examination->root, examination->cpu).cpu_number;

	if (sibling < 0)
		findings_add(examination->findings, "SMT", FINDING_FINE,
			     interned("CPU %u has its core to itself", examination->cpu), nullptr);
	else
		findings_add(
			examination->findings, "SMT", FINDING_DISTURBS,
			interned(
				"CPU %u shares its core with CPU %d, whose work adds cycles and misses",
				examination->cpu, sibling),
			write_command("off", SYSFS_CPU "/smt/control"));
}

static void examine_turbo(const struct examination *examination)
{
	const char *text = "on, so time varies with heat and load; cycles vary far less";
	GArray *findings = examination->findings;

	if (is(examination, NO_TURBO, "0"))
		findings_add(findings, "turbo", FINDING_DISTURBS, text,
			     write_command("1", NO_TURBO));
	else if (is(examination, BOOST, "1"))
		findings_add(findings, "turbo", FINDING_DISTURBS, text, write_command("0", BOOST));
	else if (is(examination, NO_TURBO, "1") || is(examination, BOOST, "0"))
		findings_add(findings, "turbo", FINDING_FINE, "off", nullptr);
	else
		findings_add(findings, "turbo", FINDING_FINE, "not under Linux's control", nullptr);
}

static void examine_governor(const struct examination *examination)
{
	const char *path = interned(SYSFS_CPU "/cpu%u/cpufreq/scaling_governor", examination->cpu);
	const char *governor = setting(examination, path);

	if (*governor && strcmp(governor, "performance") != 0)
		findings_add(examination->findings, "governor", FINDING_DISTURBS,
			     interned("%s, so the clock follows the load", governor),
			     write_command("performance", path));
	else
		findings_add(examination->findings, "governor", FINDING_FINE,
			     *governor ? governor : "not under Linux's control", nullptr);
}

static void examine_watchdog(const struct examination *examination)
{
	if (is(examination, WATCHDOG, "1"))
		findings_add(examination->findings, "NMI watchdog", FINDING_DISTURBS,
			     "on; harmless in ring 0, but it takes a counter from --backend user",
			     "sudo sysctl kernel.nmi_watchdog=0");
	else
		findings_add(examination->findings, "NMI watchdog", FINDING_FINE, "off", nullptr);
}

void settings_examine(const char *root, unsigned int cpu, GArray *findings)
{
	struct examination examination = { root, cpu, findings };

	examine_lockdown(&examination);
	examine_rdpmc(&examination);
	examine_smt(&examination);
	examine_turbo(&examination);
	examine_governor(&examination);
	examine_watchdog(&examination);
}
