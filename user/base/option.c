// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/base/option.h"

#include <math.h>
#include <string.h>

bool option_flag(const struct option_spec *option [[maybe_unused]], const char *text, void *field,
		 GError **error)
{
	static const char *const yes[] = { "yes", "true", "on", "1", nullptr };
	static const char *const no[] = { "no", "false", "off", "0", nullptr };
	bool set = !text || g_strv_contains(yes, text);

	if (!set && !g_strv_contains(no, text))
		return reject(error, "'%s' is neither yes nor no", text);
	*(bool *)field = set;
	return true;
}

bool option_text(const struct option_spec *option [[maybe_unused]], const char *text, void *field,
		 GError **error [[maybe_unused]])
{
	*(const char **)field = g_intern_string(text);
	return true;
}

bool option_list(const struct option_spec *option, const char *text, void *field, GError **error)
{
	const char *earlier = *(const char **)field;
	g_autofree char *lines =
		earlier ? g_strconcat(earlier, "\n", text, nullptr) : g_strdup(text);

	return option_text(option, lines, field, error);
}

bool option_count(const struct option_spec *option, const char *text, void *field, GError **error)
{
	uint64_t max = option->max ? option->max : UINT64_MAX;

	if (g_ascii_string_to_unsigned(text, 10, option->min, max, field, nullptr))
		return true;
	if (!option->max)
		return reject(error, "'%s' is not a whole number of %lu or more", text,
			      option->min);
	return reject(error, "'%s' is not a whole number from %lu to %lu", text, option->min, max);
}

bool option_size(const struct option_spec *option [[maybe_unused]], const char *text, void *field,
		 GError **error)
{
	static const char *const units[][4] = {
		{ "", "b" }, { "k", "kb", "kib" }, { "m", "mb", "mib" }, { "g", "gb", "gib" }
	};
	char *end;
	double number = g_ascii_strtod(text, &end);
	g_autofree char *unit = g_strchug(g_ascii_strdown(end, -1));

	for (size_t power = 0; end != text && power < G_N_ELEMENTS(units); power++) {
		double bytes = ldexp(number, 10 * power);

		if (g_strv_contains(units[power], unit) && bytes >= 1 && bytes < 0x1p63) {
			*(uint64_t *)field = bytes;
			return true;
		}
	}
	return reject(error, "'%s' is not a size such as 4096, 32K, 64M or 2G", text);
}

bool option_real(const struct option_spec *option [[maybe_unused]], const char *text, void *field,
		 GError **error)
{
	char *end;
	double number = g_ascii_strtod(text, &end);

	if (end == text || *end || !isfinite(number) || number < 0)
		return reject(error, "'%s' is not a number of 0 or more", text);
	*(double *)field = number;
	return true;
}

bool option_choice(const struct option_spec *option, const char *text, void *field, GError **error)
{
	g_auto(GStrv) words = g_strsplit(option->value, "|", -1);

	for (int i = 0; words[i]; i++) {
		if (!strcmp(words[i], text)) {
			*(int *)field = i;
			return true;
		}
	}
	return reject(error, "'%s' is not one of %s", text, option->value);
}

const struct option_spec *option_find(const struct option_spec *table, const char *name)
{
	for (; table->name; table++)
		if (!strcmp(table->name, name))
			return table;
	return nullptr;
}

bool option_set(const struct option_spec *option, const char *text, void *target, GError **error)
{
	if (option->parse(option, text, (char *)target + option->offset, error))
		return true;
	g_prefix_error(error, "--%s: ", option->name);
	return false;
}
