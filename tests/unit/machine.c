// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Energy, the SMT sibling and the doctor's settings, on a made-up /sys and /proc. */
#include "tests/unit/support/unit.h"
#include "user/backend/perf.h"
#include "user/base/text.h"
#include "user/doctor/settings.h"
#include "user/machine/energy.h"
#include "user/machine/sibling.h"
#include "user/machine/sysfs.h"

#include <errno.h>
#include <ftw.h>
#include <sys/resource.h>

#define RAPL "/class/powercap/intel-rapl"
#define SIBLINGS SYSFS_CPU "/cpu2/topology/thread_siblings_list"

static int make_root(void **root)
{
	*root = g_dir_make_tmp(nullptr, nullptr);
	return !*root;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	return remove(path);
}

static int remove_root(void **root)
{
	g_autofree char *path = *root;

	return nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void put(void **root, const char *path, const char *text)
{
	g_autofree char *full = g_strconcat(*root, path, nullptr);
	g_autofree char *folder = g_path_get_dirname(full);

	g_mkdir_with_parents(folder, 0700);
	assert_true(g_file_set_contents(full, interned("%s\n", text), -1, nullptr));
}

static void put_zone(void **root, const char *zone, const char *name, const char *microjoules)
{
	put(root, interned("%s/name", zone), name);
	put(root, interned("%s/max_energy_range_uj", zone), "10000000");
	put(root, interned("%s/energy_uj", zone), microjoules);
}

static void energy_is_that_of_the_socket_alone_across_a_wrap(void **root)
{
	OWNED(energy) energy = nullptr;
	double joules;

	put(root, "/devices/system/cpu/cpu2/topology/physical_package_id", "1");
	for (int later = 0; later < 2; later++) {
		const char *reading = later ? "500000" : "9000000";

		put_zone(root, RAPL ":0", "package-0", reading);
		put_zone(root, RAPL ":1", "package-1", reading);
		put_zone(root, RAPL ":1:0", "dram", reading);
		put_zone(root, RAPL "-mmio:1", "package-1", reading);
		if (!later)
			energy = energy_open_at(*root, 2, nullptr);
	}
	assert_true(energy_joules(energy, &joules, nullptr));
	assert_float_equal(joules, 1.5, 1e-6);
}

static void energy_without_rapl_is_an_error(void **root)
{
	g_autoptr(GError) error = nullptr;

	assert_null(energy_open_at(*root, 0, &error));
	assert_non_null(strstr(error->message, "no RAPL zone"));
}

struct listener {
	struct observer observer;
	const char *heard;
};

static void hear(struct observer *self, const char *text)
{
	((struct listener *)self)->heard = g_intern_string(text);
}

static void a_busy_sibling_is_noticed(void **root)
{
	struct listener listener = { { hear } };
	struct sibling_mark mark;

	put(root, SIBLINGS, "2,10");
	put(root, "/proc/stat", "cpu 0\ncpu1 0 0 0 0 0 0 0\ncpu10 100 0 10 500 0 0 0 0");
	mark = sibling_mark_at(*root, 2);
	assert_int_equal(mark.cpu_number, 10);
	assert_float_equal(sibling_busy_share(&mark), 0, 0);
	put(root, "/proc/stat", "cpu 0\ncpu1 900 0 0 0 0 0 0\ncpu10 105 0 10 595 0 0 0 0");
	sibling_notice(&mark, &listener.observer);
	assert_null(listener.heard);
	put(root, "/proc/stat", "cpu 0\ncpu1 9 9 9 9 9 9 9\ncpu10 120 0 20 560 10 0 0 0");
	assert_float_equal(sibling_busy_share(&mark), 0.3, 1e-6);
	sibling_notice(&mark, &listener.observer);
	assert_non_null(listener.heard);
	assert_non_null(strstr(listener.heard, "chcpu -d 10"));
}

static void a_lack_of_descriptors_is_named_though_no_file_can_be_read(void **state)
{
	const struct perf_event_attr event = {};
	g_autoptr(GError) error = nullptr;
	struct rlimit usual;

	assert_int_equal(getrlimit(RLIMIT_NOFILE, &usual), 0);
	assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 0, usual.rlim_max }), 0);
	perf_refusal("cycles", &event, false, EMFILE, &error);
	assert_int_equal(setrlimit(RLIMIT_NOFILE, &usual), 0);
	assert_non_null(strstr(error->message, "ulimit -n"));
}

static void lists_of_cpus_have_ranges(void **state)
{
	for (unsigned int cpu = 0; cpu < 20; cpu++)
		assert_int_equal(cpu_list_has("0-3,8,10-11", cpu), 0xd0f >> cpu & 1);
}

static char *remedies(void **root)
{
	g_autoptr(GArray) findings = findings_new();
	GString *text = g_string_new(nullptr);

	settings_examine(*root, 2, findings);
	for (unsigned int i = 0; i < findings->len; i++) {
		const struct finding *finding = &g_array_index(findings, struct finding, i);

		if (finding->severity != FINDING_FINE)
			g_string_append(text, finding->remedy);
	}
	return g_string_free(text, false);
}

static void each_setting_that_disturbs_comes_with_its_remedy(void **root)
{
	static const struct {
		const char *path, *bad, *good, *remedy;
	} settings[] = {
		{ "/sys/kernel/security/lockdown", "none [integrity]", "[none] integrity",
		  "mokutil" },
		{ "/sys/module/module/parameters/sig_enforce", "Y", "N", "--backend user" },
		{ "/sys/bus/event_source/devices/cpu_core/rdpmc", "0", "1", "echo 1 | sudo tee" },
		{ SIBLINGS, "2-3", "2", "echo off | sudo tee /sys/devices/system/cpu/smt/control" },
		{ SYSFS_CPU "/intel_pstate/no_turbo", "0", "1", "echo 1 | sudo tee" },
		{ SYSFS_CPU "/cpufreq/boost", "1", "0", "echo 0 | sudo tee" },
		{ SYSFS_CPU "/cpu2/cpufreq/scaling_governor", "powersave", "performance",
		  "echo performance" },
		{ "/proc/sys/kernel/nmi_watchdog", "1", "0", "sudo sysctl kernel.nmi_watchdog=0" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
		g_autofree char *before = nullptr, *after = nullptr;

		put(root, settings[i].path, settings[i].bad);
		before = remedies(root);
		put(root, settings[i].path, settings[i].good);
		after = remedies(root);
		assert_non_null(strstr(before, settings[i].remedy));
		assert_string_equal(after, "");
	}
}

#define IN_ROOT(test) cmocka_unit_test_setup_teardown(test, make_root, remove_root)

int main(void)
{
	const struct CMUnitTest tests[] = {
		IN_ROOT(energy_is_that_of_the_socket_alone_across_a_wrap),
		IN_ROOT(energy_without_rapl_is_an_error),
		IN_ROOT(a_busy_sibling_is_noticed),
		cmocka_unit_test(a_lack_of_descriptors_is_named_though_no_file_can_be_read),
		cmocka_unit_test(lists_of_cpus_have_ranges),
		IN_ROOT(each_setting_that_disturbs_comes_with_its_remedy),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
