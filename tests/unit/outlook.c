// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "tests/unit/support/unit.h"

#include "user/tune/search/outlook.h"

#define GOALS 2
#define CANDIDATES 3

static void undoing_a_warp_gives_the_value_back(void **state)
{
	const struct warp warps[] = { { 3, 0, 1, 2 }, { 3, 0.5, -1, 4 }, { -9, -1.0 / 90, 2, 3 } };

	for (size_t i = 0; i < G_N_ELEMENTS(warps); i++)
		for (int value = 2; value < 50; value += 7)
			assert_true(fabs(warp_undo(&warps[i], warp_apply(&warps[i], value)) -
					 value) < 1e-9);
}

/* The front so far is (2, 6) and (6, 2). The forecasts are certain; the last is of failure. */
static struct extent outlook_of(float means[GOALS + 1][CANDIDATES])
{
	const struct candidate candidates[CANDIDATES] = { { 0 }, { 1 }, { 2 } };
	struct evaluation members[] = { { .first = { 2, 6 } }, { .first = { 6, 2 } } };
	double parameters[MODEL_WEIGHTS] = {};
	float variances[CANDIDATES] = {};
	struct model model = { { .deviation = 1 }, parameters };
	struct forecast forecasts[GOALS + 1], *pointers[GOALS + 1];
	OWNED(front) front = front_new(GOALS, BY_FIRST);
	struct attempt attempt = { .goals = GOALS, .random = random_seeded(1), .front = front };

	for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
		g_ptr_array_add(front->members, &members[i]);
	for (size_t i = 0; i <= GOALS; i++) {
		forecasts[i] = (struct forecast){ &model, .mean = means[i], .variance = variances };
		pointers[i] = &forecasts[i];
	}
	return outlook_draw(&attempt, pointers, candidates, CANDIDATES);
}

static void expect_box(struct extent extent, const double *ideal, const double *nadir)
{
	assert_memory_equal(extent.ideal, ideal, GOALS * sizeof(double));
	assert_memory_equal(extent.nadir, nadir, GOALS * sizeof(double));
}

static void only_draws_that_stay_on_the_front_widen_the_box(void **state)
{
	float means[][CANDIDATES] = { { 1, 1, 50 }, { 20, 9, 3 }, {} };

	expect_box(outlook_of(means), (double[]){ 1, 2 }, (double[]){ 6, 9 });
}

static void the_box_holds_members_that_a_draw_dominates(void **state)
{
	float means[][CANDIDATES] = { { 1, 7, 7 }, { 0, 7, 7 }, {} };

	expect_box(outlook_of(means), (double[]){ 1, 0 }, (double[]){ 6, 6 });
}

static void the_box_grows_by_at_most_its_width(void **state)
{
	float means[][CANDIDATES] = { { -90, 7, 7 }, { 90, 7, 7 }, {} };

	expect_box(outlook_of(means), (double[]){ -2, 2 }, (double[]){ 6, 10 });
}

static void draws_that_fail_or_overflow_are_left_out(void **state)
{
	float means[][CANDIDATES] = { { 0, 1, 8 }, { 0, INFINITY, 1 }, { 1, 0, 0 } };

	expect_box(outlook_of(means), (double[]){ 2, 1 }, (double[]){ 8, 6 });
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(undoing_a_warp_gives_the_value_back),
		cmocka_unit_test(only_draws_that_stay_on_the_front_widen_the_box),
		cmocka_unit_test(the_box_holds_members_that_a_draw_dominates),
		cmocka_unit_test(the_box_grows_by_at_most_its_width),
		cmocka_unit_test(draws_that_fail_or_overflow_are_left_out),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
