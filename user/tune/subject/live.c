// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/tune/subject/live.h"

#include "user/results/statistics.h"

#include <errno.h>

/* A comma between slashes belongs to an event, as in cpu/event=0xc0,umask=1/. */
#define SEPARATOR "\n|,(?=(?:[^/\n]*/[^/\n]*/)*[^/\n]*(?:\n|$))"

static const struct statistic {
	const char *name;
	size_t offset;
} statistics[] = {
	{ "total", offsetof(struct statistics, total) },
	{ "mean", offsetof(struct statistics, mean) },
	{ "min", offsetof(struct statistics, min) },
	{ "median", offsetof(struct statistics, median) },
	{ "p99", offsetof(struct statistics, p99) },
	{ "max", offsetof(struct statistics, max) },
};

static const struct statistic *find_statistic(const char *name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(statistics); i++)
		if (!strcmp(statistics[i].name, name))
			return &statistics[i];
	return nullptr;
}

/* QUANTITY, QUANTITY.STATISTIC, or a STATISTIC of the time. */
static struct source_of_goal find_source(const char *name)
{
	const char *dot = strrchr(name, '.');
	const struct statistic *statistic = find_statistic(dot ? dot + 1 : name);
	g_autofree char *quantity = statistic && dot ? g_strndup(name, dot - name) : g_strdup(name);
	bool times_cores = !strcmp(quantity, "core-time");

	return (struct source_of_goal){
		g_intern_string(times_cores || (statistic && !dot) ? "time" : quantity),
		statistic ? statistic->name : nullptr, times_cores
	};
}

static bool add_goals(struct live *live, const char *list, bool maximised, GError **error)
{
	g_auto(GStrv) names = g_regex_split_simple(SEPARATOR, list ? list : "", 0, 0);
	struct tunable *subject = &live->subject;

	for (char **name = names; *name; name++) {
		if (!*g_strstrip(*name))
			return reject(error, "an objective in '%s' is empty", list);
		for (size_t i = 0; i < subject->space->knobs->len; i++)
			if (!strcmp(space_knob(subject->space, i)->name, *name))
				return reject(error, "'%s' is both a knob and an objective", *name);
		if (!goals_add(&subject->goals, *name, maximised, error))
			return false;
		live->sources[subject->goals.count - 1] = find_source(*name);
	}
	return true;
}

static bool add_knobs(struct space *space, const char *lines, bool are_flags, GError **error)
{
	g_auto(GStrv) texts = g_strsplit(lines ? lines : "", "\n", -1);

	for (char **text = texts; *text; text++) {
		struct knob *knob = knob_parse(*text, are_flags, error);

		if (!knob || !space_add_knob(space, knob, error))
			return false;
	}
	return true;
}

bool live_open(struct live *live, const struct live_request *request, GError **error)
{
	struct tunable *subject = &live->subject;
	cpu_set_t allowed;

	subject->space = space_new();
	if (!add_knobs(subject->space, request->knobs, false, error) ||
	    !add_knobs(subject->space, request->flag_knobs, true, error) ||
	    !add_goals(live, request->minimise, false, error) ||
	    !add_goals(live, request->maximise, true, error) ||
	    (!subject->goals.count && !add_goals(live, "time", false, error)))
		return false;
	if (!subject->space->knobs->len)
		return reject(error,
			      "there is nothing to tune; add a knob, such as --knob TILE=8..256x2");
	if (sched_getaffinity(0, sizeof(allowed), &allowed))
		return fail(error, "cannot learn which CPUs may be used: %s", g_strerror(errno));
	subject->rig =
		rig_open(request->sysfs ? request->sysfs : "/sys", &allowed, subject->space, error);
	return subject->rig;
}

bool live_figure(const struct source_of_goal *source, const char *usual_statistic,
		 const double *samples, size_t count, double *figure, GError **error)
{
	const struct statistic *statistic =
		find_statistic(source->statistic ? source->statistic : usual_statistic);
	struct statistics figures;

	if (!statistics_of(samples, count, &figures, error))
		return false;
	*figure = *(double *)((char *)&figures + statistic->offset);
	return true;
}
