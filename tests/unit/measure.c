// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Planning, turn-taking and reduction, against a backend whose every count is known. */
#include "tests/unit/support/unit.h"
#include "user/measure/contender.h"

#include <math.h>
#include <sys/stat.h>

#define OPERATIONS 100
#define CONTENDERS 3
#define PROBE_COST 10
#define BATCH_COST 15
#define LOOP_COST 7 /* for each operation of a batch */
#define NOISE 100000
#define WINDOW_TICKS 1000000
#define UNLUCKY 5 /* the operation that is disturbed */
#define ZONE "class/powercap/intel-rapl:0/"

/* Operation i costs i, so a replay costs this. */
#define TOTAL (OPERATIONS * (OPERATIONS - 1) / 2.0)

struct fixture {
	struct backend backend;
	struct observer observer;
	struct heat heat;
	struct job job;
	struct image images[CONTENDERS];
	struct trial trials[CONTENDERS];
	struct contender contenders[CONTENDERS];
	struct event event;
	struct pass passes[2];
	struct schedule schedule;
	struct rehearsal rehearsal;
	uint32_t ticks[OPERATIONS];

	unsigned int disturbed_replays; /* how many more have UNLUCKY disturbed */
	uint32_t disturbance;
	const struct image *crashing, *refused;
	uint64_t second_pass_extra;
	GString *order, *notices;
};

static uint64_t take_sample(struct fixture *fixture, const struct step *step,
			    const struct pmc_stretch *stretch, uint64_t next,
			    struct pmc_sample *sample)
{
	uint32_t length = stretch->operations;
	uint64_t count = length == 1 ? PROBE_COST : BATCH_COST + LOOP_COST * length;

	for (uint32_t i = 0; stretch->action != PMC_CALIBRATE && i < length; i++) {
		count += next + i +
			 (step->pass == &fixture->passes[1] ? fixture->second_pass_extra : 0);
		if (next + i == UNLUCKY && step->pass->count && fixture->disturbed_replays) {
			fixture->disturbed_replays--;
			sample->flags = fixture->disturbance;
			count += NOISE;
		}
	}
	if (step->pass->count)
		sample->counts[0] = count;
	return stretch->action == PMC_MEASURE ? next + length : next;
}

static struct pmc_replay *replay_step(struct fixture *fixture, const struct step *step)
{
	const struct pmc_stretch *script = (const void *)step->script->data;
	struct pmc_replay *replay = g_malloc0(pmc_replay_size(1, 10000));
	uint64_t next = 0;

	replay->counters = step->pass->count;
	for (const struct pmc_stretch *at = script; at < script + step->script->len; at++) {
		if (at->action == PMC_SKIP)
			next += at->count;
		for (uint64_t i = 0; at->action >= PMC_MEASURE && i < at->count; i++)
			next = take_sample(fixture, step, at, next,
					   pmc_replay_sample(replay, replay->samples++));
	}
	return replay;
}

static bool run_steps(struct backend *backend, const struct step *steps, size_t count,
		      struct replay_sink *sink, GError **error)
{
	struct fixture *fixture = (struct fixture *)backend;

	for (const struct step *step = steps; step < steps + count; step++) {
		if (step->image == fixture->refused) {
			g_set_error(error, PMC_ERROR, ERROR_FAILED, "the plan is refused");
			return false;
		}
	}
	for (const struct step *step = steps; step < steps + count; step++) {
		g_autofree struct pmc_replay *replay = replay_step(fixture, step);

		if (step->image == fixture->crashing && step->pass->count) {
			sink->culprit = step;
			g_set_error(error, PMC_ERROR, ERROR_FAILED, "it crashed");
			return false;
		}
		g_string_append(fixture->order, step->pass->count ? step->image->name : ".");
		if (!sink->take(sink, replay, error))
			return false;
	}
	return true;
}

static void keep_notice(struct observer *observer, const char *text)
{
	struct fixture *fixture = (void *)((char *)observer - offsetof(struct fixture, observer));

	g_string_append(fixture->notices, text);
}

static bool go_on(struct observer *observer [[maybe_unused]], const char *activity [[maybe_unused]],
		  double done [[maybe_unused]])
{
	return true;
}

static int set_up(void **state)
{
	static char *const names[CONTENDERS] = { "a", "b", "c" };
	struct fixture *fixture = *state = g_new0(struct fixture, 1);

	fixture->backend = (struct backend){ .name = "known", .run = run_steps };
	fixture->observer = (struct observer){ keep_notice, go_on };
	fixture->heat = (struct heat){ fixture->contenders,	 1,
				       &fixture->backend,	 .tsc_ghz = 1,
				       .policy = BENCH_CARRY_ON, .observer = &fixture->observer };
	fixture->job =
		(struct job){ .workload = "known", .backend = "kernel", .operations = OPERATIONS };
	fixture->event = (struct event){ .name = "instructions", .unit = "" };
	fixture->passes[0] = fixture->passes[1] = (struct pass){ 1, { &fixture->event } };
	fixture->schedule = (struct schedule){ 1, &fixture->event, 1, fixture->passes };
	fixture->rehearsal.ticks = fixture->ticks;
	fixture->disturbance = PMC_SAMPLE_INTERRUPTED;
	fixture->order = g_string_new(nullptr);
	fixture->notices = g_string_new(nullptr);
	/* Batches of many lengths, down to one. */
	for (size_t i = 0; i < OPERATIONS; i++)
		fixture->ticks[i] = WINDOW_TICKS / (OPERATIONS - i);
	for (size_t i = 0; i < CONTENDERS; i++) {
		fixture->images[i].name = names[i];
		fixture->contenders[i] = (struct contender){
			&fixture->trials[i], &fixture->job, .image = &fixture->images[i],
			&fixture->schedule,  OPERATIONS,    &fixture->rehearsal,
		};
	}
	return 0;
}

static int tear_down(void **state)
{
	struct fixture *fixture = *state;

	for (size_t i = 0; i < CONTENDERS; i++) {
		fixture->contenders[i].schedule = nullptr;
		fixture->contenders[i].rehearsal = nullptr;
		contender_clear(&fixture->contenders[i]);
		trial_clear(&fixture->trials[i]);
	}
	g_string_free(fixture->order, true);
	g_string_free(fixture->notices, true);
	g_free(fixture);
	return 0;
}

/* Gives the first contender's series. */
static const struct series *measure(struct fixture *fixture)
{
	for (size_t i = 0; i < fixture->heat.count; i++)
		assert_true(contender_plan(&fixture->contenders[i], &fixture->heat, nullptr));
	assert_true(heat_replay(&fixture->heat, nullptr));
	for (size_t i = 0; i < fixture->heat.count; i++)
		if (!contender_failed(&fixture->contenders[i]))
			assert_true(
				contender_record(&fixture->contenders[i], &fixture->heat, nullptr));
	return fixture->trials[0].measurement->series;
}

static void the_probes_cost_is_subtracted_and_raw_counts_are_kept(void **state)
{
	const struct series *series = measure(*state);

	assert_true(series->overhead == PROBE_COST);
	for (size_t i = 0; i < OPERATIONS; i++) {
		assert_true(series->values[i] == (double)i);
		assert_int_equal(series->raw[4 * OPERATIONS + i], i + PROBE_COST);
	}
	assert_true(series->repeat_totals[4] == TOTAL);
}

static void batches_sum_exactly_though_most_repeats_are_disturbed(void **state)
{
	struct fixture *fixture = *state;
	const struct series *series;

	fixture->job.per = PER_RUN;
	fixture->disturbed_replays = 4;
	series = measure(fixture);
	assert_in_range(fixture->contenders[0].plan->pieces, 4, OPERATIONS / 4);
	assert_true(series->values[0] == TOTAL);
	assert_true(series->repeat_totals[0] == TOTAL);
	assert_true(series->raw[0] & RAW_DISTURBED);
	assert_false(series->raw[4] & RAW_DISTURBED);
}

static void the_median_sets_an_unflagged_outlier_aside(void **state)
{
	struct fixture *fixture = *state;

	fixture->disturbance = 0;
	fixture->disturbed_replays = 2;
	assert_true(measure(fixture)->values[UNLUCKY] == UNLUCKY);
}

static void an_operation_with_no_clean_sample_is_tried_again(void **state)
{
	struct fixture *fixture = *state;
	const struct series *series;

	fixture->disturbed_replays = 6;
	series = measure(fixture);
	assert_int_equal(series->repeats, 7);
	assert_true(series->values[UNLUCKY] == UNLUCKY);
	assert_string_equal(fixture->notices->str, "");
}

static void after_three_retries_it_is_a_named_gap(void **state)
{
	struct fixture *fixture = *state;
	const struct series *series;

	fixture->disturbed_replays = UINT_MAX;
	series = measure(fixture);
	assert_int_equal(series->repeats, 8);
	assert_true(isnan(series->values[UNLUCKY]));
	assert_true(series->repeat_totals[0] == TOTAL - UNLUCKY);
	assert_non_null(strstr(fixture->notices->str, "1 of 100 samples, from sample 5,"));
}

static void user_space_tries_on_while_that_is_cheap(void **state)
{
	struct fixture *fixture = *state;

	fixture->job.backend = "user";
	fixture->disturbed_replays = 15;
	assert_true(measure(fixture)->values[UNLUCKY] == UNLUCKY);
}

static void mended_samples_serve_where_none_is_clean(void **state)
{
	struct fixture *fixture = *state;
	const struct series *series;

	fixture->disturbance |= SAMPLE_MENDED;
	fixture->disturbed_replays = UINT_MAX;
	series = measure(fixture);
	assert_int_equal(series->repeats, 5);
	assert_true(series->values[UNLUCKY] == UNLUCKY + NOISE);
	assert_non_null(strstr(fixture->notices->str, "switched out"));
}

static void rivals_warm_up_then_take_turns_in_rotation(void **state)
{
	struct fixture *fixture = *state;

	fixture->heat.count = CONTENDERS;
	fixture->job.repeats = 3;
	measure(fixture);
	assert_string_equal(fixture->order->str, "...abcbcacab");
}

static void a_crash_takes_out_only_its_own_workload(void **state)
{
	struct fixture *fixture = *state;

	fixture->heat.count = CONTENDERS;
	fixture->job.repeats = 3;
	fixture->crashing = &fixture->images[1];
	assert_true(measure(fixture)->repeat_totals[2] == TOTAL);
	assert_string_equal(fixture->order->str, "...accaca");
	assert_string_equal(fixture->trials[1].error->message, "it crashed");
	assert_non_null(fixture->trials[2].measurement);
}

static void a_refused_plan_takes_out_only_its_cause(void **state)
{
	struct fixture *fixture = *state;

	fixture->heat.count = CONTENDERS;
	fixture->job.repeats = 3;
	fixture->refused = &fixture->images[1];
	measure(fixture);
	assert_string_equal(fixture->order->str, "..accaca");
	assert_string_equal(fixture->trials[1].error->message, "the plan is refused");
}

static void passes_that_disagree_give_a_notice(void **state)
{
	struct fixture *fixture = *state;

	fixture->schedule.pass_count = 2;
	fixture->second_pass_extra = 3;
	assert_true(measure(fixture)->values[1] == 1);
	assert_non_null(
		strstr(fixture->notices->str, "differ between passes (0 and 3 in sample 0)"));
}

static void one_operation_is_repeated_as_often_as_asked(void **state)
{
	struct fixture *fixture = *state;
	const struct series *series;

	fixture->job.at = (struct optional_count){ OPERATIONS - 1, true };
	fixture->job.repeats = 21;
	series = measure(fixture);
	assert_string_equal(fixture->order->str, ".aaa");
	assert_int_equal(series->repeats, 21);
	assert_true(series->values[0] == OPERATIONS - 1);
	assert_true(series->repeat_totals[20] == OPERATIONS - 1);
}

static void write_file(const char *root, const char *name, const char *text)
{
	g_autofree char *path = g_build_filename(root, name, nullptr);
	g_autofree char *folder = g_path_get_dirname(path);

	g_mkdir_with_parents(folder, S_IRWXU);
	assert_true(g_file_set_contents(path, text, -1, nullptr));
}

/* Each replay takes two joules. */
static bool burn(struct backend *backend, const struct step *step, size_t count,
		 struct replay_sink *sink, GError **error)
{
	g_autofree char *microjoules = g_strdup_printf("%lu", 7 + 2000000UL * step->repeats);

	write_file(backend->conditions, ZONE "energy_uj", microjoules);
	return true;
}

static void energy_is_that_of_one_replay(void **state)
{
	struct fixture *fixture = *state;
	struct contender *contender = fixture->contenders;
	g_autofree char *root = g_dir_make_tmp(nullptr, nullptr);

	write_file(root, "devices/system/cpu/cpu0/topology/physical_package_id", "0");
	write_file(root, ZONE "name", "package-0");
	write_file(root, ZONE "max_energy_range_uj", "262143328850");
	write_file(root, ZONE "energy_uj", "7");
	fixture->backend = (struct backend){ .conditions = root, .run = burn };
	contender->energy = energy_open_at(root, 0, nullptr);
	assert_true(contender_plan(contender, &fixture->heat, nullptr));
	assert_true(contender_meter(contender, &fixture->heat, nullptr));
	assert_true(contender->joules == 2);
	g_spawn_sync(nullptr, (char *[]){ "rm", "-r", root, nullptr }, nullptr, G_SPAWN_SEARCH_PATH,
		     nullptr, nullptr, nullptr, nullptr, nullptr, nullptr);
}

static void a_disturbed_repeat_is_no_part_of_a_distribution(void **state)
{
	struct fixture *fixture = *state;

	fixture->job.at = (struct optional_count){ UNLUCKY, true };
	fixture->job.repeats = 20;
	fixture->contenders[0].operations = UNLUCKY + 1;
	fixture->disturbed_replays = 3;
	assert_int_equal(measure(fixture)->repeats, 17);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(the_probes_cost_is_subtracted_and_raw_counts_are_kept),
		TEST(batches_sum_exactly_though_most_repeats_are_disturbed),
		TEST(the_median_sets_an_unflagged_outlier_aside),
		TEST(an_operation_with_no_clean_sample_is_tried_again),
		TEST(after_three_retries_it_is_a_named_gap),
		TEST(user_space_tries_on_while_that_is_cheap),
		TEST(mended_samples_serve_where_none_is_clean),
		TEST(rivals_warm_up_then_take_turns_in_rotation),
		TEST(a_crash_takes_out_only_its_own_workload),
		TEST(a_refused_plan_takes_out_only_its_cause),
		TEST(passes_that_disagree_give_a_notice),
		TEST(one_operation_is_repeated_as_often_as_asked),
		TEST(energy_is_that_of_one_replay),
		TEST(a_disturbed_repeat_is_no_part_of_a_distribution),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
