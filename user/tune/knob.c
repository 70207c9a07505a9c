// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/tune/knob.h"

#include "user/base/text.h"
#include "user/population/sheet/decimal.h"

#include <math.h>
#include <stdlib.h>

#define NUMBER "(-?\\d+(?:\\.\\d+)?)"
#define RANGE "^" NUMBER "\\s*\\.\\.\\s*" NUMBER "(?:\\s*([+x*])\\s*" NUMBER ")?$"
#define ROUNDING 1e-9 /* of a step, so that 0.1..0.3+0.1 reaches its end */

struct knob *knob_new(const char *name, enum knob_kind kind)
{
	struct knob *knob = g_new(struct knob, 1);

	*knob = (struct knob){ g_intern_string(name), kind,
			       g_array_new(false, false, sizeof(struct level)) };
	return knob;
}

void knob_free(struct knob *knob)
{
	g_array_unref(knob->levels);
	g_free(knob);
}

static int by_level(const void *left, const void *right)
{
	const struct level *a = left, *b = right;

	if (isnan(a->number) && isnan(b->number))
		return strcmp(a->text, b->text);
	if (isnan(a->number) || isnan(b->number))
		return isnan(a->number) ? 1 : -1;
	return (a->number > b->number) - (a->number < b->number);
}

void knob_settle(struct knob *knob)
{
	struct level *levels = (struct level *)knob->levels->data;
	size_t kept = 1;

	g_array_sort(knob->levels, by_level);
	for (size_t i = 1; i < knob->levels->len; i++)
		if (by_level(&levels[kept - 1], &levels[i]))
			levels[kept++] = levels[i];
	knob->ordered = !isnan(levels[kept - 1].number);
	g_array_set_size(knob->levels, kept);
}

uint32_t knob_find(const struct knob *knob, const struct level *level)
{
	const struct level *found =
		bsearch(level, knob->levels->data, knob->levels->len, sizeof(*level), by_level);

	return found - knob_level(knob, 0);
}

const char *level_text(const struct level *level)
{
	return level->text ? level->text : g_intern_string(exact(level->number).text);
}

static double matched_number(const GMatchInfo *match, int group, double otherwise)
{
	g_autofree char *text = g_match_info_fetch(match, group);

	return text && *text ? g_ascii_strtod(text, nullptr) : otherwise;
}

static bool add_range(struct knob *knob, const char *text, GError **error)
{
	g_autoptr(GRegex) pattern = g_regex_new(RANGE, 0, 0, nullptr);
	g_autoptr(GMatchInfo) match = nullptr;
	bool multiplies = strpbrk(text, "x*");
	double first, last, step, steps;

	if (!g_regex_match(pattern, text, 0, &match))
		return reject(error, "'%s' is not a range such as 1..600, 8..512+8 or 4..256x2",
			      text);
	first = matched_number(match, 1, 0);
	last = matched_number(match, 2, 0);
	step = matched_number(match, 4, 1);
	if (last < first || (multiplies ? first <= 0 || step <= 1 : step <= 0))
		return reject(error, "the range '%s' never reaches its end", text);
	steps = multiplies ? log(last / first) / log(step) : (last - first) / step;
	if (knob->levels->len + steps >= MAX_LEVELS)
		return reject(error, "a knob takes at most %u values; give '%s' a longer step",
			      MAX_LEVELS, text);
	for (int i = 0; i <= steps + ROUNDING; i++) {
		struct level level = { multiplies ? first * pow(step, i) : first + i * step };

		if (level.number != trunc(level.number))
			level.number = round(level.number / ROUNDING) / round(1 / ROUNDING);
		g_array_append_val(knob->levels, level);
	}
	return true;
}

static bool add_value(struct knob *knob, const char *text, GError **error)
{
	struct level level = { .text = g_intern_string(text) };

	if (g_regex_match_simple("^-?[\\d.]*\\d\\s*\\.\\.", text, 0, 0))
		return add_range(knob, text, error);
	if (!*text && knob->kind != KNOB_FLAGS)
		return reject(error, "a value is empty; write NAME=A,B,C or NAME=1..8");
	if (*text && knob->kind == KNOB_FLAGS &&
	    !g_shell_parse_argv(text, nullptr, nullptr, nullptr))
		return reject(error, "the quotes in '%s' do not match", text);
	if (!decimal_parse(text, strlen(text), '.', &level.number) || !isfinite(level.number))
		level.number = NAN;
	g_array_append_val(knob->levels, level);
	return true;
}

static enum knob_kind kind_named(const char *name)
{
	static const char *const names[] = { [KNOB_CORES] = "cores",
					     [KNOB_FREQUENCY] = "frequency",
					     [KNOB_TURBO] = "turbo" };

	for (size_t kind = 0; kind < G_N_ELEMENTS(names); kind++)
		if (!g_strcmp0(name, names[kind]))
			return kind;
	return KNOB_VALUE;
}

struct knob *knob_parse(const char *text, bool is_flags, GError **error)
{
	g_auto(GStrv) halves = g_strsplit(text, "=", 2);
	g_auto(GStrv) values = nullptr;
	OWNED(knob) knob = nullptr;

	if (!g_utf8_validate(text, -1, nullptr) ||
	    !g_regex_match_simple("^\\s*[A-Za-z_][A-Za-z_0-9]*\\s*=.", text, 0, 0)) {
		g_set_error(error, PMC_ERROR, ERROR_INPUT,
			    "the knob '%s' is not NAME=VALUES, such as TILE=8..256x2", text);
		return nullptr;
	}
	g_strstrip(halves[0]);
	knob = knob_new(halves[0], is_flags ? KNOB_FLAGS : kind_named(halves[0]));
	values = g_regex_split_simple("(?<!\\\\),", halves[1], 0, 0);
	for (char **value = values; *value; value++) {
		g_autoptr(GString) plain = g_string_new(g_strstrip(*value));

		g_string_replace(plain, "\\,", ",", 0);
		if (!add_value(knob, plain->str, error)) {
			g_prefix_error(error, "knob %s: ", knob->name);
			return nullptr;
		}
	}
	knob_settle(knob);
	return g_steal_pointer(&knob);
}
