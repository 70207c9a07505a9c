// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Against a stand-in sysfs: two sockets of two cores, numbered alternately, each with two threads.
 */
#include "tests/unit/support/unit.h"

#include "user/base/text.h"
#include "user/machine/sysfs.h"
#include "user/tune/machine/rig.h"

#include <ftw.h>
#include <math.h>
#include <stdio.h>

#define CPUS 8
#define CPU "devices/system/cpu/"
#define ZONE "class/powercap/intel-rapl:"

static void put(const char *root, const char *name, const char *text)
{
	g_autofree char *path = g_build_filename(root, name, nullptr);
	g_autofree char *folder = g_path_get_dirname(path);

	g_mkdir_with_parents(folder, 0700);
	remove(path);
	assert_true(g_file_set_contents(path, text, -1, nullptr));
}

static void expect_file(const char *root, const char *name, const char *expected)
{
	g_autofree char *text = sysfs_read("%s/%s", root, name);

	assert_string_equal(text, expected);
}

static int make_tree(void **state)
{
	char *root = *state = g_dir_make_tmp(nullptr, nullptr);

	for (int cpu = 0; cpu < CPUS; cpu++) {
		put(root, interned(CPU "cpu%d/topology/physical_package_id", cpu),
		    cpu % 2 ? "1" : "0");
		put(root, interned(CPU "cpu%d/topology/thread_siblings_list", cpu),
		    interned("%d,%d", cpu % 4, cpu % 4 + 4));
		put(root, interned(CPU "cpu%d/cpufreq/cpuinfo_min_freq", cpu), "800000");
		put(root, interned(CPU "cpu%d/cpufreq/cpuinfo_max_freq", cpu), "3300000");
		put(root, interned(CPU "cpu%d/cpufreq/scaling_min_freq", cpu), "900000");
		put(root, interned(CPU "cpu%d/cpufreq/scaling_max_freq", cpu),
		    interned("300000%d", cpu));
	}
	for (int socket = 0; socket < 2; socket++) {
		put(root, interned(ZONE "%d/name", socket), interned("package-%d", socket));
		put(root, interned(ZONE "%d/max_energy_range_uj", socket), "100000000");
		put(root, interned(ZONE "%d/energy_uj", socket), "90000000");
	}
	return 0;
}

static int remove_entry(const char *path, const struct stat *file, int type, struct FTW *place)
{
	return remove(path);
}

static int remove_tree(void **state)
{
	g_autofree char *root = *state;

	return nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static struct space *space_of(const char *knob)
{
	struct space *space = space_new();

	assert_true(space_add_knob(space, knob_parse(knob, false, nullptr), nullptr));
	return space;
}

static struct rig *open_rig(const char *root, const struct space *space, GError **error)
{
	cpu_set_t all;

	CPU_ZERO(&all);
	for (int cpu = 0; cpu < CPUS; cpu++)
		CPU_SET(cpu, &all);
	return rig_open(root, &all, space, error);
}

static void cores_fill_one_socket_first_and_skip_siblings(void **state)
{
	static const unsigned long expected[] = { 0x1, 0x5, 0x7, 0xf };
	OWNED(space) space = space_of("cores=1..4");
	OWNED(rig) rig = open_rig(*state, space, nullptr);

	for (size_t cores = 1; cores <= G_N_ELEMENTS(expected); cores++) {
		cpu_set_t cpus = rig_cpus(rig, cores);

		assert_memory_equal(&cpus, &expected[cores - 1], sizeof(*expected));
	}
}

static void energy_sums_the_sockets_in_use_across_a_wrap(void **state)
{
	OWNED(space) space = space_of("cores=1..4");
	OWNED(rig) rig = open_rig(*state, space, nullptr);
	double joules;

	put(*state, ZONE "0/energy_uj", "93000000");
	put(*state, ZONE "1/energy_uj", "5000000");
	assert_true(rig_joules(rig, 2, &joules, nullptr));
	assert_float_equal(joules, 3, 1e-5);
	assert_true(rig_joules(rig, 3, &joules, nullptr));
	assert_float_equal(joules, 3 + 15, 1e-5);
}

static void set_only_value(struct rig *rig, const struct space *space)
{
	g_autofree struct config *config = config_new(1);

	assert_true(rig_set(rig, space, config, nullptr));
}

static void each_cpu_gets_the_frequency_and_then_its_own_limits_back(void **state)
{
	OWNED(space) space = space_of("frequency=1200");
	struct rig *rig = open_rig(*state, space, nullptr);

	set_only_value(rig, space);
	expect_file(*state, CPU "cpu7/cpufreq/scaling_min_freq", "1200000");
	expect_file(*state, CPU "cpu7/cpufreq/scaling_max_freq", "1200000");
	rig_free(rig);
	for (int cpu = 0; cpu < CPUS; cpu++) {
		expect_file(*state, interned(CPU "cpu%d/cpufreq/scaling_min_freq", cpu), "900000");
		expect_file(*state, interned(CPU "cpu%d/cpufreq/scaling_max_freq", cpu),
			    interned("300000%d", cpu));
	}
}

static void turbo_goes_through_either_driver(void **state)
{
	static const char *const switches[][3] = { { CPU "cpufreq/boost", "1", "0" },
						   { CPU "intel_pstate/no_turbo", "0", "1" } };
	OWNED(space) space = space_of("turbo=0");

	for (size_t i = 0; i < G_N_ELEMENTS(switches); i++) {
		struct rig *rig;

		put(*state, switches[i][0], switches[i][1]);
		rig = open_rig(*state, space, nullptr);
		set_only_value(rig, space);
		expect_file(*state, switches[i][0], switches[i][2]);
		rig_free(rig);
		expect_file(*state, switches[i][0], switches[i][1]);
	}
}

static void expect_refusal(const char *root, const char *knob, const char *words)
{
	OWNED(space) space = space_of(knob);
	g_autoptr(GError) error = nullptr;

	assert_null(open_rig(root, space, &error));
	assert_non_null(strstr(error->message, words));
}

static void what_the_machine_cannot_do_is_refused(void **state)
{
	OWNED(space) space = space_of("frequency=1000");
	OWNED(rig) first = nullptr;

	expect_refusal(*state, "cores=1..5", "from 1 to 4");
	expect_refusal(*state, "frequency=1.2,2.7", "MHz from 800 to 3300");
	expect_refusal(*state, "turbo=0,1", "there is no");
	first = open_rig(*state, space, nullptr);
	expect_refusal(*state, "frequency=2000", "another pmcctl");
}

#define in_tree(test) cmocka_unit_test_setup_teardown(test, make_tree, remove_tree)

int main(void)
{
	const struct CMUnitTest tests[] = {
		in_tree(cores_fill_one_socket_first_and_skip_siblings),
		in_tree(energy_sums_the_sockets_in_use_across_a_wrap),
		in_tree(each_cpu_gets_the_frequency_and_then_its_own_limits_back),
		in_tree(turbo_goes_through_either_driver),
		in_tree(what_the_machine_cannot_do_is_refused),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
