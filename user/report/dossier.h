/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What the sections of a report work from. The first error sticks, and ends all further loading. */
#pragma once

#include "user/base/text.h"
#include "user/report/analysis/course.h"
#include "user/report/report.h"
#include "user/results/verdict.h"

struct dossier {
	struct page *page;
	struct store *store;
	const struct report_options *options;
	struct observer *observer;
	const struct study *study;
	GPtrArray *verdicts; /* one a scenario */
	GPtrArray *detailed; /* those of them that get figures */
	const json_t *failures;
	double done;
	GError *error;
};

/* Each writes one section of the page. */
typedef void section_writer(struct dossier *dossier);
section_writer write_verdict, write_crossovers, write_machines, write_causes, write_inserts,
	write_samples, write_loops, write_generations, write_archive, write_overhead, write_method;

/* Heads what follows with the scenario. Of many in one section, all but the first are folded. */
void dossier_subject(struct dossier *dossier, const struct scenario *scenario);

/* The entrant's newest run on each input of @contest, or with null on each that it has. */
GPtrArray *runs_by_input(const struct entrant *entrant, const struct contest *contest);

/* The events that are evidence in any run of the scenario, as a struct series each. */
GPtrArray *scenario_events(const struct scenario *scenario);

/* These give null after an error. @contest may be null, for no cost. */
struct course *dossier_course(struct dossier *dossier, const struct entrant *entrant,
			      const struct contest *contest);
/* A course for each entrant; also null where they have no costs along one. */
GPtrArray *dossier_courses(struct dossier *dossier, const struct scenario *scenario,
			   const struct contest *contest);

/* The entrant's run on the first input of the verdict, with the samples of its event. */
struct measurement *dossier_samples(struct dossier *dossier, const struct verdict *verdict,
				    const struct entrant *entrant);

/* Such as "time (ns)". Interned. */
const char *event_label(const struct series *series);

/* Plots the median and quartiles of @track, against the steps of @course or against @along. */
void plot_track(struct curve *curve, const struct course *course, const struct track *track,
		const struct track *along);
/* "Medians and quartiles of 5 repeats.", or "" for a single run. Interned. */
const char *quartiles_caption(const struct course *course, const struct track *track);
