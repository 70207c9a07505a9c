// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The Roofline and ECM arithmetic against published answers, and the loops that calibrate it. */
#include "common/workloads/loops/support/stream.h"
#include "tests/unit/support/unit.h"
#include "user/model/ceilings/kernels.h"

#include <math.h>

#define ELEMENTS (3 * (STREAM_BLOCK / sizeof(double)))
#define MEMORY 3

#define assert_close(actual, expected) assert_true(fabs((actual) / (expected) - 1) < 1e-12)

/* Eight cores; a cycle loads 32 bytes and stores 16, and each bus is 32 bytes wide. */
static struct description sandy_bridge(double clock, double memory)
{
	struct description machine = {
		.line = 64,
		.cache_count = 3,
		.caches = { { 32 << 10, 8, 2, { { 48 * clock }, 2, 4 } },
			    { 256 << 10, 8, 2, { { 32 * clock } } },
			    { 20 << 20, 20, 16, { { 32 * clock } } } },
		.clock = clock,
		.cores = 8,
		.overlap = OVERLAP_NONE,
		.peaks = { { 2 * clock }, { 8 * clock } },
		.memory = { { .all = memory } },
	};

	assert_true(description_complete(&machine, nullptr));
	return machine;
}

static struct ecm predict(const struct description *machine, enum kernel_name kernel, size_t path)
{
	struct demand demand = kernel_demand(&kernels[kernel], machine, path);

	return ecm_predict(machine, &demand, in_core_cycles(machine, &demand));
}

static void the_roofline_of_sandy_bridge_is_the_published_one(void **state)
{
	struct description machine = sandy_bridge(3, 40);
	struct demand triad = kernel_demand(&kernels[KERNEL_SCHOENAUER], &machine, MEMORY);
	struct roof roof = roofline_bound(&machine, &triad, true);

	assert_close(triad.flops / demand_bytes(&triad, MEMORY), 0.05);
	assert_close(triad.flops / roof.nanoseconds, 2);
	assert_string_equal(roof.limit, "memory");
	assert_close(triad.flops / in_core_cycles(&machine, &triad) * 3 * 8, 64);
	assert_close(machine.peaks[PEAK_SIMD].all, 192);
}

static void the_ecm_model_of_sandy_bridge_is_the_published_one(void **state)
{
	static const double terms[] = { 6, 10, 10, 24 }, totals[] = { 6, 16, 26, 50 };
	struct description machine = sandy_bridge(2.7, 36);
	struct ecm ecm = predict(&machine, KERNEL_SCHOENAUER, MEMORY);

	for (size_t path = 0; path <= MEMORY; path++) {
		assert_close(ecm.paths[path], terms[path]);
		assert_close(predict(&machine, KERNEL_SCHOENAUER, path).total, totals[path]);
	}
	assert_close(ecm_saturation(&ecm), 3);
	assert_close(ecm_on_cores(&ecm, 2), 25);
	assert_close(ecm_on_cores(&ecm, 8), 24);
}

static void overlapping_transfers_cost_the_longest_of_them(void **state)
{
	static const double totals[] = { 6, 10, 10, 24 };
	struct description machine = sandy_bridge(2.7, 36);
	struct ecm ecm;

	machine.overlap = OVERLAP_FULL;
	for (size_t path = 0; path <= MEMORY; path++) {
		ecm = predict(&machine, KERNEL_SCHOENAUER, path);
		assert_close(ecm.total, totals[path]);
	}
	assert_close(ecm_saturation(&ecm), 1);
}

static void arithmetic_hides_transfers_that_take_less(void **state)
{
	struct description machine = sandy_bridge(2.7, 36);
	struct demand triad = kernel_demand(&kernels[KERNEL_SCHOENAUER], &machine, 2);
	struct ecm ecm = ecm_predict(&machine, &triad, 40);

	assert_close(ecm.total, 40);
	assert_true(isinf(ecm_saturation(&ecm)));
	assert_close(ecm_on_cores(&ecm, 8), 5);
}

static void each_kind_of_arithmetic_has_its_peak(void **state)
{
	static const struct {
		struct demand demand;
		double gflops;
		const char *limit;
	} cases[] = {
		{ { 1 }, 6, "scalar" },
		{ { 1, .single = true }, 6, "scalar" },
		{ { 1, .fused = true }, 12, "scalar" },
		{ { 1, .vector = true }, 24, "SIMD" },
		{ { 1, .vector = true, .fused = true }, 48, "FMA" },
		{ { 1, .vector = true, .fused = true, .single = true }, 96, "FMA" },
	};
	struct description machine = sandy_bridge(3, 40);

	machine.peaks[PEAK_FMA].one = 48;
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct roof roof = roofline_bound(&machine, &cases[i].demand, false);

		assert_close(1 / roof.nanoseconds, cases[i].gflops);
		assert_string_equal(roof.limit, cases[i].limit);
	}
}

/* A line of load and of copy takes these cycles there, worked out by hand under each rule. */
static void calibration_on_load_and_copy_recovers_the_machine(void **state)
{
	static const struct {
		enum overlap overlap;
		double load[4], copy[4], schoenauer[4];
	} cases[] = {
		{ OVERLAP_NONE, { 2, 4, 6, 10.8 }, { 4, 8, 14, 28.4 }, { 6, 16, 26, 50 } },
		{ OVERLAP_FULL, { 2, 2, 2, 4.8 }, { 4, 6, 6, 14.4 }, { 6, 10, 10, 24 } },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct description machine = sandy_bridge(2.7, 36);

		machine.overlap = cases[i].overlap;
		for (size_t path = 0; path <= MEMORY; path++)
			*description_path(&machine, path) = (struct path){ { 1, 1 } };
		ecm_calibrate(&machine, cases[i].load, cases[i].copy);
		for (size_t path = 0; path <= MEMORY; path++)
			assert_close(predict(&machine, KERNEL_SCHOENAUER, path).total,
				     cases[i].schoenauer[path]);
	}
}

static void noise_never_makes_a_transfer_take_negative_time(void **state)
{
	static const double load[] = { 2, 1.9, 5, 4 }, copy[] = { 4, 3, 6, 5 };
	struct description machine = sandy_bridge(2.7, 36);

	ecm_calibrate(&machine, load, copy);
	for (size_t path = 0; path <= MEMORY; path++) {
		assert_true(description_path(&machine, path)->load_cycles > 0);
		assert_true(description_path(&machine, path)->store_cycles > 0);
	}
}

static void each_working_set_lies_in_its_level(void **state)
{
	struct description machine = sandy_bridge(2.7, 36);

	for (size_t path = 0; path <= MEMORY; path++)
		for (uint64_t cores = 1; cores <= machine.cores; cores++)
			assert_int_equal(fitting_path(&machine, working_set(&machine, path, cores) *
									(path < 2 ? 1 : cores)),
					 path);
}

/* The scalar is 1. */
static double formula(enum kernel_name kernel, double a, double b, double c, double d)
{
	const double values[KERNELS] = { a, b, b + c, b + c * d, a };

	return values[kernel];
}

static void check_loop(enum kernel_name kernel, enum width width)
{
	alignas(STREAM_BLOCK) double arrays[4][ELEMENTS + STREAM_BLOCK / sizeof(double)];

	for (size_t array = 0; array < 4; array++)
		for (size_t i = 0; i <= ELEMENTS; i++)
			arrays[array][i] = (double)(array + 1) * (i + 1);
	kernels[kernel].loops[width](arrays[0], arrays[1], arrays[2], arrays[3],
				     ELEMENTS * sizeof(double), 2);
	for (size_t i = 0; i < ELEMENTS; i++)
		assert_close(arrays[0][i],
			     formula(kernel, i + 1.0, arrays[1][i], arrays[2][i], arrays[3][i]));
	assert_close(arrays[0][ELEMENTS], 3.0 * STREAM_BLOCK / sizeof(double) + 1);
}

static void the_timed_loops_compute_their_formulas_and_stay_in_bounds(void **state)
{
	for (enum kernel_name kernel = 0; kernel < KERNELS; kernel++)
		for (enum width width = 0; width <= widest_width(); width++)
			check_loop(kernel, width);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_roofline_of_sandy_bridge_is_the_published_one),
		cmocka_unit_test(the_ecm_model_of_sandy_bridge_is_the_published_one),
		cmocka_unit_test(overlapping_transfers_cost_the_longest_of_them),
		cmocka_unit_test(arithmetic_hides_transfers_that_take_less),
		cmocka_unit_test(each_kind_of_arithmetic_has_its_peak),
		cmocka_unit_test(calibration_on_load_and_copy_recovers_the_machine),
		cmocka_unit_test(noise_never_makes_a_transfer_take_negative_time),
		cmocka_unit_test(each_working_set_lies_in_its_level),
		cmocka_unit_test(the_timed_loops_compute_their_formulas_and_stay_in_bounds),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
