// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/tune/subject/arguments.h"

#define SHELL "(^|/)(a|ba|da|k|mk|z|c|tc|fi)?sh$"
#define SCRIPT_OPTION "^-[a-zA-Z]*c[a-zA-Z]*$"

/* Whether {KNOB} stands at @place in @word. A script's own ${KNOB} is left alone. */
static bool find_placeholder(const char *word, const char *place, const struct space *space,
			     size_t *knob)
{
	if (*place != '{' || (place > word && place[-1] == '$'))
		return false;
	for (*knob = 0; *knob < space->knobs->len; ++*knob) {
		const char *name = space_knob(space, *knob)->name;

		if (g_str_has_prefix(place + 1, name) && place[1 + strlen(name)] == '}')
			return true;
	}
	return false;
}

static bool check_script(const char *script, const struct space *space, GError **error)
{
	size_t knob;

	for (const char *place = script; *place; place++)
		if (find_placeholder(script, place, space, &knob))
			return reject(
				error,
				"a shell would take the value of {%s} for code; write \"$%s\" in the script instead",
				space_knob(space, knob)->name, space_knob(space, knob)->name);
	return true;
}

bool arguments_check(char *const *words, const struct space *space, GError **error)
{
	bool in_shell = false, script_follows = false;

	for (char *const *word = words; *word; word++) {
		if (script_follows && !strspn(*word, "-+")) {
			if (!check_script(*word, space, error))
				return false;
			in_shell = script_follows = false;
		}
		script_follows |=
			in_shell && g_regex_match_simple(SCRIPT_OPTION, *word, G_REGEX_RAW, 0);
		in_shell |= g_regex_match_simple(SHELL, *word, G_REGEX_RAW, 0);
	}
	return true;
}

static void add_word(GStrvBuilder *filled, const char *word, const struct space *space,
		     const struct config *config)
{
	g_autoptr(GString) text = g_string_new(nullptr);
	g_auto(GStrv) flags = nullptr;
	size_t knob;

	for (const char *place = word; *place; place++) {
		if (find_placeholder(word, place, space, &knob)) {
			g_string_append(text, level_text(space_value(space, config, knob)));
			place = strchr(place, '}');
		} else {
			g_string_append_c(text, *place);
		}
	}
	if (!find_placeholder(word, word, space, &knob) || strchr(word, '}')[1] ||
	    space_knob(space, knob)->kind != KNOB_FLAGS)
		g_strv_builder_add(filled, text->str);
	else if (g_shell_parse_argv(text->str, nullptr, &flags, nullptr))
		g_strv_builder_addv(filled, (const char **)flags);
}

char **arguments_fill(char *const *words, const struct space *space, const struct config *config)
{
	g_autoptr(GStrvBuilder) filled = g_strv_builder_new();

	for (char *const *word = words; *word; word++)
		add_word(filled, *word, space, config);
	return g_strv_builder_end(filled);
}

char **arguments_environment(const struct space *space, const struct config *config)
{
	char **variables = g_get_environ();

	for (size_t i = 0; i < config->count; i++) {
		const char *value = level_text(space_value(space, config, i));

		variables = g_environ_setenv(variables, space_knob(space, i)->name, value, true);
		if (space_knob(space, i)->kind == KNOB_CORES)
			variables = g_environ_setenv(variables, "OMP_NUM_THREADS", value, true);
	}
	return variables;
}
