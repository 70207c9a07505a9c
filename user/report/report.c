// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/report/report.h"

#include "user/report/records.h"
#include "user/results/load.h"

struct page *report_compose(struct store *store, const char *title, GError **error)
{
	json_auto_t *records = load_records(store, NULL, error);
	struct page *page = records ? page_new(title) : NULL;

	if (page)
		report_records(page, records);
	return page;
}
