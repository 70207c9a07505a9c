// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Population files in every form, and the options that cut and order them. */
#include "user/population/population.h"

#include "tests/unit/support/unit.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct example {
	const char *text;
	/* Points end in ';', generations in '|' and archives in '/'. Or a part of the error. */
	const char *expected;
	struct population_source source;
};

struct listener {
	struct observer observer;
	char note[1024];
};

static void hear(struct observer *self, const char *text)
{
	struct listener *listener = (struct listener *)self;

	g_strlcpy(listener->note, text, sizeof(listener->note));
}

static bool go_on(struct observer *self, const char *activity, double done)
{
	return true;
}

static struct population *load_heard(const char *text, size_t length,
				     struct population_source source, struct listener *listener,
				     GError **error)
{
	int file = memfd_create("population", 0);
	g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
	struct population *population;

	assert_int_equal(write(file, text, length), length);
	source.file = path;
	listener->observer = (struct observer){ hear, go_on };
	population = population_load(&source, &listener->observer, error);
	close(file);
	if (!population) {
		assert_int_equal((*error)->code, ERROR_INPUT);
		assert_non_null(strstr((*error)->message, path));
	}
	return population;
}

static struct population *load(const char *text, size_t length, struct population_source source,
			       GError **error)
{
	struct listener listener;

	return load_heard(text, length, source, &listener, error);
}

static char *spell(const struct population *population)
{
	GString *text = g_string_new(nullptr);
	const double *value = population->points;

	for (size_t g = 0; g < population->generation_count; g++) {
		const struct generation *generation = &population->generations[g];

		if (g)
			g_string_append_c(text, generation->starts_archive ? '/' : '|');
		for (size_t i = 0; i < generation->count * population->objectives; i++) {
			if (i)
				g_string_append_c(text, i % population->objectives ? ' ' : ';');
			g_string_append_printf(text, "%g", *value++);
		}
	}
	return g_string_free(text, false);
}

/* @usual stands in where an example expects nothing of its own. */
static void expect_points(const struct example *examples, const char *usual)
{
	for (const struct example *example = examples; example->text; example++) {
		g_autoptr(GError) error = nullptr;
		OWNED(population)
		population = load(example->text, strlen(example->text), example->source, &error);
		g_autofree char *got = population ? spell(population) : g_strdup(error->message);

		if (strcmp(got, example->expected ? example->expected : usual) != 0)
			fail_msg("%s\ngave %s", example->text, got);
	}
}

static void expect_refusal(const struct example *example)
{
	g_autoptr(GError) error = nullptr;
	OWNED(population)
	population = load(example->text, strlen(example->text), example->source, &error);

	if (population || !strstr(error->message, example->expected))
		fail_msg("%.200s\ngave %s", example->text,
			 population ? spell(population) : error->message);
}

static void every_spelling_gives_the_same_points(void **state)
{
	static const struct example examples[] = {
		{ "1.5 2\n3 -4.25\n" },
		{ "  1.5   2 \n\t3 \t-4.25" },
		{ "1.5\t2\n3\t-4.25\n" },
		{ "1.5,2\n3,-4.25\n" },
		{ "1.5, 2,\n3, -4.25,\n" },
		{ "1.5;2\n3;-4.25\n" },
		{ "1,5;2\n3;-4,25\n" },
		{ "1,5\t2\n3\t-4,25\n" },
		{ "a,b\n\"1,5\",2\n3,\"-4,25\"\n" },
		{ "1.5 2\r\n3 -4.25\r\n" },
		{ "1.5 2\r3 -4.25\r" },
		{ "\ufeff1.5,2\n3,-4.25\n" },
		{ "+1.5E0 2.\n.3e1 \u22124.25\n" },
		{ "cost time\n1.5 2\n3 -4.25\n" },
		{ "Run 7 of the study\n\ncost,time\n1.5,2\n3,-4.25\n" },
		{ "Results;\n;\ncost;time\n1,5;2\n3;-4,25\n;\n" },
		{ "\"cost, \"\"net\"\"\",\"time\n(s)\"\n\"1.5\",\"2\"\n\"3\",\"-4.25\"\n" },
		{ "# one\n% two\n// three\n1.5 2 # the knee\n3 -4.25\n#\n" },
		{ ",cost,time\n0,1.5,2\n1,3,-4.25\n" },
		{ ",0,1\n0,1.5,2\n1,3,-4.25\n" },
		{ "Unnamed: 0,cost,time\n7,1.5,2\n9,3,-4.25\n" },
		{ "\"\",\"cost\",\"time\"\n\"1\",1.5,2\n\"2\",3,-4.25\n" },
		{ "\"cost\" \"time\"\n\"1\" 1.5 2\n\"2\" 3 -4.25\n" },
		{ "# Version=5\n# NumberOfVariables=2\n# NumberOfObjectives=2\n# NumberOfConstraints=1\n//NFE=100\n9 8 1.5 2 0\n7 6 3 -4.25 0\n#\n" },
		{ "# Variables = 1\n# Objectives = 2\n0,2,1 1.5 2\n2,1,0 3 -4.25\n#\n" },
		{ "# Version=5\n# NumberOfVariables=1\n# NumberOfObjectives=2\n# NumberOfConstraints=1\n1.5 2 0\n3 -4.25 0\n" },
		{ "Var1,Obj1,Obj2,Constr1\n9,1.5,2,0\n8,3,-4.25,0\n" },
		{ "0,1\n1.5,2.0\n3.0,-4.25\n" },
		{ "0,1\n1.5,2\n3,-4.25\n", .source.hints.header = HEADER_YES },
		{ nullptr },
	};

	expect_points(examples, "1.5 2;3 -4.25");
}

static void unusual_values_and_shapes_are_kept(void **state)
{
	static const struct example examples[] = {
		{ "inf -inf\nInfinity -Inf\n", "inf -inf;inf -inf" },
		{ "1e999 1e-999\n", "inf 0" },
		{ "7\n", "7" },
		{ "cost\n1\n2\n", "1;2" },
		{ "0 1\n0.5 0.5\n1 0\n", "0 1;0.5 0.5;1 0" },
		{ "0,1\n0.5,0.5\n1,0\n", "0 1;0.5 0.5;1 0" },
		{ "0,1\n0.25,0.5\n0.81,0.1\n", "0 1;0.25 0.5;0.81 0.1" },
		{ "0,1,2\n0.5,0.5,1.0\n", "0.5 0.5 1" },
		{ "1,234;2\n", "1.234 2" },
		{ "1,234\t2\n", "1.234 2", .source.hints.decimal = DECIMAL_COMMA },
		{ nullptr },
	};

	expect_points(examples, nullptr);
}

static void columns_are_chosen_by_name_number_and_range(void **state)
{
	static const char table[] = "name,cost,run-time,gain\nx,1,2,3\ny z,4,5,6\n";
	static const struct example examples[] = {
		{ table, "1 2 3;4 5 6", .source.columns = "2-4" },
		{ table, "1 2 3;4 5 6", .source.columns = "cost-gain" },
		{ table, "2 1;5 4", .source.columns = "run-time, COST" },
		{ table, "1 -3;4 -6", { .columns = "2,4", .maximise = "4" } },
		{ "# cost gain\n1 2\n", "1 -2", .source.maximise = "gain" },
		{ nullptr },
	};

	expect_points(examples, nullptr);
}

static void blocks_and_columns_cut_generations_and_runs(void **state)
{
	static const char blocks[] = "\n1 2\n3 4\n\n# next\n\n5 6\n//\n1 2\n\n";
	static const char log[] = "run,gen,f\na,0,1\nb,0,2\na,0,3\na,1,4\nb,1,1\n";
	static const struct example examples[] = {
		{ blocks, "1 2;3 4|5 6|1 2" },
		{ blocks, "1 2;3 4/5 6/1 2", .source.blocks = BLOCKS_RUNS },
		{ blocks, "1 2;3 4;5 6|1 2", .source.generation_size = 3 },
		{ blocks, "1 2|3 4/5 6/1 2", { .blocks = BLOCKS_RUNS, .generation_size = 1 } },
		{ blocks, "1 2;3 4|5 6", .source.offer = OFFER_DISTINCT },
		{ blocks, "1 2;3 4/5 6/1 2", { .blocks = BLOCKS_RUNS, .offer = OFFER_DISTINCT } },
		{ "0 1\n-0.0 1\n", "0 1", .source.offer = OFFER_DISTINCT },
		{ "1,2\n,\n3,4\n", "1 2|3 4" },
		{ "1 2\n;;;\n3 4\n", "1 2|3 4" },
		{ "\ufeff,a,b\n0,1,2\n\ufeff,a,b\n0,3,4\n", "1 2|3 4" },
		{ log, "1;3;4/2;1", { .columns = "f", .group_by = "run" } },
		{ log, "1;3/2/4/1", .source.group_by = "run,gen" },
		{ log, "1;3|4/2|1", { .group_by = "run", .generation_column = "gen" } },
		{ log, "1;2;3|4;1", { .columns = "f", .generation_column = "gen" } },
		{ log,
		  "1;3;4|2;1",
		  { .columns = "f", .group_by = "1", .blocks = BLOCKS_GENERATIONS } },
		{ nullptr },
	};

	expect_points(examples, nullptr);
}

static void faults_are_named_with_their_line(void **state)
{
	static const struct example examples[] = {
		{ "", "is empty" },
		{ "# only\n\n", "has no rows" },
		{ "cost time\n", ":1: no row of numbers" },
		{ "1 2\n\n3 nan\n", ":3: 'nan' in column 2 is NaN" },
		{ "NaN 2\n3 4\n", ":1: 'NaN' in column 1 is NaN" },
		{ "a,b\n1,2\n#N/A,4\n", ":3: '#N/A' in column a is not a number" },
		{ "a,b,c\n1,2,3\n4,,6\n", ":3: the cell in column b is empty" },
		{ "1\t2\t3\n4\t\t6\n7\t8\t9\n", ":2: " },
		{ "1,2\n3,\n5,6\n", ":2: the cell in column 2 is empty" },
		{ "1 2\n3 4\n5\n", ":3: the row has 1 cell" },
		{ "1 2\n3 4 5\n6 7\n", ":2: the row has 3 cells" },
		{ "1\n2 3\n4 5\n", ":1: the row has 1 cell" },
		{ "Run 3\n1 2\n3 4\n", "start the line with # if it is a title" },
		{ "1 x\n3 4\n5 6\n", ":1: 'x' in column 2" },
		{ "1 2\n3 4\n5 6ms\n", ":3: '6ms' in column 2" },
		{ "a,b\n1,2\n\"3,4\n", ":3: a quotation mark is never closed" },
		{ "name,cost\nx,1\n", "--columns from 1 name (text), 2 cost" },
		{ "1.5;2\n3,5;4\n", ":2: '3,5' in column 1 mixes" },
		{ "1,234\t2\n", "pass --decimal comma" },
		{ "n,a\nx,1\ny,2\nTotal,3\n", ":4: the last row sums up", .source.columns = "a" },
		{ "cost,time\n1,2\n", "has no column 'cots'", .source.columns = "cots" },
		{ "1 2\n", "has no column '3'", .source.columns = "3" },
		{ "1 2\n", "is not an objective", { .columns = "1", .maximise = "2" } },
		{ "run,f\na,1\n,2\n", ":3: the cell in column 1", .source.group_by = "run" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(examples); i++)
		expect_refusal(&examples[i]);
}

static void limits_are_kept(void **state)
{
	g_autoptr(GString) row = g_string_new(nullptr);
	OWNED(population) widest = nullptr;

	for (int i = 0; i < MAX_OBJECTIVES; i++)
		g_string_append(row, "5 ");
	widest = load(row->str, row->len, (struct population_source){ .maximise = "64" }, nullptr);
	assert_true(widest->objectives == 64 && widest->points[62] == 5 &&
		    widest->points[63] == -5);
	expect_refusal(&(struct example){ g_string_append(row, "5")->str, "choose 1 to 64" });
	g_string_assign(row, "1 2\n");
	while (row->len < 2 * MAX_LINE_BYTES)
		g_string_append(row, "123456789 ");
	expect_refusal(&(struct example){ row->str, ":2: the line is longer than the limit" });
}

static void the_note_says_how_the_file_was_read(void **state)
{
	static const struct example examples[] = {
		{ "a,b\n1,2\n2,1\n\n1,2\n3,3\n",
		  "4 points of 2 objectives; columns a, b; header on line 1; 2 blocks taken as generations" },
		{ "1 2\n2 1\n1 2\n3 3\n", "25% repeated points; not a finished front" },
		{ "# Objective.1.Definition=Maximize\n-1 2\n", "taken as already negated" },
		{ "1 2\n2 1\n", "0% repeated points; a finished front already" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
		struct listener listener;

		population_free(load_heard(examples[i].text, strlen(examples[i].text),
					   examples[i].source, &listener, nullptr));
		if (!strstr(listener.note, examples[i].expected))
			fail_msg("%s", listener.note);
	}
}

static void shuffling_is_seeded_and_stays_within_each_run(void **state)
{
	static const char text[] = "1\n2\n3\n4\n5\n6\n7\n8\n\n10\n11\n12\n";
	struct population_source source = { .blocks = BLOCKS_RUNS, .shuffle = { 0, true } };
	OWNED(population) first = load(text, strlen(text), source, nullptr);
	OWNED(population) again = load(text, strlen(text), source, nullptr);
	OWNED(population) other = nullptr;
	unsigned int seen = 0;

	source.shuffle.value++;
	other = load(text, strlen(text), source, nullptr);
	assert_memory_equal(first->points, again->points, 11 * sizeof(double));
	assert_memory_not_equal(first->points, other->points, 11 * sizeof(double));
	for (size_t i = 0; i < first->count; i++) {
		assert_int_equal(first->lines[i], first->points[i]);
		assert_int_equal(first->points[i] < 10, i < 8);
		seen |= 1U << first->lines[i];
	}
	assert_int_equal(__builtin_popcount(seen), 11);
}

/* Longer than the reader's buffer, so that lines straddle its refills. */
static void written_points_read_back_bit_for_bit(void **state)
{
	const size_t count = 30000, bytes = count * 3 * sizeof(double);
	const struct population shape = { .objectives = 3, .maximised = 2 };
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	g_autofree double *points = g_malloc(bytes);
	OWNED(population) population = nullptr;
	char *text;
	size_t length;
	FILE *stream = open_memstream(&text, &length);

	for (size_t i = 0; i < count * 3; i++)
		points[i] = ldexp(g_rand_double_range(random, -1, 1),
				  g_rand_int_range(random, -1100, 1050));
	population_write_points(&shape, points, count, stream);
	fclose(stream);
	population = load(text, length, (struct population_source){ .maximise = "2" }, nullptr);
	free(text);
	assert_int_equal(population->count, count);
	assert_memory_equal(population->points, points, bytes);
}

/* moocore allows any mixture of spaces and tabs, which must not pass for tab-separated cells. */
static void any_blanks_separate_numbers(void **state)
{
	static const char *const gaps[] = { " ", " ", "   ", "\t", "\t\t", "\t \t", " \t" };
	g_autoptr(GRand) random = g_rand_new_with_seed(3);

	for (unsigned int round = 0; round < fuzz_rounds(500); round++) {
		g_autoptr(GString) text = g_string_new(round % 2 ? "" : "# front\n");
		g_autoptr(GString) expected = g_string_new(nullptr);
		int width = g_rand_int_range(random, 2, 5), rows = g_rand_int_range(random, 4, 30);

		for (int i = 0; i < width * rows; i++) {
			double value = g_rand_double(random);

			if (i % width || !g_rand_int_range(random, 0, 4))
				g_string_append(
					text,
					gaps[g_rand_int_range(random, 0, G_N_ELEMENTS(gaps))]);
			g_string_append_printf(text, "%g%s", value, (i + 1) % width ? "" : "\n");
			g_string_append_printf(expected, "%s%g", i % width ? " " : ";", value);
		}
		expect_points((struct example[]){ { text->str }, { nullptr } }, expected->str + 1);
	}
}

static void damage(GString *text, GRand *random)
{
	static const char *const pieces[] = { ",", ";",	  "\t",	 " ", "\n",	  "\r",	   "\"",
					      "#", "//",  "-",	 ".", "0",	  "1,2",   "e9",
					      "x", "nan", "inf", "",  "\xff\xfe", "\u00a0" };

	for (int edits = g_rand_int_range(random, 1, 6); edits--;) {
		int at = g_rand_int_range(random, 0, text->len + 1);
		int erased = g_rand_int_range(random, 0, 4);

		g_string_erase(text, at, MIN(erased, (int)text->len - at));
		g_string_insert(text, at,
				pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
	}
}

static void expect_sound(const struct population *population)
{
	size_t next = 0;

	assert_true(population->count && population->generations[0].starts_archive);
	for (size_t i = 0; i < population->generation_count; i++) {
		assert_int_equal(population->generations[i].first, next);
		assert_true(population->generations[i].count);
		next += population->generations[i].count;
	}
	assert_int_equal(next, population->count);
	for (size_t i = 0; i < population->count * population->objectives; i++)
		assert_false(isnan(population->points[i]));
}

static void damaged_files_are_read_or_refused(void **state)
{
	static const char *const seeds[] = {
		"1 2\n3 4\n\n5 6\n",
		"Title\n,a,b\n0,1.5,2\n1,3,4\n",
		"\"a\" \"b\"\n\"1\" 1 2\n\"2\" 3 4\n",
		"a;b;c\n1,5;2;3\n;;\n4;5;6\n",
		"# NumberOfVariables=1\n# NumberOfObjectives=2\n1 2 3\n#\n",
		"0\t1\t2\n7\n",
	};
	static const struct population_source sources[] = {
		{},
		{ .group_by = "1", .offer = OFFER_DISTINCT },
		{ .generation_column = "2", .hints.header = HEADER_YES },
		{ .columns = "2", .shuffle = { 1, true }, .hints.header = HEADER_NO },
	};
	g_autoptr(GRand) random = g_rand_new_with_seed(2);
	unsigned int rounds = fuzz_rounds(1000), accepted = 0;

	for (unsigned int round = 0; round < rounds; round++) {
		g_autoptr(GString) text = g_string_new(seeds[round % G_N_ELEMENTS(seeds)]);
		int source = g_rand_int_range(random, 0, G_N_ELEMENTS(sources));
		OWNED(population) population = nullptr;
		g_autoptr(GError) error = nullptr;

		damage(text, random);
		population = load(text->str, text->len, sources[source], &error);
		if (population)
			expect_sound(population);
		accepted += population != nullptr;
	}
	assert_in_range(accepted, rounds / 20, rounds - rounds / 20);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_spelling_gives_the_same_points),
		cmocka_unit_test(unusual_values_and_shapes_are_kept),
		cmocka_unit_test(columns_are_chosen_by_name_number_and_range),
		cmocka_unit_test(blocks_and_columns_cut_generations_and_runs),
		cmocka_unit_test(faults_are_named_with_their_line),
		cmocka_unit_test(limits_are_kept),
		cmocka_unit_test(the_note_says_how_the_file_was_read),
		cmocka_unit_test(shuffling_is_seeded_and_stays_within_each_run),
		cmocka_unit_test(written_points_read_back_bit_for_bit),
		cmocka_unit_test(any_blanks_separate_numbers),
		cmocka_unit_test(damaged_files_are_read_or_refused),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
