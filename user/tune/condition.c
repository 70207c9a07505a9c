// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* SQLite works the expression out, in an empty database. Each name becomes a bound parameter. */
#include "user/tune/condition.h"

#include <math.h>
#include <sqlite3.h>

#define EXACT_INTEGERS 0x1p53

struct condition {
	sqlite3 *database;
	sqlite3_stmt *statement;
};

static bool is_word_character(char character)
{
	return g_ascii_isalnum(character) || character == '_';
}

/* The length of the longest of @names that @text starts with, or 0. */
static size_t match_name(const char *text, const char *const *names, size_t *index)
{
	size_t longest = 0;

	for (size_t i = 0; names[i]; i++) {
		size_t length = strlen(names[i]);

		if (length > longest && g_str_has_prefix(text, names[i]) &&
		    !is_word_character(text[length])) {
			longest = length;
			*index = i;
		}
	}
	return longest;
}

/* Appends the SQL for the token at @text, and gives the token's length. */
static size_t translate_token(GString *sql, const char *text, const char *const *names)
{
	size_t index, length = match_name(text, names, &index);

	if (length) {
		g_string_append_printf(sql, "?%zu", index + 1);
		return length;
	}
	if (g_str_has_prefix(text, "&&") || g_str_has_prefix(text, "||")) {
		g_string_append(sql, *text == '&' ? " AND " : " OR ");
		return 2;
	}
	if (*text == '\'' || *text == '"')
		length = strchrnul(text + 1, *text) - text + !!strchr(text + 1, *text);
	while (is_word_character(text[length]))
		length++;
	length = MAX(length, 1);
	g_string_append_len(sql, text, length);
	return length;
}

struct condition *condition_new(const char *lines, const char *const *names, GError **error)
{
	OWNED(condition) condition = g_new0(struct condition, 1);
	g_autoptr(GString) sql = g_string_new("SELECT 1 WHERE (");
	g_autofree char *known = g_strjoinv(", ", (char **)names);
	const char *rest = "";

	for (const char *text = lines; *text;)
		text += translate_token(sql, text, names);
	g_string_replace(sql, "\n", ") AND (", 0);
	g_string_append_c(sql, ')');
	if (!sqlite3_open(":memory:", &condition->database) &&
	    !sqlite3_prepare_v2(condition->database, sql->str, -1, &condition->statement, &rest) &&
	    !*rest)
		return g_steal_pointer(&condition);
	g_set_error(error, PMC_ERROR, ERROR_INPUT,
		    "cannot understand '%s' (%s); it may name %s, and a word goes in 'quotes'",
		    lines, *rest == '\0' ? sqlite3_errmsg(condition->database) : "syntax error",
		    known);
	return nullptr;
}

void condition_free(struct condition *condition)
{
	sqlite3_finalize(condition->statement);
	sqlite3_close(condition->database);
	g_free(condition);
}

void condition_set(struct condition *condition, size_t index, const struct level *value)
{
	if (isnan(value->number))
		sqlite3_bind_text(condition->statement, index + 1, value->text, -1, SQLITE_STATIC);
	else if (value->number == trunc(value->number) && fabs(value->number) < EXACT_INTEGERS)
		sqlite3_bind_int64(condition->statement, index + 1, value->number);
	else
		sqlite3_bind_double(condition->statement, index + 1, value->number);
}

bool condition_holds(struct condition *condition)
{
	bool holds = sqlite3_step(condition->statement) == SQLITE_ROW;

	sqlite3_reset(condition->statement);
	return holds;
}
