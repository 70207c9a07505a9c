// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/report/page/gnuplot.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define PIXELS_PER_INCH 96.0

char *gnuplot_svg_terminal(const struct script *script)
{
	return g_strdup_printf(
		"set encoding utf8\n"
		"set terminal svg size %d,%d dynamic rounded noenhanced font 'Arial,13' background 'white'\n",
		FIGURE_WIDTH, script->height);
}

char *gnuplot_pdf_terminal(const struct script *script)
{
	return g_strdup_printf(
		"set encoding utf8\n"
		"set terminal pdfcairo size %g,%g rounded noenhanced font 'Arial,13' linewidth 1.3 pointscale 0.7\n",
		FIGURE_WIDTH / PIXELS_PER_INCH, script->height / PIXELS_PER_INCH);
}

static void read_from(void *descriptor)
{
	dup2(GPOINTER_TO_INT(descriptor), STDIN_FILENO);
}

static char *run_on(int input, const char *folder, GError **error)
{
	char *command[] = { "gnuplot", "--default-settings", nullptr };
	g_autofree char *printed = nullptr, *complaint = nullptr;
	g_autoptr(GError) cause = nullptr;
	int status;

	if (!g_spawn_sync(folder, command, nullptr, G_SPAWN_SEARCH_PATH, read_from,
			  GINT_TO_POINTER(input), &printed, &complaint, &status, &cause))
		g_set_error(error, PMC_ERROR, ERROR_FAILED,
			    "figures need gnuplot (Debian's gnuplot-nox): %s", cause->message);
	else if (status)
		g_set_error(error, PMC_ERROR, ERROR_FAILED, "gnuplot failed: %s",
			    g_strstrip(complaint));
	else
		return g_steal_pointer(&printed);
	return nullptr;
}

char *gnuplot_run(const char *commands, const char *folder, GError **error)
{
	int input = memfd_create("gnuplot", MFD_CLOEXEC);
	ssize_t length = strlen(commands);
	char *printed = nullptr;

	if (input >= 0 && pwrite(input, commands, length, 0) == length)
		printed = run_on(input, folder, error);
	else
		g_set_error(error, PMC_ERROR, ERROR_FAILED, "cannot prepare the figures: %s",
			    g_strerror(errno));
	if (input >= 0)
		close(input);
	return printed;
}

/* Text has its "<" escaped, so the first four match only gnuplot's own markup. */
static const char waste[] = "<(title|desc)>[^<]*</\\1>"
			    "|<g [^<>]*>\\s*</g>"
			    "|<filter[^<]*(<fe[^<]*)*</filter>"
			    "|(?<=<g )id=\"gnuplot[^\"]*\""
			    "|(?<=[\\n\\t])\\s+|\\t";

GPtrArray *gnuplot_split_svg(const char *printed)
{
	g_autoptr(GRegex) regex = g_regex_new(waste, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, nullptr);
	GPtrArray *documents = g_ptr_array_new_with_free_func(g_free);
	const char *start, *end = printed;

	while ((start = strstr(end, "<svg")) && (end = strstr(start, "</svg>"))) {
		g_autofree char *document = g_strndup(start, end + strlen("</svg>") - start);

		g_ptr_array_add(documents,
				g_regex_replace_literal(regex, document, -1, 0, "", 0, nullptr));
	}
	return documents;
}
