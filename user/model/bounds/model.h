/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The Roofline and ECM models, as pmcctl and the report use them. */
#pragma once

#include "user/model/bounds/target.h"
#include "user/model/reuse/tables.h"

struct listing {
	const char *key, *title;
};

struct model {
	const char *name;
	/* Adds its tables to the target's document. */
	bool (*apply)(struct target *target, GError **error);
	/* The tables for people, ending with an empty entry. The last present is the one for CSV.
	 */
	const struct listing *listings;
};

extern const struct model roofline_model, ecm_model;

/* The machine, the tables and the notes. */
void model_show(const struct model *model, const json_t *document, table_viewer *show,
		void *viewer);

struct table *model_main_table(const struct model *model, const json_t *document);
