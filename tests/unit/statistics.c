// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Quantiles, intervals and tests, against published values, brute force and simulation. */
#include "tests/unit/support/synthetic.h"
#include "tests/unit/support/unit.h"
#include "user/report/analysis/channels.h"
#include "user/results/verdict.h"

#include <math.h>

#define TRIALS 2000

static void quantiles_agree_with_sorting(void **state)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);

	for (size_t count = 1; count < 300; count++) {
		g_autofree double *values = g_new(double, count), *sorted = nullptr;
		size_t percent = g_rand_int_range(random, 1, 100), rank = percent * count / 100;

		for (size_t i = 0; i < count; i++)
			values[i] = g_rand_int_range(random, -5, count % 2 ? 5 : 5000);
		sorted = g_memdup2(values, count * sizeof(*values));
		sort_values(sorted, count);
		assert_true(quantile(values, count, percent / 100.0) ==
			    (percent * count % 100 ? sorted[rank]
						   : (sorted[rank - 1] + sorted[rank]) / 2));
	}
}

static void gaps_count_towards_no_figure(void **state)
{
	struct statistics figures;

	assert_true(statistics_of((double[]){ 4, NAN, -2, 10 }, 4, &figures, nullptr));
	assert_true(figures.gaps == 1 && figures.total == 12 && figures.mean == 4);
	assert_true(figures.min == -2 && figures.median == 4 && figures.max == 10);
	assert_true(statistics_of((double[]){ NAN }, 1, &figures, nullptr));
	assert_true(isnan(figures.total) && isnan(figures.median));
}

static void intervals_use_the_tables_of_students_t(void **state)
{
	static const double table[][2] = {
		{ 1, 12.7062 }, { 2, 4.3027 }, { 4, 2.7764 }, { 10, 2.2281 }, { 120, 1.9799 }
	};

	for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
		assert_float_equal(estimate_interval((struct estimate){ 0, 1, table[i][0] }).high,
				   table[i][1], 1e-4);
}

/* Student's data on sleep, as R's t.test() treats them. */
static void welchs_test_matches_r(void **state)
{
	double first[] = { 0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2 };
	double second[] = { 1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4 };
	struct estimate difference =
		estimate_difference(trimmed_mean(first, 10, 0), trimmed_mean(second, 10, 0));

	assert_float_equal(difference.freedom, 17.776, 1e-3);
	assert_float_equal(estimate_p(difference), 0.07939, 1e-5);
	assert_float_equal(estimate_interval(difference).low, -3.3654832, 1e-5);
}

/* Hollander and Wolfe's depression scores: V = 40 of 45. */
static void wilcoxons_test_matches_r(void **state)
{
	const double differences[] = { 0.952, -0.147, 1.022, 0.43, 0.62, 0.59, 0.49, -0.08, 0.01 };
	double effect;

	assert_float_equal(signed_rank_p(differences, 9, &effect), 0.03906, 1e-5);
	assert_float_equal(effect, (40 - 5) / 45.0, 1e-6);
}

static double signed_ranks(const double *values, size_t count, unsigned int flips)
{
	double sum = 0;

	for (size_t i = 0; i < count; i++) {
		double rank = 0.5;

		for (size_t j = 0; j < count; j++)
			rank += fabs(values[j]) == fabs(values[i])
					? 0.5
					: fabs(values[j]) < fabs(values[i]);
		sum += (values[i] > 0) != (flips >> i & 1) ? rank : -rank;
	}
	return fabs(sum);
}

static void wilcoxons_test_is_exact_with_ties(void **state)
{
	const double values[] = { 1, 1, -1, 2, 3, 3, -3, 4, 5, 5, /* dropped: */ 0 };
	double as_extreme = 0, effect;

	for (unsigned int flips = 0; flips < 1024; flips++)
		as_extreme += signed_ranks(values, 10, flips) >= signed_ranks(values, 10, 0);
	assert_float_equal(signed_rank_p(values, 11, &effect), as_extreme / 1024, 1e-7);
}

static void holms_correction_steps_down(void **state)
{
	double p[] = { 0.01, 0.04, NAN, 0.03, 0.005 };

	holm_adjust(p, 5);
	assert_float_equal(p[0], 0.03, 1e-7);
	assert_float_equal(p[1], 0.06, 1e-7);
	assert_true(isnan(p[2]));
	assert_float_equal(p[3], 0.06, 1e-7);
	assert_float_equal(p[4], 0.02, 1e-7);
}

static void cliffs_delta_counts_pairs(void **state)
{
	/* Of six pairs, four are above, one is tied and one is below. */
	assert_float_equal(cliffs_delta((double[]){ 2, 3, 5 }, 3, (double[]){ 1, 3 }, 2), 0.5,
			   1e-7);
}

struct tally {
	double cost_covered, ratio_covered, winners; /* shares of the trials */
};

static bool holds(struct interval interval, double truth)
{
	return interval.low <= truth && truth <= interval.high;
}

static void add_run(GPtrArray *digests, struct synthetic order, const char *name, double cost)
{
	OWNED(measurement) run = nullptr;

	order.workload = name;
	order.events[0] = (struct synthetic_event){ "cycles", cost };
	run = synthetic_measurement(&order);
	g_ptr_array_add(digests, digest_new(run, nullptr));
}

/* a truly costs 100, and b @ratio times that. Seeds differ by more than the workloads do. */
static struct tally simulate(unsigned int seeds, size_t repeats, double noise, double ratio)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(seeds * 1000 + repeats);
	struct synthetic order = { .repeats = repeats, .noise = noise, .random = random };
	struct tally tally = {};

	for (int trial = 0; trial < TRIALS; trial++) {
		g_autoptr(GPtrArray) digests = digest_array_new();
		OWNED(study) study = nullptr;
		OWNED(verdict) verdict = nullptr;

		for (order.seed = 0; order.seed < seeds; order.seed++) {
			double cost = 100 * exp(seeds > 1 ? standard_normal(random) : 0);

			add_run(digests, order, "a", cost);
			add_run(digests, order, "b", cost * ratio);
		}
		study = study_new(digests);
		verdict = verdict_new(study->scenarios->pdata[0], nullptr, "a");
		for (const struct standing *one = verdict->standings; one < verdict->standings + 2;
		     one++) {
			if (one->entrant == verdict->reference)
				tally.cost_covered += holds(one->cost, 100) / (double)TRIALS;
			else
				tally.ratio_covered +=
					holds(one->comparison.ratio, ratio) / (double)TRIALS;
		}
		tally.winners += !!verdict->winner / (double)TRIALS;
	}
	print_message("%u seeds, %zu repeats: costs %.3f, ratios %.3f, winners %.3f\n", seeds,
		      repeats, tally.cost_covered, tally.ratio_covered, tally.winners);
	return tally;
}

/* The simulation's own error is 0.005. Welch's interval is known to be wide for few repeats. */
static void assert_covers(struct tally tally)
{
	assert_float_equal(tally.cost_covered, 0.95, 0.015);
	assert_float_equal(tally.ratio_covered, 0.96, 0.025);
}

static void intervals_from_repeats_cover_at_their_rate(void **state)
{
	assert_covers(simulate(1, 3, 0.1, 1.5));
	assert_covers(simulate(1, 5, 0.1, 1.5));
	assert_covers(simulate(1, 10, 0.1, 1.5));
	assert_covers(simulate(1, 30, 0.1, 1.5));
}

static void intervals_from_seeds_cover_and_are_paired(void **state)
{
	struct tally tally = simulate(6, 1, 0.05, 1.3);

	assert_covers(tally);
	assert_true(tally.winners > 0.99);
}

static void identical_workloads_give_no_winner(void **state)
{
	assert_true(simulate(1, 5, 0.01, 1).winners < 0.002);
	assert_true(simulate(1, 5, 0.3, 1).winners < 0.05);
	assert_true(simulate(5, 1, 0.1, 1).winners < 0.05);
}

static char *sentence_for(const char *event, double first, double second, bool emulated)
{
	g_autoptr(GPtrArray) digests = digest_array_new();
	OWNED(measurement)
	a = synthetic_measurement(
		&(struct synthetic){ "a", { { event, first } }, .emulated = emulated });
	OWNED(measurement)
	b = synthetic_measurement(
		&(struct synthetic){ "b", { { event, second } }, .emulated = emulated });
	OWNED(study) study = nullptr;
	OWNED(verdict) verdict = nullptr;

	g_ptr_array_add(digests, digest_new(a, nullptr));
	g_ptr_array_add(digests, digest_new(b, nullptr));
	study = study_new(digests);
	verdict = verdict_new(study->scenarios->pdata[0], nullptr, nullptr);
	return g_steal_pointer(&verdict->sentence);
}

static void only_exact_counts_need_no_repeats(void **state)
{
	g_autofree char *close = sentence_for("instructions", 1001, 1000, true);
	g_autofree char *equal = sentence_for("instructions", 7, 7, false);
	g_autofree char *timed = sentence_for("cycles", 1, 1000, false);
	g_autofree char *emulated = sentence_for("cycles", 1, 1000, true);

	assert_string_equal(close, "b wins on instructions: a costs 0.1% more.");
	assert_true(g_str_has_suffix(equal, "the counts are equal."));
	assert_true(g_str_has_prefix(timed, "No verdict: one repeat"));
	assert_true(g_str_has_prefix(emulated, "No verdict: of emulated"));
}

static void one_repeat_below_the_overhead_leaves_the_ratio(void **state)
{
	g_autoptr(GPtrArray) digests = digest_array_new();
	OWNED(study) study = nullptr;
	OWNED(verdict) verdict = nullptr;

	add_run(digests, (struct synthetic){ .repeats = 5 }, "a", 10);
	add_run(digests, (struct synthetic){ .repeats = 5 }, "b", 30);
	((struct digest *)digests->pdata[0])->run->series->repeat_totals[2] = -1;
	study = study_new(digests);
	verdict = verdict_new(study->scenarios->pdata[0], nullptr, nullptr);
	assert_float_equal(verdict->standings[1].comparison.ratio.value, 3, 1e-6);
}

static void channels_are_found_among_outliers(void **state)
{
	double values[1000];
	g_autoptr(GArray) channels = nullptr;
	const struct channel *found;

	for (int i = 0; i < 1000; i++)
		values[i] = i % 100 == 1 ? 5000 + i : (i % 4 ? 107 : 160) + i % 3 - 1;
	channels = channels_of(values, 1000);
	found = (const void *)channels->data;
	assert_int_equal(channels->len, 2);
	assert_true(found[0].value == 107 && found[0].share == 0.74);
	assert_true(found[1].value == 160 && found[1].share == 0.25);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(quantiles_agree_with_sorting),
		cmocka_unit_test(gaps_count_towards_no_figure),
		cmocka_unit_test(intervals_use_the_tables_of_students_t),
		cmocka_unit_test(welchs_test_matches_r),
		cmocka_unit_test(wilcoxons_test_matches_r),
		cmocka_unit_test(wilcoxons_test_is_exact_with_ties),
		cmocka_unit_test(holms_correction_steps_down),
		cmocka_unit_test(cliffs_delta_counts_pairs),
		cmocka_unit_test(intervals_from_repeats_cover_at_their_rate),
		cmocka_unit_test(intervals_from_seeds_cover_and_are_paired),
		cmocka_unit_test(identical_workloads_give_no_winner),
		cmocka_unit_test(only_exact_counts_need_no_repeats),
		cmocka_unit_test(one_repeat_below_the_overhead_leaves_the_ratio),
		cmocka_unit_test(channels_are_found_among_outliers),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
