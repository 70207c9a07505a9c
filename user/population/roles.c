// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/population/roles.h"

#include <stdlib.h>
#include <string.h>

static int position_of(const GArray *columns, size_t column)
{
	for (unsigned int i = 0; i < columns->len; i++)
		if (g_array_index(columns, size_t, i) == column)
			return i;
	return -1;
}

/* No @list selects nothing. */
static bool select_columns(GArray **columns, const struct sheet *sheet, const char *option,
			   const char *list, GError **error)
{
	*columns =
		list ? sheet_select(sheet, list, error) : g_array_new(false, false, sizeof(size_t));
	if (!*columns)
		g_prefix_error(error, "--%s: ", option);
	return *columns;
}

/* MOEA Framework writes "# NumberOfObjectives=3", and before version 4 "# Objectives = 3". */
static size_t declared_count(const struct sheet *sheet, const char *what)
{
	for (unsigned int i = 0; i < sheet->comments->len; i++) {
		const char *text = sheet->comments->pdata[i];

		text += strspn(text, " ");
		if (g_str_has_prefix(text, "NumberOf"))
			text += strlen("NumberOf");
		if (!g_str_has_prefix(text, what))
			continue;
		text += strlen(what);
		text += strspn(text, " ");
		if (*text == '=')
			return strtoul(text + 1, nullptr, 10);
	}
	return 0;
}

/* Narrows [@first, @end) to the objectives, where MOEA Framework's header declares them. */
static bool apply_declared_layout(const struct sheet *sheet, size_t *first, size_t *end,
				  GError **error)
{
	size_t variables = declared_count(sheet, "Variables");
	size_t objectives = declared_count(sheet, "Objectives");
	size_t constraints = declared_count(sheet, "Constraints");
	size_t others = sheet->column_count - objectives;

	if (!objectives || !others)
		return true;
	if (others == constraints && (others != variables || declared_count(sheet, "Version") >= 5))
		variables = 0; /* they were left out */
	if (objectives > sheet->column_count || variables > others ||
	    (others != variables && others != variables + constraints))
		return reject(
			error,
			"%s: its header declares %zu variables, %zu objectives and %zu constraints, but rows have %zu cells; choose the objectives with --columns",
			sheet->name, variables, objectives, constraints, sheet->column_count);
	*first = variables;
	*end = variables + objectives;
	return true;
}

static bool is_numbered(const struct sheet_column *column, const char *prefix)
{
	size_t length = strlen(prefix);

	return column->name && !g_ascii_strncasecmp(column->name, prefix, length) &&
	       g_ascii_string_to_unsigned(column->name + length, 10, 0, G_MAXUINT, nullptr,
					  nullptr);
}

/* The same where its tables head the columns Var1, Var2, Obj1, Obj2, Constr1. */
static void apply_named_layout(const struct sheet *sheet, size_t *first, size_t *end)
{
	static const char *const prefixes[] = { "Var", "Obj", "Constr" };
	size_t ends[G_N_ELEMENTS(prefixes)], column = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
		while (column < sheet->column_count &&
		       is_numbered(&sheet->columns[column], prefixes[i]))
			column++;
		ends[i] = column;
	}
	if (column == sheet->column_count && ends[0] < ends[1]) {
		*first = ends[0];
		*end = ends[1];
	}
}

static bool reject_text_column(const struct sheet *sheet, size_t column, GError **error)
{
	g_autofree char *label = sheet_column_label(sheet, column);
	g_autofree char *columns = sheet_list_columns(sheet);

	return reject(error,
		      "%s:%zu: column %s holds text; choose the objectives with --columns from %s",
		      sheet->name, sheet->first_line, label, columns);
}

static bool choose_default_objectives(struct roles *roles, const struct sheet *sheet,
				      GError **error)
{
	size_t first = 0, end = sheet->column_count;

	apply_named_layout(sheet, &first, &end);
	if (!apply_declared_layout(sheet, &first, &end, error))
		return false;
	for (size_t column = first; column < end; column++) {
		if (sheet->columns[column].is_padding || position_of(roles->group, column) >= 0 ||
		    position_of(roles->generation, column) >= 0)
			continue;
		if (sheet->columns[column].is_text)
			return reject_text_column(sheet, column, error);
		g_array_append_val(roles->objectives, column);
	}
	return true;
}

static bool mark_maximised(struct roles *roles, const struct sheet *sheet, const char *list,
			   GError **error)
{
	g_autoptr(GArray) columns = nullptr;

	if (!select_columns(&columns, sheet, "maximise", list, error))
		return false;
	for (unsigned int i = 0; i < columns->len; i++) {
		size_t column = g_array_index(columns, size_t, i);
		int objective = position_of(roles->objectives, column);
		g_autofree char *all = nullptr;

		if (objective >= 0) {
			roles->maximised |= UINT64_C(1) << objective;
			continue;
		}
		all = sheet_list_columns(sheet);
		return reject(
			error,
			"--maximise: column %zu of %s is not an objective; numbers count the file's columns, which are %s",
			column + 1, sheet->name, all);
	}
	return true;
}

bool roles_assign(struct roles *roles, const struct sheet *sheet,
		  const struct population_source *source, GError **error)
{
	if (!select_columns(&roles->group, sheet, "group-by", source->group_by, error) ||
	    !select_columns(&roles->generation, sheet, "generation-column",
			    source->generation_column, error) ||
	    !select_columns(&roles->objectives, sheet, "columns", source->columns, error) ||
	    (!source->columns && !choose_default_objectives(roles, sheet, error)))
		return false;
	if (!roles->objectives->len || roles->objectives->len > MAX_OBJECTIVES)
		return reject(
			error,
			"%s:%zu: %u columns would be objectives; choose 1 to %d with --columns",
			sheet->name, sheet->first_line, roles->objectives->len, MAX_OBJECTIVES);
	return mark_maximised(roles, sheet, source->maximise, error);
}

void roles_clear(struct roles *roles)
{
	g_clear_pointer(&roles->objectives, g_array_unref);
	g_clear_pointer(&roles->group, g_array_unref);
	g_clear_pointer(&roles->generation, g_array_unref);
}

void roles_describe(const struct sheet *sheet, const GArray *columns, uint64_t maximised,
		    GString *note)
{
	for (unsigned int i = 0; i < columns->len; i++, maximised >>= 1) {
		g_autofree char *label =
			sheet_column_label(sheet, g_array_index(columns, size_t, i));

		g_string_append_printf(note, "%s%s%s", i ? ", " : "", label,
				       maximised & 1 ? " (maximised)" : "");
	}
}
