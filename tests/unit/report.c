// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Made-up measurements, through the results file, to the page and the files of its figures. */
#include "user/report/report.h"
#include "tests/unit/support/synthetic.h"
#include "tests/unit/support/unit.h"
#include "user/base/text.h"
#include "user/report/regression.h"
#include "user/results/load.h"

#include <ftw.h>
#include <math.h>
#include <unistd.h>

struct desk {
	char *folder;
	struct store *store;
	struct report_options options;
	GRand *random;
};

static struct store *open_in(const struct desk *desk, const char *name)
{
	return store_open(interned("%s/%s", desk->folder, name), STORE_WRITE, nullptr);
}

static int set_up(void **state)
{
	struct desk *desk = *state = g_new0(struct desk, 1);

	desk->folder = g_dir_make_tmp(nullptr, nullptr);
	desk->store = open_in(desk, "results.db");
	desk->random = g_rand_new_with_seed(1);
	return 0;
}

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *walk)
{
	return remove(path);
}

static int tear_down(void **state)
{
	g_autofree struct desk *desk = *state;
	g_autofree char *folder = desk->folder;

	store_free(desk->store);
	g_rand_free(desk->random);
	return nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static void add_to(struct store *store, struct synthetic order)
{
	OWNED(measurement) run = synthetic_measurement(&order);

	assert_true(store_add(store, run, nullptr, nullptr));
}

#define add(desk, ...)                                                                             \
	add_to((desk)->store, (struct synthetic){ __VA_ARGS__, .random = (desk)->random })

static void write_report(const struct desk *desk, bool with_figures)
{
	OWNED(page) page = report_compose(desk->store, "test", &desk->options, nullptr, nullptr);
	FILE *stream = fopen(interned("%s/page", desk->folder), "we");

	assert_true(page_write(page, stream, with_figures ? desk->folder : nullptr, nullptr));
	fclose(stream);
}

static bool file_has(const struct desk *desk, const char *name, const char *pattern)
{
	g_autofree char *text = nullptr;

	assert_true(g_file_get_contents(interned("%s/%s", desk->folder, name), &text, nullptr,
					nullptr));
	return g_regex_match_simple(pattern, text, G_REGEX_MULTILINE, 0);
}

static void a_planted_crossover_reaches_the_page(void **state)
{
	struct desk *desk = *state;

	add(desk, "list", { { "time", 40, 2 } }, 300, 5, .noise = 0.02);
	add(desk, "tree", { { "time", 280, 0.5 } }, 300, 5, .noise = 0.02);
	write_report(desk, false);
	assert_true(file_has(
		desk, "page",
		"tree overtakes list in time at generation (15[789]|16[0-3]) \\(15\\d to 1[67]\\d\\), when the archive holds about 1[56]\\d "));
	assert_true(file_has(desk, "page", "The CPI stack: measure with <code>--events thesis<"));
}

static void seeds_give_crossovers_and_paired_tests(void **state)
{
	struct desk *desk = *state;

	for (unsigned int seed = 1; seed <= 6; seed++) {
		add(desk, "list", { { "time", 10 * seed, seed } }, 60, .seed = seed);
		add(desk, "tree", { { "time", 30 * seed, 0 } }, 60, .seed = seed);
	}
	desk->options.baseline = "list";
	write_report(desk, true);
	assert_true(file_has(desk, "page", "at generation 20 \\(19 to 21\\)"));
	/* All six pairs agree, which has a chance of 2 in 2^6. 30 / 39.5 = 0.759. */
	assert_true(
		file_has(desk, "ranking.csv", "^tree,.*(,0\\.75949\\d*){3},0\\.03125,-1,cheaper$"));
	assert_true(file_has(desk, "ranking.tex", "p \\(Wilcoxon, Holm\\) & rank-biserial r"));
	/* Generation 9 of the median seed: 4 inserts of 3.5 x 19, in an archive of 10. */
	assert_true(file_has(desk, "time-by-generation.csv", "^list,9,266,152,380,"));
	assert_true(file_has(desk, "time-over-a-p.csv", "^list,9,6.65,3.8,9.5,"));
	assert_true(file_has(desk, "archive-size-by-evaluations.csv", "^,40,10,"));
	assert_true(file_has(desk, "outcomes-by-generation.csv", "^inserted,9,25,"));
}

static const struct synthetic_event counted[16] = {
	{ "instructions", 100 },       { "cycles", 200 },
	{ "branch-misses", 2 },	       { "loads", 40 },
	{ "l1d-misses", 4 },	       { "l2d-misses", 1 },
	{ "memory-stall-cycles", 50 }, { "l2-stall-cycles", 20 },
	{ "td-cycles-4-wide", 200 },   { "td-retiring", 200 },
	{ "td-issued", 240 },	       { "td-recovery-cycles", 10 },
	{ "td-frontend", 120 },
};

static void add_counted(const struct desk *desk, bool emulated)
{
	struct synthetic order = { "mine", .generations = 10, .emulated = emulated };

	memcpy(order.events, counted, sizeof(counted));
	add_to(desk->store, order);
}

static void the_models_share_out_the_cycles(void **state)
{
	struct desk *desk = *state;

	add_counted(desk, false);
	assert_true(option_penalty(&(struct option_spec){}, "branch-misses=20",
				   &desk->options.penalties, nullptr));
	write_report(desk, true);
	/* 200 = 100 x 0.25 + 2 x 20 + 4 x 10 + 1 x 30 + 65 */
	assert_true(file_has(
		desk, "cpi-stack-by-penalties.csv",
		"^base,0.25,.*\nbranch misses,0.4,.*\nL1 data misses,0.4,.*\nL2 data misses,0.3,.*\nunexplained,0.65,"));
	/* 200 = 25 + 40 + 20 + (50 - 20) + 85 */
	assert_true(file_has(
		desk, "cpi-stack-by-intervals.csv",
		"^stalled on L2 misses,0.2,.*\nstalled on other loads,0.3,.*\nunexplained,0.85,"));
	/* Of 800 slots, 240 - 200 + 4 x 10 are wasted. */
	assert_true(file_has(
		desk, "top-down-level-1.csv",
		"^retiring,25,.*\nbad speculation,10,.*\nfront-end bound,15,.*\nback-end bound,50,"));
	/* 4 + (4 x 10 + 1 x 30) / 40 */
	assert_true(file_has(desk, "miss-ratios.csv",
			     "% of loads\",10\n.*,25\naverage access time.*,5.75$"));
	assert_true(file_has(desk, "cpi.csv", "^mine,5,2,"));
	assert_true(file_has(desk, "page", "<td>branch-misses</td><td class=number>20<"));
}

static void emulated_counts_are_marked_and_say_nothing_of_cycles(void **state)
{
	struct desk *desk = *state;

	add_counted(desk, true);
	write_report(desk, false);
	assert_true(file_has(desk, "page", "instructions per generation"));
	assert_false(file_has(desk, "page", "cycles per|CPI|l1d-misses|Miss ratios|Top-down"));
	assert_false(file_has(desk, "page", "(?s)<svg((?!>emulated<).)*?</svg>"));
}

static void the_phase_diagram_follows_size_and_objectives(void **state)
{
	struct desk *desk = *state;

	add(desk, "list", { { "instructions", 1, 1 } }, 63, .objectives = 2);
	add(desk, "tree", { { "instructions", 15 } }, 63, .objectives = 2);
	add(desk, "list", { { "instructions", 50 } }, 15, .objectives = 5);
	add(desk, "tree", { { "instructions", 50 } }, 15, .objectives = 5);
	write_report(desk, true);
	assert_true(file_has(
		desk, "phase-diagram-kernel-backend-on-model-a-who-wins-on-instructions.csv",
		"^no clear winner,4\\+,5,.*\nlist,1\\+,2,.*\nlist,4\\+,2,.*\ntree,16\\+,2,"));
}

static void a_cost_of_nothing_is_drawn_and_wins(void **state)
{
	struct desk *desk = *state;

	for (unsigned int objectives = 2; objectives <= 3; objectives++) {
		for (unsigned int seed = 1; seed <= 2; seed++) {
			add(desk, "free", { { "reinsertions", 0 } }, 10, 1, objectives, seed);
			add(desk, "cheap", { { "reinsertions", 0.5 + seed / 100.0 } }, 10, 1,
			    objectives, seed);
			add(desk, "dear", { { "reinsertions", 50 } }, 10, 1, objectives, seed);
		}
	}
	write_report(desk, true);
	assert_true(file_has(desk, "page", "Of 2 scenarios, free wins 2"));
	assert_true(file_has(desk, "page", "fewer than 7 seeds"));
	assert_true(file_has(desk,
			     "phase-diagram-kernel-backend-on-model-a-who-wins-on-reinsertions.csv",
			     "\\A.*\n(free,.*\n)+\\z"));
	assert_true(file_has(desk, "scenario-1-objectives-2-cost-along-the-run.svg",
			     "(?s)≤ 0<.*>free<|>free<.*≤ 0<"));
	assert_true(file_has(desk, "scenario-1-objectives-2-ranking.tex",
			     "^workload & reinsertions per insert &"));
}

static void causes_are_sought_on_the_seeds_that_all_ran(void **state)
{
	struct desk *desk = *state;

	add(desk, "list", { { "cycles", 10 }, { "instructions", 10 } }, 1, 3, .seed = 1);
	add(desk, "list", { { "cycles", 900 }, { "instructions", 900 } }, 1, 3, .seed = 2);
	add(desk, "tree", { { "cycles", 40 }, { "instructions", 40 } }, 1, 3, .seed = 1);
	write_report(desk, false);
	assert_true(file_has(desk, "page", "tree runs 4(\\.00)? times the instructions"));
}

static void one_repeat_gives_no_test_and_no_effect_size(void **state)
{
	struct desk *desk = *state;

	add(desk, "list", { { "cycles", 10 } });
	add(desk, "tree", { { "cycles", 20 } });
	write_report(desk, false);
	assert_true(file_has(desk, "page", ">-</td><td[^>]*>-</td><td>too few repeats<"));
}

static void machines_are_ranked_apart(void **state)
{
	struct desk *desk = *state;

	add(desk, "list", { { "cycles", 10 } }, 1, 3, .cpu = "Old");
	add(desk, "tree", { { "cycles", 20 } }, 1, 3, .cpu = "Old");
	add(desk, "list", { { "cycles", 30 } }, 1, 3, .cpu = "New");
	add(desk, "tree", { { "cycles", 10 } }, 1, 3, .cpu = "New");
	write_report(desk, false);
	assert_true(file_has(desk, "page", "The ranking depends on the machine"));
	assert_true(file_has(desk, "page", "on Old<.*>list &lt; tree \\(2(\\.00)?\\)<"));
	assert_true(file_has(desk, "page", "on New<.*>tree &lt; list \\(3(\\.00)?\\)<"));
}

static unsigned int regressions_to(const struct desk *desk, const char *event, double cost,
				   double threshold)
{
	OWNED(store) new = open_in(desk, interned("%s %g %g", event, cost, threshold));
	OWNED(regressions) found = nullptr;

	add_to(new, (struct synthetic){ "mine",
					{ { event, cost } },
					20,
					5,
					.noise = 0.01 * g_str_equal(event, "cycles"),
					.random = desk->random });
	found = regressions_between(desk->store, new,
				    &(struct regression_options){ nullptr, threshold }, nullptr);
	assert_int_equal(found->compared, 1);
	return found->dearer;
}

static void a_regression_must_pass_the_threshold(void **state)
{
	struct desk *desk = *state;

	add(desk, "mine", { { "cycles", 1000 }, { "instructions", 1000 } }, 20, 5);
	assert_int_equal(regressions_to(desk, "cycles", 1100, NAN), 1);
	assert_int_equal(regressions_to(desk, "cycles", 1030, NAN), 0);
	assert_int_equal(regressions_to(desk, "cycles", 1030, 1), 1);
	assert_int_equal(regressions_to(desk, "cycles", 500, NAN), 0);
	assert_int_equal(regressions_to(desk, "instructions", 1000, NAN), 0);
	assert_int_equal(regressions_to(desk, "instructions", 1001, NAN), 1);
	assert_int_equal(regressions_to(desk, "instructions", 1001, 1), 0);
}

static void exact_counts_are_gated_over_seeds_too(void **state)
{
	struct desk *desk = *state;
	OWNED(store) new = open_in(desk, "new.db");
	OWNED(regressions) found = nullptr;

	for (unsigned int seed = 1; seed <= 4; seed++) {
		add(desk, "mine", { { "instructions", 1000 + seed } }, .seed = seed);
		add_to(new, (struct synthetic){
				    "mine", { { "instructions", 1010 + seed } }, .seed = seed });
	}
	found = regressions_between(desk->store, new, &(struct regression_options){ nullptr, NAN },
				    nullptr);
	assert_int_equal(found->dearer, 1);
}

static void a_full_page_drops_folded_figures_first(void **state)
{
	struct desk *desk = *state;
	OWNED(figure) figure = figure_new("Noise", (struct axis){ "x" }, (struct axis){ "y" });
	struct curve *dots = figure_curve(figure, "", MARK_DOTS, 0);
	FILE *stream = fopen(interned("%s/page", desk->folder), "we");
	OWNED(page) page = page_new("test");

	for (int i = 0; i < 60000; i++)
		curve_add(dots, g_rand_double(desk->random), g_rand_double(desk->random));
	for (int i = 0; i < 3; i++) {
		if (i != 1)
			page_section(page, "Section");
		page_foldable_subject(page, "Subject", false);
		page_figure(page, figure, nullptr);
	}
	assert_true(page_write(page, stream, nullptr, nullptr));
	assert_in_range(ftell(stream), 3000000, 5000000);
	fclose(stream);
	assert_true(file_has(desk, "page", "<details><summary>.*\n.*\n.*\n.*The page is full"));
}

static void compare_raw(const uint64_t *raw, size_t count, size_t first, void *series)
{
	assert_memory_equal(raw, ((const struct series *)series)->raw + first,
			    count * sizeof(*raw));
	((struct series *)series)->repeat_totals[0] += count;
}

static void arrays_of_every_width_come_back_bit_for_bit(void **state)
{
	struct desk *desk = *state;
	OWNED(measurement)
	run = synthetic_measurement(
		&(struct synthetic){ "mine", { { "cycles", -19, 1 } }, 40000, 2 });
	struct series *series = run->series;
	OWNED(measurement) loaded = nullptr;
	g_autoptr(GPtrArray) digests = nullptr;

	series->values[70000] = -0x1p40;
	series->values[140000] = NAN;
	series->values[140001] = 0.1;
	series->raw[5] |= RAW_DISTURBED;
	series->raw[200000] = RAW_DISTURBED - 1;
	assert_true(store_add(desk->store, run, nullptr, nullptr));
	digests = load_digests(desk->store, nullptr);
	loaded = load_samples(desk->store, digests->pdata[0], nullptr, nullptr);
	assert_memory_equal(loaded->series->values, series->values, 160000 * sizeof(double));
	assert_memory_equal(loaded->sizes, run->sizes, 160000 * sizeof(*run->sizes));
	assert_memory_equal(loaded->outcomes, run->outcomes, 160000);
	series->repeat_totals[0] = 0;
	assert_true(load_raw(desk->store, digests->pdata[0], series, compare_raw, series, nullptr));
	assert_true(series->repeat_totals[0] == 320000);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(a_planted_crossover_reaches_the_page, set_up,
						tear_down),
		cmocka_unit_test_setup_teardown(seeds_give_crossovers_and_paired_tests, set_up,
						tear_down),
		cmocka_unit_test_setup_teardown(the_models_share_out_the_cycles, set_up, tear_down),
		cmocka_unit_test_setup_teardown(
			emulated_counts_are_marked_and_say_nothing_of_cycles, set_up, tear_down),
		cmocka_unit_test_setup_teardown(the_phase_diagram_follows_size_and_objectives,
						set_up, tear_down),
		cmocka_unit_test_setup_teardown(a_cost_of_nothing_is_drawn_and_wins, set_up,
						tear_down),
		cmocka_unit_test_setup_teardown(causes_are_sought_on_the_seeds_that_all_ran, set_up,
						tear_down),
		cmocka_unit_test_setup_teardown(one_repeat_gives_no_test_and_no_effect_size, set_up,
						tear_down),
		cmocka_unit_test_setup_teardown(machines_are_ranked_apart, set_up, tear_down),
		cmocka_unit_test_setup_teardown(a_regression_must_pass_the_threshold, set_up,
						tear_down),
		cmocka_unit_test_setup_teardown(exact_counts_are_gated_over_seeds_too, set_up,
						tear_down),
		cmocka_unit_test_setup_teardown(a_full_page_drops_folded_figures_first, set_up,
						tear_down),
		cmocka_unit_test_setup_teardown(arrays_of_every_width_come_back_bit_for_bit, set_up,
						tear_down),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
