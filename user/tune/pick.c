// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/tune/pick.h"

#include "user/base/option.h"
#include "user/base/output.h"
#include "user/base/text.h"

#include <math.h>

#define HEADER_MARK "/* Picked by pmcctl tune. */\n"
#define WORKLOAD_MARK "# Picked by pmcctl tune.\n"

struct picker {
	struct tunable *subject;
	double weights[MAX_GOALS];
	struct condition *limits; /* its names are the objectives, then the knobs */
	struct output *header, *workload;
	char *name;
};

static bool set_weight(struct picker *picker, char *text, GError **error)
{
	const struct goals *goals = &picker->subject->goals;
	char *equals = strrchr(text, '=');

	if (!equals)
		return reject(error, "'%s' is not OBJECTIVE=WEIGHT", text);
	*equals = '\0';
	g_strstrip(text);
	for (unsigned int i = 0; i < goals->count; i++)
		if (!strcmp(goals->each[i].name, text))
			return option_real(nullptr, g_strstrip(equals + 1), &picker->weights[i],
					   error);
	return reject(error, "'%s' is not one of the objectives, such as '%s'", text,
		      goals->each->name);
}

static bool set_weights(struct picker *picker, const char *list, GError **error)
{
	g_auto(GStrv) items = g_strsplit_set(list ? list : "", ",\n", -1);

	for (size_t i = 0; !*items && i < MAX_GOALS; i++)
		picker->weights[i] = 1;
	for (char **item = items; *item; item++) {
		if (!set_weight(picker, *item, error)) {
			g_prefix_error(error, "--weights: ");
			return false;
		}
	}
	return true;
}

static bool set_limits(struct picker *picker, const char *limits, GError **error)
{
	const struct tunable *subject = picker->subject;
	const char *names[MAX_GOALS + MAX_KNOBS + 1] = { nullptr };

	for (size_t i = 0; i < subject->goals.count; i++)
		names[i] = subject->goals.each[i].name;
	for (size_t i = 0; i < subject->space->knobs->len; i++)
		names[subject->goals.count + i] = space_knob(subject->space, i)->name;
	picker->limits = condition_new(limits ? limits : "1", names, error);
	return picker->limits;
}

/* The stem of a source is a natural choice, so only an earlier pick may be replaced. */
static struct output *open_marked(const char *path, const char *mark, GError **error)
{
	g_autofree char *text = nullptr;

	if (g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
	    g_file_get_contents(path, &text, nullptr, nullptr) && !g_str_has_prefix(text, mark)) {
		g_set_error(
			error, PMC_ERROR, ERROR_INPUT,
			"--pick would replace %s, which is no earlier pick; choose another name",
			path);
		return nullptr;
	}
	return output_open(path, error);
}

static bool open_files(struct picker *picker, const char *path, GError **error)
{
	g_autoptr(GRegex) ending = g_regex_new("\\.(h|workload)$", G_REGEX_RAW, 0, nullptr);
	g_autofree char *stem = g_regex_replace_literal(ending, path, -1, 0, "", 0, nullptr);

	picker->name = g_path_get_basename(stem);
	picker->header = open_marked(interned("%s.h", stem), HEADER_MARK, error);
	if (!picker->header || !picker->subject->write_workload)
		return picker->header;
	picker->workload = open_marked(interned("%s.workload", stem), WORKLOAD_MARK, error);
	return picker->workload;
}

struct picker *picker_new(const struct pick_request *request, struct tunable *subject,
			  GError **error)
{
	OWNED(picker) picker = g_new0(struct picker, 1);

	picker->subject = subject;
	if (!set_weights(picker, request->weights, error) ||
	    !set_limits(picker, request->limits, error) ||
	    (request->stem && !open_files(picker, request->stem, error)))
		return nullptr;
	return g_steal_pointer(&picker);
}

void picker_free(struct picker *picker)
{
	g_clear_pointer(&picker->limits, condition_free);
	g_clear_pointer(&picker->header, output_free);
	g_clear_pointer(&picker->workload, output_free);
	g_free(picker->name);
	g_free(picker);
}

static bool within_limits(struct picker *picker, const struct evaluation *member)
{
	const struct goals *goals = &picker->subject->goals;

	for (size_t i = 0; i < goals->count; i++)
		condition_set(picker->limits, i,
			      &(struct level){ goal_signed(&goals->each[i], member->median[i]) });
	for (size_t i = 0; i < member->config->count; i++)
		condition_set(picker->limits, goals->count + i,
			      space_value(picker->subject->space, member->config, i));
	return condition_holds(picker->limits);
}

const struct evaluation *picker_choose(struct picker *picker, const GPtrArray *front)
{
	unsigned int goals = picker->subject->goals.count;
	struct extent extent = front_extent(front, goals, BY_MEDIAN);
	const struct evaluation *pick = nullptr;
	double least = INFINITY;

	for (size_t i = 0; i < front->len; i++) {
		const struct evaluation *member = front->pdata[i];
		double sum = 0;

		for (unsigned int goal = 0; goal < goals; goal++)
			sum += picker->weights[goal] *
			       extent_scale(&extent, goal, member->median[goal]);
		if (sum < least && within_limits(picker, member)) {
			least = sum;
			pick = member;
		}
	}
	return pick;
}

static void write_comment(FILE *stream, const char *name, const char *value)
{
	g_autofree char *line = text_printable(interned("%s = %s", name, value));
	g_autoptr(GString) safe = g_string_new(line);

	g_string_replace(safe, "*/", "* /", 0);
	g_string_replace(safe, "/*", "/ *", 0);
	fprintf(stream, "/* %s */\n", safe->str);
}

/* A table's text is data, so any but a plain word or number becomes a string. */
static void write_macro(FILE *stream, const char *name, const char *value, bool typed)
{
	g_autofree char *macro =
		g_strcanon(g_strdup(name), G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
	g_autofree char *escaped = g_strescape(value, nullptr);

	fprintf(stream, "#define %s%s ", g_ascii_isdigit(*macro) ? "KNOB_" : "", macro);
	if (typed || g_regex_match_simple("^[-+.\\w]+$", value, 0, 0))
		fprintf(stream, "%s\n", value);
	else
		fprintf(stream, "\"%s\"\n", escaped);
}

static void write_header(const struct tunable *subject, const struct evaluation *pick, FILE *stream)
{
	fputs(HEADER_MARK, stream);
	for (size_t i = 0; i < subject->goals.count; i++) {
		const struct goal *goal = &subject->goals.each[i];

		write_comment(stream, goal->name, exact(goal_signed(goal, pick->median[i])).text);
	}
	fputs("#pragma once\n\n", stream);
	for (size_t i = 0; i < pick->config->count; i++) {
		const struct knob *knob = space_knob(subject->space, i);
		const char *value = level_text(space_value(subject->space, pick->config, i));

		if (knob->kind == KNOB_VALUE)
			write_macro(stream, knob->name, value, subject->rig);
		else
			write_comment(stream, knob->name, value);
	}
}

static bool write_workload(struct picker *picker, const struct evaluation *pick, GError **error)
{
	g_autofree char *folder = g_path_get_dirname(picker->workload->path);
	g_autofree char *name = g_shell_quote(picker->name);

	fprintf(picker->workload->stream, WORKLOAD_MARK "[workload]\nname = %s\n", name);
	return picker->subject->write_workload(picker->subject, pick->config, folder,
					       picker->workload->stream, error) &&
	       output_commit(picker->workload, error);
}

bool picker_write(struct picker *picker, const struct evaluation *pick, GError **error)
{
	if (!picker->header)
		return true;
	write_header(picker->subject, pick, picker->header->stream);
	return (!picker->workload || write_workload(picker, pick, error)) &&
	       output_commit(picker->header, error);
}
