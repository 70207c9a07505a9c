// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/report/page/content.h"

#include "user/base/each.h"
#include "user/base/text.h"
#include "user/report/page/gnuplot.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#define PAGE_BUDGET 4800000 /* bytes; past it, pictures are left to their files */

static char *script_text(const struct block *block, bool as_pdf)
{
	g_autofree char *terminal =
		(as_pdf ? gnuplot_pdf_terminal : gnuplot_svg_terminal)(&block->script);

	return g_strdup_printf("%s%s%sunset output\n", terminal,
			       as_pdf ? interned("set output '%s.pdf'\n", block->name) : "",
			       block->script.commands);
}

static char *draw_all(const struct page *page, bool as_pdf, const char *folder, GError **error)
{
	g_autoptr(GString) commands = g_string_new(nullptr);

	for_each(const struct block, block, page->blocks) {
		g_autofree char *text = block->name ? script_text(block, as_pdf) : nullptr;

		if (text)
			g_string_append_printf(commands, "%sset terminal unknown\nreset\n", text);
	}
	return commands->len ? gnuplot_run(commands->str, folder, error) : g_strdup("");
}

static bool save(const char *folder, const char *name, const char *text, GError **error)
{
	g_autofree char *path = g_build_filename(folder, name, nullptr);
	g_autoptr(GError) cause = nullptr;

	return g_file_set_contents_full(path, text, -1,
					G_FILE_SET_CONTENTS_CONSISTENT |
						G_FILE_SET_CONTENTS_ONLY_EXISTING,
					DEFFILEMODE, &cause) ||
	       fail(error, "%s", cause->message);
}

static bool save_files(const struct page *page, const GPtrArray *pictures, const char *folder,
		       GError **error)
{
	g_autofree char *printed = nullptr;

	if (g_mkdir_with_parents(folder, ACCESSPERMS))
		return reject(error, "cannot make the folder '%s': %s", folder, g_strerror(errno));
	for_each(const struct attachment, attachment, page->attachments)
		if (!save(folder, attachment->name, attachment->text, error))
			return false;
	for (unsigned int i = 0; i < pictures->len; i++) {
		const struct block *block = page->blocks->pdata[i];
		g_autofree char *script = script_text(block, true);

		if (!save(folder, interned("%s.svg", block->name), pictures->pdata[i], error) ||
		    !save(folder, interned("%s.gp", block->name), script, error))
			return false;
	}
	printed = draw_all(page, true, folder, error);
	return printed;
}

static void print_head(const struct page *page, FILE *stream)
{
	g_autofree char *printable = text_printable(page->title);
	g_autofree char *title = g_markup_escape_text(printable, -1);

	fprintf(stream,
		"<!DOCTYPE html>\n<html lang=en>\n<head>\n<meta charset=utf-8>\n"
		"<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
		"<meta http-equiv=Content-Security-Policy "
		"content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
		"<title>%s</title>\n<style>\n%s</style>\n</head>\n<body>\n"
		"<header><p>pmcbench report</p><h1>%s</h1></header>\n"
		"<nav><div>\n%s</div></nav>\n<main>\n",
		title, page_style, title, page->contents->str);
}

/* Drops the pictures that do not fit: first those out of sight, and the last before the first. */
static void fit_budget(const struct page *page, GPtrArray *pictures)
{
	static const char excuse[] =
		"<p class=note>The page is full; --figures writes this one.</p>";
	size_t size = 0;

	for_each(const struct block, block, page->blocks)
		size += block->html->len;
	for_each(const char, picture, pictures)
		size += strlen(picture);
	for (int folded = 1; folded >= 0; folded--) {
		for (unsigned int i = pictures->len; i-- > 0 && size > PAGE_BUDGET;) {
			const struct block *block = page->blocks->pdata[i];

			if (block->folded != folded)
				continue;
			size -= strlen(pictures->pdata[i]) - strlen(excuse);
			g_free(pictures->pdata[i]);
			pictures->pdata[i] = g_strdup(excuse);
		}
	}
}

static void print_page(const struct page *page, const GPtrArray *pictures, FILE *stream)
{
	print_head(page, stream);
	for (unsigned int i = 0; i < page->blocks->len; i++) {
		const struct block *block = page->blocks->pdata[i];

		fputs(block->html->str, stream);
		if (block->name)
			fputs(pictures->pdata[i], stream);
	}
	if (!page->contents->len)
		fputs("<p>This file holds no results.</p>\n", stream);
	fputs("</main>\n</body>\n</html>\n", stream);
}

bool page_write(struct page *page, FILE *stream, const char *folder, GError **error)
{
	g_autofree char *printed = draw_all(page, false, nullptr, error);
	g_autoptr(GPtrArray) pictures = printed ? gnuplot_split_svg(printed) : nullptr;

	if (!pictures)
		return false;
	if (pictures->len + 1 != page->blocks->len)
		return fail(error, "gnuplot drew %u figures of %u", pictures->len,
			    page->blocks->len - 1);
	if (folder && !save_files(page, pictures, folder, error))
		return false;
	page_end_section(page);
	fit_budget(page, pictures);
	print_page(page, pictures, stream);
	return true;
}
