// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "tests/unit/support/unit.h"

#include "user/tune/hypervolume.h"
#include "user/tune/score.h"

#include <math.h>

static void hypervolume_matches_pagmo(void **state)
{
	g_autofree char *text = nullptr;
	g_auto(GStrv) lines = nullptr;
	size_t checked = 0;

	assert_true(g_file_get_contents("tests/unit/hypervolumes.txt", &text, nullptr, nullptr));
	lines = g_strsplit(g_strchomp(text), "\n", -1);
	for (char **line = lines; *line; line++) {
		double numbers[512] = {};
		size_t count = 0, objectives;

		if (**line == '#')
			continue;
		for (char *next = *line; *next;)
			numbers[count++] = g_ascii_strtod(next, &next);
		objectives = numbers[0];
		assert_true(fabs(hypervolume(numbers + 2 + objectives, (count - 2) / objectives - 1,
					     objectives, numbers + 2) -
				 numbers[1]) <= 1e-12 * numbers[1]);
		checked++;
	}
	assert_int_equal(checked, 21);
}

/* Of the unit cells from -2 to 2 along each axis. */
static size_t count_dominated_cells(const double *points, size_t count, unsigned int objectives)
{
	size_t dominated = 0;

	for (size_t cell = 0; cell < 1U << 2 * objectives; cell++) {
		double corner[MAX_GOALS];
		bool covered = false;

		for (unsigned int i = 0; i < objectives; i++)
			corner[i] = (cell >> 2 * i & 3) - 2.0;
		for (size_t i = 0; i < count; i++)
			covered |= weakly_dominates(points + i * objectives, corner, objectives);
		dominated += covered;
	}
	return dominated;
}

static void hypervolume_counts_cells_even_with_points_past_the_reference(void **state)
{
	static const double reference[] = { 2, 2, 2, 2, 2 };
	struct random random = random_seeded(1);

	for (int round = 0; round < 500; round++) {
		unsigned int objectives = 1 + round % G_N_ELEMENTS(reference);
		size_t count = random_below(&random, 30);
		double points[30 * G_N_ELEMENTS(reference)];

		for (size_t i = 0; i < count * objectives; i++)
			points[i] = random_below(&random, 6) - 2.0;
		assert_true(hypervolume(points, count, objectives, reference) ==
			    count_dominated_cells(points, count, objectives));
	}
}

static void expect_levels(const char *text, const char *expected)
{
	OWNED(knob) knob = knob_parse(text, false, nullptr);
	g_autoptr(GString) levels = g_string_new(nullptr);

	assert_non_null(knob);
	for (size_t i = 0; i < knob->levels->len; i++)
		g_string_append_printf(levels, "%s%s", i ? "|" : "",
				       level_text(knob_level(knob, i)));
	assert_string_equal(levels->str, expected);
}

static void knobs_take_ranges_powers_and_choices(void **state)
{
	static const char *const wrong[] = { "",       "A",	   "A=",       "1A=2",
					     "A=1,,2", "A=4..1",   "A=1..4+0", "A=0..8x2",
					     "A=1..",  "A=1..8:2", "A=1..8x1", "A=0..9999999" };

	expect_levels("A=-2..2", "-2|-1|0|1|2");
	expect_levels("A = 8..30+8", "8|16|24");
	expect_levels("A=1..1000x10,3", "1|3|10|100|1000");
	expect_levels("A=0.1..0.3+0.1", "0.1|0.2|0.3");
	expect_levels("A=b, 2.0,a\\,b,2,../x", "2.0|../x|a,b|b");
	for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++) {
		g_autoptr(GError) error = nullptr;

		assert_null(knob_parse(wrong[i], false, &error));
		assert_int_equal(error->code, ERROR_INPUT);
	}
}

static struct space *space_of(const char *knobs, const char *constraints)
{
	g_auto(GStrv) texts = g_strsplit(knobs, " ", -1);
	OWNED(space) space = space_new();

	for (char **text = texts; *text; text++)
		assert_true(space_add_knob(space, knob_parse(*text, false, nullptr), nullptr));
	return space_settle(space, constraints, nullptr) ? g_steal_pointer(&space) : nullptr;
}

static size_t count_allowed(const char *constraints)
{
	OWNED(space) space = space_of("N=1..6 n=1..2 ORDER=N,kji", constraints);

	return space ? space->listed->len : 0;
}

static void constraints_read_as_in_c(void **state)
{
	assert_int_equal(count_allowed(nullptr), 24);
	assert_int_equal(count_allowed("N % 2 == 0 && n != 1"), 6);
	assert_int_equal(count_allowed("N == 1 || N == 2\nORDER == 'N'"), 4);
	assert_int_equal(count_allowed("N / 4 == 1"), 12);
	assert_int_equal(count_allowed("N * n > 99"), 0);
	assert_int_equal(count_allowed("M > 0"), 0);
	assert_int_equal(count_allowed("1); SELECT (1"), 0);
}

/* ZDT1 on knobs from 0 to 100. Its front is where all knobs but the first are at 30. */
struct bench_problem {
	struct tunable subject;
	GHashTable *asked;
	size_t repeated;
	double lucky; /* the first knob's value whose first reading is far too good; or NaN */
};

static bool measure_problem(struct tunable *subject, const struct config *config,
			    struct reading *reading, GError **error)
{
	struct bench_problem *problem = (struct bench_problem *)subject;
	bool first = g_hash_table_add(problem->asked, space_describe(subject->space, config));
	double x = config->level[0] / 100.0, distance = 1;

	assert_true(space_allows(subject->space, config));
	problem->repeated += !first;
	for (size_t i = 1; i < config->count; i++)
		distance += 3 * fabs(config->level[i] - 30.0) / 100;
	reading->values[0] = x;
	reading->values[1] = -distance * (1 - sqrt(x / distance));
	if (first && config->level[0] == problem->lucky)
		reading->values[1] = 5;
	if (config->count > 1 && config->level[1] > 80)
		reading->failure = "too large";
	return true;
}

struct fixture {
	struct bench_problem problem;
	struct history *history;
	struct race *race;
};

static void run_race(struct fixture *fixture, struct space *space, const char *searches,
		     size_t readings)
{
	struct bench_problem *problem = &fixture->problem;

	problem->subject = (struct tunable){
		"problem", space, { 2, { { "x" }, { "y", true } } }, .measure = measure_problem
	};
	problem->asked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
	fixture->history = history_new(&problem->subject);
	fixture->race = race_new(searches, 0, 1, nullptr);
	assert_true(race_run(fixture->race, fixture->history, 1, readings, nullptr, nullptr));
}

static void fixture_clear(struct fixture *fixture)
{
	race_free(fixture->race);
	history_free(fixture->history);
	space_free(fixture->problem.subject.space);
	g_hash_table_unref(fixture->problem.asked);
}

#define FIXTURE [[gnu::cleanup(fixture_clear)]] struct fixture

static struct score score_of(const struct fixture *fixture, size_t search)
{
	return score_search(fixture->race, search, fixture->race->front, 2);
}

static void searches_keep_to_budget_and_constraints_and_measure_nothing_twice(void **state)
{
	FIXTURE fixture = { .problem.lucky = NAN };

	run_race(&fixture, space_of("A=0..100 B=0..100 C=0..100", "B + C < 150"),
		 "guided:20,rs-gde3:200,nsga2:200,random:200,grid:200", 1);
	assert_int_equal(fixture.problem.repeated, 0);
	for (size_t search = 0; search < 4; search++)
		assert_int_equal(score_of(&fixture, search).evaluations, search ? 200 : 20);
	/* 6 x 6 x 5 points, less the six pairs of B and C whose sum is 150 or more. */
	assert_int_equal(score_of(&fixture, 4).evaluations, 6 * (30 - 6));
}

static void learning_searches_beat_random_ones_with_more_evaluations(void **state)
{
	FIXTURE fixture = { .problem.lucky = NAN };

	run_race(&fixture, space_of("A=0..100 B=0..100 C=0..100 D=0..100 E=0..100", nullptr),
		 "random:1000,guided:60,rs-gde3:900,nsga2:900", 1);
	for (size_t search = 1; search < 4; search++)
		assert_true(score_of(&fixture, search).volume > score_of(&fixture, 0).volume);
}

static void rs_gde3_stops_by_itself(void **state)
{
	FIXTURE fixture = { .problem.lucky = NAN };

	run_race(&fixture, space_of("A=0..5 B=0..100 C=0..100 D=0..100", nullptr), "rs-gde3", 1);
	assert_in_range(score_of(&fixture, 0).evaluations, 100, 3000);
}

static void a_lucky_reading_hides_no_member_of_the_front(void **state)
{
	FIXTURE once = { .problem.lucky = 3 };
	FIXTURE again = { .problem.lucky = 3 };

	run_race(&once, space_of("A=0..9", nullptr), "grid", 1);
	assert_int_equal(once.race->front->len, 4);
	run_race(&again, space_of("A=0..9", nullptr), "grid", 3);
	assert_int_equal(again.race->front->len, 10);
	assert_int_equal(again.problem.repeated, 20);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(hypervolume_matches_pagmo),
		cmocka_unit_test(hypervolume_counts_cells_even_with_points_past_the_reference),
		cmocka_unit_test(knobs_take_ranges_powers_and_choices),
		cmocka_unit_test(constraints_read_as_in_c),
		cmocka_unit_test(searches_keep_to_budget_and_constraints_and_measure_nothing_twice),
		cmocka_unit_test(learning_searches_beat_random_ones_with_more_evaluations),
		cmocka_unit_test(rs_gde3_stops_by_itself),
		cmocka_unit_test(a_lucky_reading_hides_no_member_of_the_front),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
