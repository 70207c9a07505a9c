// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/report/dossier.h"

#include "user/results/load.h"

void dossier_subject(struct dossier *dossier, const struct scenario *scenario)
{
	bool emulated = scenario->run->machine.emulated;

	if (dossier->verdicts->len == 1)
		page_subject(dossier->page, "", emulated);
	else
		page_foldable_subject(dossier->page, scenario_title(scenario), emulated);
}

GPtrArray *runs_by_input(const struct entrant *entrant, const struct contest *contest)
{
	g_autoptr(GHashTable) newest = g_hash_table_new(nullptr, nullptr);
	g_autoptr(GPtrArray) inputs = g_ptr_array_new();
	GPtrArray *runs = g_ptr_array_new();

	for_each(struct digest, digest, entrant->digests)
		if ((!contest || contest_admits(contest, digest)) &&
		    g_hash_table_insert(newest, (void *)digest_input(digest), digest))
			g_ptr_array_add(inputs, (void *)digest_input(digest));
	for_each(const char, input, (contest ? contest->inputs : inputs))
		g_ptr_array_add(runs, g_hash_table_lookup(newest, input));
	return runs;
}

GPtrArray *scenario_events(const struct scenario *scenario)
{
	g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
	GPtrArray *events = g_ptr_array_new();

	for_each(const struct entrant, entrant, scenario->entrants) {
		for_each(const struct digest, digest, entrant->digests) {
			for (size_t i = 0; i < digest->run->series_count; i++) {
				struct series *series = &digest->run->series[i];

				if (series_is_evidence(digest->run, series) &&
				    g_hash_table_add(names, (void *)series_key(series)))
					g_ptr_array_add(events, series);
			}
		}
	}
	return events;
}

static bool may_go_on(struct dossier *dossier)
{
	return !dossier->error &&
	       observer_progress(dossier->observer, "reading", dossier->done, &dossier->error);
}

struct course *dossier_course(struct dossier *dossier, const struct entrant *entrant,
			      const struct contest *contest)
{
	g_autoptr(GPtrArray) runs = runs_by_input(entrant, contest);

	if (!may_go_on(dossier))
		return nullptr;
	return course_load(dossier->store, runs, contest ? contest->event : nullptr,
			   &dossier->error);
}

static void free_course(void *course)
{
	course_free(course);
}

GPtrArray *dossier_courses(struct dossier *dossier, const struct scenario *scenario,
			   const struct contest *contest)
{
	g_autoptr(GPtrArray) courses = g_ptr_array_new_with_free_func(free_course);

	if (!contest || !contest->inputs->len)
		return nullptr;
	for_each(const struct entrant, entrant, scenario->entrants) {
		struct course *course = has_costed_course(entrant->run)
						? dossier_course(dossier, entrant, contest)
						: nullptr;

		if (!course)
			return nullptr;
		g_ptr_array_add(courses, course);
	}
	return g_steal_pointer(&courses);
}

struct measurement *dossier_samples(struct dossier *dossier, const struct verdict *verdict,
				    const struct entrant *entrant)
{
	g_autoptr(GPtrArray) runs = runs_by_input(entrant, verdict->contest);

	if (!may_go_on(dossier))
		return nullptr;
	return load_samples(dossier->store, runs->pdata[0], verdict->contest->event,
			    &dossier->error);
}

const char *event_label(const struct series *series)
{
	return *series->unit ? interned("%s (%s)", series->name, series->unit) : series->name;
}

void plot_track(struct curve *curve, const struct course *course, const struct track *track,
		const struct track *along)
{
	for (size_t stage = 0; stage < track->stages; stage++) {
		struct interval y = track_quartiles(track, stage);
		double x = along ? track_quartiles(along, stage).value
				 : course_position(course, stage);

		curve_add_range(curve, x, y.value, y.low, y.high);
	}
}

const char *quartiles_caption(const struct course *course, const struct track *track)
{
	if (track->replicates < 2)
		return "";
	return interned("Medians and quartiles of %s.", course_basis(course, track));
}
