// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Turns --asm and its options into an assembly source around runtime/snippet.s. */
#include "user/image/recipe.h"

#include <string.h>

#define DEFAULT_UNROLL 1000
#define DEFAULT_ALIGNMENT 64
#define LABEL "(?:^|;)\\s*([A-Za-z_.][\\w.]*):(?=\\s|;|$|[A-Za-z]+\\s)"
#define SEGMENT "^[c-gs]s$"

static void replace(char **text, const char *pattern, const char *replacement)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, nullptr);
	g_autofree char *old = *text;

	*text = g_regex_replace(regex, old, -1, 0, replacement, 0, nullptr);
}

/* Gives each copy its own labels: within a macro, \@ is the number of the expansion. */
static void localise_labels(char **text)
{
	g_autoptr(GRegex) regex = g_regex_new(LABEL, G_REGEX_MULTILINE | G_REGEX_RAW, 0, nullptr);
	g_autofree char *original = g_strdup(*text);
	g_autoptr(GMatchInfo) match = nullptr;

	for (g_regex_match(regex, original, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, nullptr)) {
		g_autofree char *label = g_match_info_fetch(match, 1);
		g_autofree char *use = g_strdup_printf("(?<![\\w.])\\Q%s\\E(?![\\w.])", label);

		if (!g_regex_match_simple(SEGMENT, label, G_REGEX_CASELESS, 0))
			replace(text, use, ".L\\0_\\\\@");
	}
}

/* nanoBench writes N*|code| for N copies, and |N for a NOP of N bytes. */
static void append_macro(GString *assembly, const char *name, const char *option, const char *code)
{
	g_autofree char *text = g_strdup(code ? code : "");

	replace(&text, "(^|;|\\*\\|)\\s*\\|(\\d+)", "\\1 long_nop \\2");
	replace(&text, "(\\d+)\\s*\\*\\|([^|]*)\\|", ".rept \\1; \\2; .endr");
	localise_labels(&text);
	g_string_append_printf(assembly, ".macro %s\n# 1 \"%s\"\n%s\n.endm\n", name, option, text);
}

/* R15 as in nanoBench, unless the code names it; failing every spare register, memory. */
static const char *choose_loop_counter(const struct build_settings *settings)
{
	static const char *const spare[] = { "r15", "r13", "r12", "r10", "r9", "r8" };

	for (size_t i = 0; i < G_N_ELEMENTS(spare); i++)
		if (!strcasestr(settings->snippet, spare[i]) &&
		    !(settings->snippet_init && strcasestr(settings->snippet_init, spare[i])))
			return spare[i];
	return "qword ptr [rip + passes_left]";
}

bool snippet_generate(struct recipe *recipe, const struct build_settings *settings, GError **error)
{
	uint64_t alignment = settings->alignment ? settings->alignment : DEFAULT_ALIGNMENT;
	uint64_t unroll = settings->unroll ? settings->unroll : DEFAULT_UNROLL;
	uint64_t loop = MAX(settings->loop, 1);
	struct source *source;
	GString *assembly;

	if (!settings->snippet)
		return reject(error, "the workload 'asm' needs its code; give it with --asm TEXT");
	if (alignment & (alignment - 1))
		return reject(error, "--alignment %lu is not a power of two", alignment);
	if (settings->alignment_offset >= alignment)
		return reject(error, "--alignment-offset must be less than the alignment, %lu",
			      alignment);

	assembly = g_string_new(".intel_syntax noprefix\n");
	g_string_append_printf(assembly,
			       "UNROLL = %lu\nPASSES = %lu\nALIGNMENT = %lu\nSKEW = %lu\n", unroll,
			       loop, alignment, settings->alignment_offset);
	g_string_append_printf(assembly, ".macro with_counter action\n\\action \"%s\"\n.endm\n",
			       choose_loop_counter(settings));
	append_macro(assembly, "initialise", "--asm-init", settings->snippet_init);
	append_macro(assembly, "one_copy", "--asm", settings->snippet);
	g_string_append(assembly, ".include \"common/workloads/runtime/snippet.s\"\n");

	source = g_new(struct source, 1);
	*source = (struct source){ g_strdup("snippet.s"), g_string_free(assembly, false),
				   LANGUAGE_ASSEMBLY, true };
	g_ptr_array_add(recipe->sources, source);
	recipe->name = g_strdup("asm");
	recipe->copies = unroll * loop;
	recipe->loop_passes = loop > 1 ? loop : 0;
	return true;
}
