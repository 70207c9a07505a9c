// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/model/bounds/model.h"

#include "user/base/text.h"
#include "user/results/json.h"

void model_show(const struct model *model, const json_t *document, table_viewer *show, void *viewer)
{
	g_autofree char *machine = text_printable(json_text_at(document, "machine"));
	double cores = json_figure_at(document, "cores");
	const json_t *note;
	size_t i;

	show(viewer,
	     interned("%s: %s %s at %s GHz", machine, readable(cores).text,
		      cores == 1 ? "core" : "cores",
		      readable(json_figure_at(document, "clock")).text),
	     nullptr);
	for (const struct listing *listing = model->listings; listing->key; listing++) {
		OWNED(table) table = json_table(json_object_get(document, listing->key), 0);

		if (json_array_size(json_object_get(document, listing->key)))
			show(viewer, listing->title, table);
	}
	json_array_foreach(json_object_get(document, "notes"), i, note) {
		g_autofree char *text = text_printable(json_text_at(note, "note"));

		show(viewer, text, nullptr);
	}
}

struct table *model_main_table(const struct model *model, const json_t *document)
{
	const json_t *rows = nullptr;

	for (const struct listing *listing = model->listings; listing->key; listing++)
		if (json_object_get(document, listing->key))
			rows = json_object_get(document, listing->key);
	return json_table(rows, 0);
}
