// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/report/records.h"

#include <string.h>

static const struct record_section {
	const char *kind, *title;
	record_writer *write;
} sections[] = {
	/* Each writer has a file in records/. */
	{ "stat", "Whole programs", report_stat },
	{ "tune", "Tuning", report_tune },
	{ "reuse", "Reuse distances and simulated caches", report_reuse },
	{ "roofline", "Roofline", report_roofline },
	{ "ecm", "ECM model", report_ecm },
	{},
};

void report_records(struct page *page, const json_t *records)
{
	const json_t *record;
	size_t i;

	for (const struct record_section *section = sections; section->kind; section++) {
		page_section(page, section->title);
		json_array_foreach(records, i, record) {
			if (strcmp(json_text_at(record, "kind"), section->kind) != 0)
				continue;
			page_subject(page,
				     interned("%s, on %s", json_text_at(record, "name"),
					      json_text_at(record, "cpu")),
				     json_is_true(json_object_get(record, "emulated")));
			section->write(page, json_object_get(record, "data"));
		}
	}
}

void report_view(void *page, const char *text, const struct table *table)
{
	if (table)
		page_table(page, text, table);
	else
		page_text(page, "%s", text);
}
