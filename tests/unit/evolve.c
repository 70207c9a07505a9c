// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The test problems against pagmo, their maths against libm, and ranking against brute force. */
#include "user/population/evolve/maths.h"
#include "user/population/evolve/problem.h"
#include "user/population/evolve/ranking.h"
#include "user/population/population.h"

#include "tests/unit/support/unit.h"

#include <math.h>
#include <string.h>

#define VECTORS "tests/unit/problems.txt"
#define STEPS 10000 /* in which that file divides a variable's range */
#define MOST_RANKED 150

static void expect_close(double got, double expected, double tolerance, const char *what)
{
	if (!(fabs(got - expected) <= tolerance * MAX(1, fabs(expected))))
		fail_msg("%s gave %.17g, not %.17g", what, got, expected);
}

static void check_vector(char *line, bool as_published)
{
	char *next = strchr(line, ' ');
	struct problem problem [[gnu::cleanup(problem_clear)]] = { .as_published = as_published };
	const struct bounds *bounds = &problem.bounds;
	double x[MAX_VARIABLES], f[MAX_OBJECTIVES];

	*next++ = '\0';
	problem.objectives = strtoul(next, &next, 10);
	problem.bounds.count = strtoul(next, &next, 10);
	problem.position = strtoul(next, &next, 10);
	assert_true(problem_init(&problem, line, nullptr));
	for (size_t i = 0; i < bounds->count; i++)
		x[i] = bounds->lower[i] +
		       (bounds->upper[i] - bounds->lower[i]) * strtod(next, &next) / STEPS;
	problem.suite->evaluate(&problem, x, f);
	for (unsigned int i = 0; i < problem.objectives; i++)
		expect_close(f[i], strtod(next, &next), 1e-12, line);
	assert_string_equal(next, "");
}

static void problems_give_pagmos_values(void **state)
{
	g_autofree char *text = nullptr;
	g_auto(GStrv) lines = nullptr;
	size_t checked = 0;

	assert_true(g_file_get_contents(VECTORS, &text, nullptr, nullptr));
	lines = g_strsplit(text, "\n", -1);
	for (char **line = lines; *line; line++) {
		if (g_ascii_isalpha(**line)) {
			check_vector(*line, false);
			checked++;
		}
	}
	assert_int_equal(checked, 348);
}

/* pymoo 0.6.1 computed these, in cases where pagmo departs from the paper. */
static void wfg_as_published_gives_pymoos_values(void **state)
{
	char vectors[][100] = {
		"wfg6 2 8 5 1234 8765 4321 2468 9753 3141 5926 5358 2.2087223358703501 1.548188662593335",
		"wfg8 2 8 5 1234 8765 4321 2468 9753 3141 5926 5358 1.9646605769314083 3.1719029487647257",
		"wfg9 2 8 5 1234 8765 4321 2468 9753 3141 5926 5358 1.7781564797077838 4.4437636530147007",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(vectors); i++)
		check_vector(vectors[i], true);
}

static void portable_maths_agrees_with_libm(void **state)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);

	for (int i = 0; i < 20000; i++) {
		double x = g_rand_double_range(random, -70, 70), y = g_rand_double(random);

		expect_close(sin_pi(x), sinl(M_PIl * x), 1e-15, "sin_pi");
		expect_close(cos_pi(x), cosl(M_PIl * x), 1e-15, "cos_pi");
		expect_close(exponential(x) / exp(x), 1, 1e-15, "exponential");
		expect_close(logarithm(exp(10 * x)), log(exp(10 * x)), 1e-15, "logarithm");
		expect_close(power(y, fabs(x)), pow(y, fabs(x)), 1e-15, "power");
		expect_close(power(y, i % 101), pow(y, i % 101), 1e-14, "a whole power");
	}
}

/* By the definition: one front behind the last of its dominators. */
static void expect_fronts(const struct ranking *ranking, const double *points, unsigned int width)
{
	for (size_t i = 0; i < ranking->count; i++) {
		uint32_t front = 0;

		for (size_t j = 0; j < ranking->count; j++) {
			unsigned int better = 0, worse = 0;

			for (unsigned int k = 0; k < width; k++) {
				better += points[j * width + k] < points[i * width + k];
				worse += points[j * width + k] > points[i * width + k];
			}
			if (better && !worse)
				front = MAX(front, ranking->front[j] + 1);
		}
		assert_int_equal(ranking->front[i], front);
	}
}

static void ranking_matches_brute_force(void **state)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(2);

	for (int round = 0; round < 100; round++) {
		unsigned int width = 1 + round % 5, levels = g_rand_int_range(random, 2, 40);
		size_t count = g_rand_int_range(random, 1, MOST_RANKED + 1);
		OWNED(ranking) ranking = ranking_new(MOST_RANKED, width, nullptr);
		g_autofree double *points = g_new(double, (count * width));

		for (size_t i = 0; i < count * width; i++)
			points[i] = 1.0 / g_rand_int_range(random, 0, levels);
		ranking_sort(ranking, points, count);
		expect_fronts(ranking, points, width);
	}
}

static void survivors_are_the_best_fronts_then_the_least_crowded(void **state)
{
	static const double points[] = { 9, 9, 0, 8, 1, 7, 2, 6, 6, 2, 8, 0, -1, -1 };
	static const uint32_t expected[] = { 6, 1, 5, 4 };
	OWNED(ranking) ranking = ranking_new(7, 2, nullptr);
	uint32_t chosen[4];

	ranking_sort(ranking, points, 7);
	ranking_select(ranking, 4, chosen);
	assert_memory_equal(chosen, expected, sizeof(chosen));
	assert_true(ranking->crowding[2] == 2 * 2 / 8.0 && ranking->crowding[4] == 2 * 6 / 8.0);
}

static struct population *evolve(struct evolution evolution)
{
	g_autoptr(GError) error = nullptr;
	struct population *population = population_load(
		&(struct population_source){ .evolution = evolution }, nullptr, &error);

	if (!population)
		fail_msg("%s", error->message);
	return population;
}

static double squared_distance(const double *point, unsigned int objectives, double centre)
{
	double sum = 0;

	for (unsigned int i = 0; i < objectives; i++)
		sum += (point[i] - centre) * (point[i] - centre);
	return sum;
}

/* DTLZ2's front is the unit sphere, and a random solution lies at about 1.8. */
static void every_optimiser_nears_the_true_front(void **state)
{
	static const struct evolution runs[] = {
		{ "nsga2", "dtlz2", .objectives = 2, .size = 24 },
		{ "moead", "dtlz2", .objectives = 2, .size = 24 },
		{ "gde3", "dtlz2", .objectives = 2, .size = 24 },
		{ "ihs", "dtlz2", "evaluations=24", .objectives = 2, .size = 24 },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
		OWNED(population) population = evolve(runs[i]);
		double mean = 0;

		for (size_t j = population->count - 24; j < population->count; j++)
			mean += sqrt(squared_distance(population->points + 2 * j, 2, 0)) / 24;
		expect_close(mean, 1, 0.05, runs[i].optimiser);
	}
}

static void every_optimiser_takes_every_problem(void **state)
{
	static const char *const optimisers[] = { "NSGA-II", "MOEA/D", "IHS", "GDE3" };
	static const struct suite *const suites[] = { &dtlz_suite, &zdt_suite, &wfg_suite };

	for (size_t i = 0; i < G_N_ELEMENTS(optimisers) * G_N_ELEMENTS(suites); i++) {
		const struct suite *suite = suites[i % G_N_ELEMENTS(suites)];

		for (const char *number = suite->numbers; *number; number++) {
			g_autofree char *problem = g_strdup_printf("%s%c", suite->name, *number);
			OWNED(population)
			population =
				evolve((struct evolution){ optimisers[i / G_N_ELEMENTS(suites)],
							   problem, .size = 28, .generations = 5 });

			assert_int_equal(population->count, 28 * 5);
			for (size_t j = 0; j < population->count * population->objectives; j++)
				assert_true(isfinite(population->points[j]));
		}
	}
}

/* With four objectives, volume grows as the square of the squared radius. */
static void the_sphere_stream_fills_its_shell_evenly(void **state)
{
	OWNED(population)
	population = evolve((struct evolution){ "sphere", .parameters = "thickness=0.5",
						.objectives = 4, .generations = 10 });
	size_t inner_half = 0;

	for (size_t i = 0; i < population->count; i++) {
		double squares = squared_distance(population->points + 4 * i, 4, 1);

		assert_true(squares >= 0.5 && squares <= 1);
		inner_half += squares * squares < (0.25 + 1) / 2;
	}
	assert_in_range(inner_half, 4850, 5150);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(problems_give_pagmos_values),
		cmocka_unit_test(wfg_as_published_gives_pymoos_values),
		cmocka_unit_test(portable_maths_agrees_with_libm),
		cmocka_unit_test(ranking_matches_brute_force),
		cmocka_unit_test(survivors_are_the_best_fronts_then_the_least_crowded),
		cmocka_unit_test(every_optimiser_nears_the_true_front),
		cmocka_unit_test(every_optimiser_takes_every_problem),
		cmocka_unit_test(the_sphere_stream_fills_its_shell_evenly),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
