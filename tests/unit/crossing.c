// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Crossovers that were planted are found, and none are found where there are none. */
#include "user/report/analysis/crossing.h"
#include "tests/unit/support/synthetic.h"
#include "tests/unit/support/unit.h"

#include <math.h>

#define STAGES 300
#define TRIALS 400

static struct track *line(double start, double slope, size_t replicates, double noise,
			  GRand *random)
{
	struct track *track = track_new(replicates, STAGES);

	for (size_t replicate = 0; replicate < replicates; replicate++) {
		double speed = exp(noise / 4 * standard_normal(random));

		for (size_t stage = 0; stage < STAGES; stage++)
			*track_at(track, replicate, stage) = (start + slope * stage) * speed *
							     exp(noise * standard_normal(random));
	}
	return track;
}

static GArray *crossings_of(struct track *a, struct track *b)
{
	OWNED(track) logs = log_ratios(a, b);

	track_free(a);
	track_free(b);
	return crossings_in(logs);
}

static void find_planted(size_t replicates, double noise)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(replicates);
	double covered = 0, error = 0, width = 0;

	for (int trial = 0; trial < TRIALS; trial++) {
		double truth = g_rand_double_range(random, 80, 170);
		g_autoptr(GArray) found =
			crossings_of(line(20, 1, replicates, noise, random),
				     line(20 + truth, 0, replicates, noise, random));
		const struct crossing *crossing = (const void *)found->data;

		assert_int_equal(found->len, 1);
		assert_true(crossing->first_falls_behind);
		covered += crossing->low <= truth && truth <= crossing->high;
		error += fabs(crossing->stage - truth) / TRIALS;
		width += (double)(crossing->high - crossing->low) / TRIALS;
	}
	print_message("%zu replicates: covered %.3f; mean error %.1f, width %.1f\n", replicates,
		      covered / TRIALS, error, width);
	assert_true(covered >= 0.95 * TRIALS);
	assert_true(error < 50 * noise && width < 12 * error);
}

static void a_planted_crossover_lies_in_its_interval(void **state)
{
	find_planted(3, 0.05);
	find_planted(5, 0.1);
	find_planted(20, 0.2);
}

static void equal_costs_hardly_ever_cross(void **state)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(2);
	unsigned int crossings = 0;

	for (int trial = 0; trial < TRIALS; trial++) {
		g_autoptr(GArray) found =
			crossings_of(line(20, 1, 5, 0.3, random), line(20, 1, 5, 0.3, random));

		crossings += found->len;
	}
	assert_true(crossings <= TRIALS / 100);
}

static void exact_counts_cross_exactly_and_may_cross_back(void **state)
{
	struct track *hill = track_new(1, STAGES), *level = track_new(1, STAGES);
	g_autoptr(GArray) found = nullptr;
	const struct crossing *crossings;

	hill->exact = level->exact = true;
	for (int stage = 0; stage < STAGES; stage++) {
		hill->values[stage] = 200 - abs(stage - 150);
		level->values[stage] = 150.5;
	}
	found = crossings_of(hill, level);
	crossings = (const void *)found->data;
	assert_int_equal(found->len, 2);
	assert_float_equal(crossings[0].stage, 100.5, 0.01);
	assert_float_equal(crossings[1].stage, 199.5, 0.01);
	assert_false(crossings[1].first_falls_behind);
}

static void a_lead_that_flickers_is_one_wide_crossover(void **state)
{
	struct track *rising = track_new(1, STAGES), *level = track_new(1, STAGES);
	g_autoptr(GArray) found = nullptr;
	const struct crossing *crossing;

	rising->exact = level->exact = true;
	for (int stage = 0; stage < STAGES; stage++) {
		rising->values[stage] = stage >= 160 || (stage >= 100 && stage < 140) ? 2 : 0.5;
		level->values[stage] = 1;
	}
	found = crossings_of(rising, level);
	crossing = (const void *)found->data;
	assert_int_equal(found->len, 1);
	assert_in_range(crossing->low, 95, 100);
	assert_in_range(crossing->high, 158, 165);
	assert_float_equal(crossing->stage, 100, 2);
}

static void one_timed_repeat_shows_no_crossover(void **state)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(3);
	g_autoptr(GArray) found =
		crossings_of(line(20, 1, 1, 0, random), line(99, 0, 1, 0, random));

	assert_int_equal(found->len, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_planted_crossover_lies_in_its_interval),
		cmocka_unit_test(equal_costs_hardly_ever_cross),
		cmocka_unit_test(exact_counts_cross_exactly_and_may_cross_back),
		cmocka_unit_test(a_lead_that_flickers_is_one_wide_crossover),
		cmocka_unit_test(one_timed_repeat_shows_no_crossover),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
