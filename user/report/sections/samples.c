// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The cost of every sample in turn, with and without outliers, and the channels that it falls in.
 */
#include "user/report/analysis/channels.h"
#include "user/report/dossier.h"

#include <math.h>

#define MAX_DOTS 1000

struct cloud {
	const struct entrant *entrant;
	const char *sample, *unit; /* the axes */
	const double *values;
	size_t count;
};

/* Of each stretch one sample, at a place that no period in the samples can follow. */
static size_t pick(size_t first, size_t length)
{
	size_t stretch = first / length;

	return first + (size_t)(fmod(stretch * G_SQRT2, 1) * length);
}

static void draw_all(struct page *page, const struct cloud *cloud)
{
	OWNED(figure)
	figure = figure_new(interned("%s: every sample", cloud->entrant->label),
			    (struct axis){ cloud->sample },
			    (struct axis){ cloud->unit, SCALE_FITTED });
	struct curve *dots = figure_curve(figure, "", MARK_DOTS, cloud->entrant->colour);
	size_t stretch = cloud->count <= MAX_DOTS ? 1 : 2 * cloud->count / MAX_DOTS + 1;

	for (size_t first = 0; first < cloud->count; first += stretch) {
		size_t length = MIN(stretch, cloud->count - first);
		size_t picked = pick(first, length), dearest = picked;

		for (size_t i = first; i < first + length; i++)
			if (cloud->values[i] > cloud->values[dearest])
				dearest = i;
		curve_add(dots, picked, cloud->values[picked]);
		if (dearest != picked)
			curve_add(dots, dearest, cloud->values[dearest]);
	}
	page_figure(page, figure,
		    stretch > 1 ? interned("Of every %s samples, the dearest and one other.",
					   readable(stretch).text)
				: "");
}

static void draw_centre(struct page *page, const struct cloud *cloud, double *scratch)
{
	OWNED(figure)
	figure = figure_new(interned("%s: without outliers", cloud->entrant->label),
			    (struct axis){ cloud->sample },
			    (struct axis){ cloud->unit, SCALE_FITTED });
	struct curve *dots = figure_curve(figure, "", MARK_DOTS, cloud->entrant->colour);
	size_t stretch = (cloud->count - 1) / MAX_DOTS + 1;
	size_t kept = drop_gaps(cloud->values, cloud->count, scratch);
	double low = quantile(scratch, kept, 0.1), high = quantile(scratch, kept, 0.9);

	for (size_t first = 0; first < cloud->count; first += stretch) {
		size_t picked = pick(first, MIN(stretch, cloud->count - first));

		if (cloud->values[picked] >= low && cloud->values[picked] <= high)
			curve_add(dots, picked, cloud->values[picked]);
	}
	page_figure(page, figure,
		    interned("From the 10th to the 90th percentile%s.",
			     stretch > 1 ? interned(", one sample in %s", readable(stretch).text)
					 : ""));
}

static void add_channels(struct table *table, const struct cloud *cloud)
{
	g_autoptr(GArray) channels = channels_of(cloud->values, cloud->count);
	g_autoptr(GString) list = g_string_new(nullptr);

	for (unsigned int i = 0; i < channels->len; i++) {
		const struct channel *channel = &g_array_index(channels, struct channel, i);

		g_string_append_printf(list, "%s%s (%.0f%%)", i ? "; " : "",
				       readable(channel->value).text, 100 * channel->share);
	}
	table_cell(table, "%s", cloud->entrant->label);
	table_cell(table, "%s", list->str);
}

static struct cloud cloud_of(const struct entrant *entrant, const struct measurement *run,
			     const struct series *series)
{
	struct spread spread = series_spread(run, series);

	return (struct cloud){ entrant, run->isolated ? "repeat" : sample_noun(run),
			       interned("%s per %s", series_unit(series), sample_noun(run)),
			       spread.values, spread.count };
}

static void write_scenario(struct dossier *dossier, const struct verdict *verdict)
{
	OWNED(table) channels = table_new("workload|channels, each with its share of the samples");

	for_each(const struct entrant, entrant, verdict->scenario->entrants) {
		OWNED(measurement) run = dossier_samples(dossier, verdict, entrant);
		g_autofree double *scratch = nullptr;
		struct cloud cloud;

		if (!run)
			return;
		cloud = cloud_of(entrant, run, measurement_series(run, verdict->contest->event));
		scratch =
			allocate_array(cloud.count, sizeof(double), "the samples", &dossier->error);
		if (!scratch || cloud.count < 2)
			continue;
		draw_all(dossier->page, &cloud);
		draw_centre(dossier->page, &cloud, scratch);
		if (!has_course(run))
			add_channels(channels, &cloud);
	}
	page_table(dossier->page, interned("Channels of %s", event_label(verdict->event)),
		   channels);
}

void write_samples(struct dossier *dossier)
{
	page_section(dossier->page, "Samples");
	for_each(const struct verdict, verdict, dossier->detailed) {
		/* Generations have a section of their own. */
		if (!verdict->count || verdict->scenario->run->per == PER_GENERATION)
			continue;
		dossier_subject(dossier, verdict->scenario);
		write_scenario(dossier, verdict);
	}
}
