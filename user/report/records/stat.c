// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/report/records.h"
#include "user/stat/view.h"

#define MOST_BARS 30

/* Only the outermost two levels, which is what a reader can take in. */
static void draw_regions(struct page *page, const json_t *regions)
{
	OWNED(figure)
	figure = figure_new("Time in regions", (struct axis){ "time (ms)" }, (struct axis){ "" });
	const json_t *region;
	size_t bars = 0, i;

	json_array_foreach(regions, i, region)
		if (json_figure_at(region, "depth") < 2 && json_figure_at(region, "time") >= 0 &&
		    bars++ < MOST_BARS)
			figure_stack(figure, json_text_at(region, "region"), "",
				     json_figure_at(region, "time") / 1e6);
	page_figure(page, figure, "Summed over threads. A region includes those within it.");
}

void report_stat(struct page *page, const json_t *data)
{
	g_autoptr(GPtrArray) remarks = stat_remarks(data);
	OWNED(table) totals = stat_totals_table(data);

	page_text(page, "%s; exit status %.0f.", stat_overview(data),
		  json_figure_at(data, "status"));
	page_table(page, "Totals", totals);
	for (size_t i = 0; i < remarks->len; i++)
		page_text(page, "%s", (char *)remarks->pdata[i]);
	for (const struct stat_part *part = stat_parts; part->key; part++) {
		OWNED(table) table = stat_part_table(data, part);

		page_table(page, part->title, table);
	}
	draw_regions(page, json_object_get(data, "regions"));
}
