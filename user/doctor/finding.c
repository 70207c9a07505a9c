// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/doctor/finding.h"

#include "user/base/table.h"

GArray *findings_new(void)
{
	return g_array_new(false, false, sizeof(struct finding));
}

void findings_add(GArray *findings, const char *topic, enum severity severity, const char *text,
		  const char *remedy)
{
	struct finding finding = { topic, severity, text, remedy };

	g_array_append_val(findings, finding);
}

static void add_row(struct table *table, const char *topic, const char *state, const char *text)
{
	table_cell(table, "%s", topic);
	table_cell(table, "%s", state);
	table_cell(table, "%s", text);
}

void findings_print(const GArray *findings, FILE *stream)
{
	static const char *const states[] = {
		[FINDING_FINE] = "ok",
		[FINDING_DISTURBS] = "warning",
		[FINDING_PREVENTS] = "problem",
	};
	OWNED(table) table = table_new("Topic|State|Finding");

	for (unsigned int i = 0; i < findings->len; i++) {
		const struct finding *finding = &g_array_index(findings, struct finding, i);

		add_row(table, finding->topic, states[finding->severity], finding->text);
		if (finding->remedy)
			add_row(table, "", "remedy", finding->remedy);
	}
	table_print(table, stream);
}
