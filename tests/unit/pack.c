// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The scheduler, against an exhaustive search over every pass and counter. */
#include "user/events/pack.h"

#include "common/pmu/pmu.h"
#include "tests/unit/support/unit.h"
#include "user/events/cpus.h"

#define MOST_EVENTS 9
#define FIRST_FIXED 8
#define ALL_GENERAL 0xffU
#define OFFCORE 0x01b7
#define FLOPS 0x0103
#define PLAIN 0x00c4

struct trial_pass {
	uint32_t busy; /* programmable counters, then fixed ones */
	unsigned int offcore;
};

struct problem {
	struct pmc_pmu pmu;
	struct placement events[MOST_EVENTS];
	size_t count;
};

/* Takes from @pass what @event needs on @counter, if that is free. */
static bool occupy(struct trial_pass *pass, const struct encoding *event, unsigned int counter)
{
	uint32_t allowed = event->general | event->fixed << FIRST_FIXED, needed = 1U << counter;

	if (event->select == FLOPS)
		needed = counter % 2 ? UINT32_MAX : 3U << counter;
	if (needed & ~allowed)
		return false;
	if (event->alone)
		needed = ALL_GENERAL;
	if (needed & pass->busy || (event->select == OFFCORE && ++pass->offcore > 2))
		return false;
	pass->busy |= needed;
	return true;
}

static bool fits(const struct problem *problem, size_t next, struct trial_pass *passes,
		 size_t pass_count, size_t used)
{
	const struct placement *event = &problem->events[next];

	if (next == problem->count)
		return true;
	if (event->everywhere)
		return fits(problem, next + 1, passes, pass_count, used);
	/* Empty passes are alike, so only the first is tried. */
	for (size_t pass = 0; pass < MIN(used + 1, pass_count); pass++) {
		for (unsigned int counter = 0; counter < FIRST_FIXED + PMU_MAX_FIXED; counter++) {
			struct trial_pass before = passes[pass];

			if (occupy(&passes[pass], &event->encoding, counter) &&
			    fits(problem, next + 1, passes, pass_count, MAX(used, pass + 1)))
				return true;
			passes[pass] = before;
		}
	}
	return false;
}

/* The first event may ride in every pass, on any counter of its own. */
static bool can_be_done(const struct problem *problem, size_t pass_count)
{
	bool rides = problem->events[0].everywhere;

	for (unsigned int counter = 0; counter < (rides ? FIRST_FIXED + PMU_MAX_FIXED : 1);
	     counter++) {
		struct trial_pass passes[MOST_EVENTS] = {};
		bool seated = true;

		for (size_t pass = 0; rides && pass < pass_count; pass++)
			seated = occupy(&passes[pass], &problem->events[0].encoding, counter);
		if (seated && fits(problem, 0, passes, pass_count, 0))
			return true;
	}
	return false;
}

static void expect_sound_pass(const struct problem *problem, size_t number)
{
	struct trial_pass trial = {};
	struct pmc_pass pass = {};

	for (const struct placement *event = problem->events;
	     event < problem->events + problem->count; event++) {
		if (!event->everywhere && event->pass != number)
			continue;
		assert_true(occupy(&trial, &event->encoding,
				   event->counter.index + event->counter.fixed * FIRST_FIXED));
		assert_int_equal(event->counter.extra, event->encoding.extra);
		pass.counters[pass.count++] = event->counter;
	}
	assert_null(pmu_check_pass(&problem->pmu, &pass));
}

static void expect_fewest_passes(struct problem *problem)
{
	bool rides = problem->events[0].everywhere;
	size_t passes = pack(&problem->pmu, problem->events, problem->count);

	assert_in_range(passes, 1, problem->count);
	assert_int_equal(problem->events[0].everywhere, rides);
	for (size_t i = 0; i < problem->count; i++)
		assert_in_range(problem->events[i].pass, 0, passes - 1);
	for (size_t pass = 0; pass < passes; pass++)
		expect_sound_pass(problem, pass);
	assert_true(can_be_done(problem, passes));
	assert_false(passes > 1 && can_be_done(problem, passes - 1));
}

static struct encoding random_intel_event(GRand *random, size_t number)
{
	struct encoding event = { PLAIN, .general = g_rand_int_range(random, 1, 16) };

	switch (g_rand_int_range(random, 0, 8)) {
	case 0:
		event.alone = true;
		break;
	case 1:
		event.fixed = 1 << g_rand_int_range(random, 0, PMU_MAX_FIXED);
		break;
	case 2:
	case 3:
	case 4:
		event = (struct encoding){ OFFCORE, number + 1, 0xf };
		break;
	default:
		break;
	}
	return event;
}

static void intel_with_any_constraints_offcore_and_events_that_count_alone(void **state)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);

	for (unsigned int round = 0; round < fuzz_rounds(1000); round++) {
		struct problem problem = { .count = g_rand_int_range(random, 1, MOST_EVENTS + 1) };

		cpus_find("skylake", &problem.pmu, nullptr);
		for (size_t i = 0; i < problem.count; i++)
			problem.events[i].encoding = random_intel_event(random, i);
		if (round % 2)
			problem.events[0] = (struct placement){ { 0xc0, 0, 0xf, 1 }, true };
		expect_fewest_passes(&problem);
	}
}

static void amd_with_pairs_and_with_counters_that_others_hold(void **state)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(2);

	for (unsigned int round = 0; round < fuzz_rounds(200); round++) {
		struct problem problem = { .count = g_rand_int_range(random, 1, MOST_EVENTS - 1) };

		cpus_find("zen4", &problem.pmu, nullptr);
		problem.pmu.general >>= g_rand_int_range(random, 0, 4);
		for (size_t i = 0; i < problem.count; i++)
			problem.events[i].encoding =
				(struct encoding){ g_rand_boolean(random) ? FLOPS : PLAIN, 0,
						   problem.pmu.general };
		if (round % 2)
			problem.events[0] =
				(struct placement){ { 0xc0, 0, problem.pmu.general }, true };
		expect_fewest_passes(&problem);
	}
}

static void a_rider_gives_way_to_an_event_that_needs_its_only_counter(void **state)
{
	struct placement events[] = { { { 0xc0, 0, 1 }, true }, { { PLAIN, 0, 1 } } };
	struct pmc_pmu pmu;

	cpus_find("zen4", &pmu, nullptr);
	assert_int_equal(pack(&pmu, events, 2), 2);
	assert_false(events[0].everywhere);
	assert_int_not_equal(events[0].pass, events[1].pass);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(intel_with_any_constraints_offcore_and_events_that_count_alone),
		cmocka_unit_test(amd_with_pairs_and_with_counters_that_others_hold),
		cmocka_unit_test(a_rider_gives_way_to_an_event_that_needs_its_only_counter),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
