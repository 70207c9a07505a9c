// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/report/page/content.h"

#include "user/base/text.h"

#include <stdlib.h>

#define LONGEST_NAME 100

static void block_free(void *element)
{
	struct block *block = element;

	g_string_free(block->html, true);
	g_free(block->script.commands);
	g_free(block);
}

static void attachment_free(void *element)
{
	struct attachment *attachment = element;

	free(attachment->text);
	g_free(attachment);
}

static void start_block(struct page *page)
{
	struct block block = { g_string_new(NULL) };

	g_ptr_array_add(page->blocks, g_memdup2(&block, sizeof(block)));
}

static struct block *last_block(const struct page *page)
{
	return page->blocks->pdata[page->blocks->len - 1];
}

struct page *page_new(const char *title)
{
	struct page *page = g_new(struct page, 1);

	*page = (struct page){ g_intern_string(title),
			       g_string_new(NULL),
			       g_ptr_array_new_with_free_func(block_free),
			       g_ptr_array_new_with_free_func(attachment_free),
			       g_hash_table_new(NULL, NULL),
			       .section = "",
			       .subject = "" };
	start_block(page);
	return page;
}

void page_free(struct page *page)
{
	g_string_free(page->contents, true);
	g_ptr_array_unref(page->blocks);
	g_ptr_array_unref(page->attachments);
	g_hash_table_unref(page->names);
	g_free(page);
}

/* @format is markup, and each "%s" in it takes text. */
static G_GNUC_PRINTF(2, 3) void append(GString *html, const char *format, ...)
{
	g_autofree char *markup = NULL, *valid = NULL;
	va_list arguments;

	va_start(arguments, format);
	markup = g_markup_vprintf_escaped(format, arguments);
	va_end(arguments);
	valid = g_utf8_make_valid(markup, -1);
	g_string_append(html, valid);
}

/* Small letters, digits and hyphens alone, and unlike every other on the page. */
static const char *new_name(struct page *page, const char *words)
{
	g_autoptr(GString) stem = g_string_new(NULL);
	const char *name;

	for (const char *c = words; *c && stem->len < LONGEST_NAME; c++) {
		if (!g_ascii_isalnum(*c))
			continue;
		if (stem->len && !g_ascii_isalnum(c[-1]))
			g_string_append_c(stem, '-');
		g_string_append_c(stem, g_ascii_tolower(*c));
	}
	name = g_intern_string(stem->len ? stem->str : "untitled");
	for (int copy = 2; !g_hash_table_add(page->names, (void *)name); copy++)
		name = interned("%s-%d", stem->str, copy);
	return name;
}

/* Shows the headings that are owed, and gives the place for what comes next. */
static GString *make_room(struct page *page, bool for_figure)
{
	GString *html = last_block(page)->html;
	bool same_row = for_figure && page->among_figures && page->subject_shown;

	if (page->among_figures && !same_row)
		g_string_append(html, "</div>\n");
	if (!page->section_shown && *page->section) {
		const char *anchor = new_name(page, page->section);

		append(html, "<h2 id=\"%s\">%s</h2>\n", anchor, page->section);
		append(page->contents, "<a href=\"#%s\">%s</a>\n", anchor, page->section);
	}
	if (!page->subject_shown && *page->subject)
		append(html, "<h3>%s</h3>\n", page->subject);
	if (for_figure && !same_row)
		g_string_append(html, "<div class=figures>\n");
	page->section_shown = page->subject_shown = true;
	page->among_figures = for_figure;
	return html;
}

void page_section(struct page *page, const char *title)
{
	page->section = g_intern_string(title);
	page->section_shown = false;
	page_subject(page, "", false);
}

void page_subject(struct page *page, const char *title, bool emulated)
{
	page->subject = g_intern_string(title);
	page->subject_shown = false;
	page->emulated = emulated;
}

bool page_is_emulated(const struct page *page)
{
	return page->emulated;
}

static void add_paragraph(struct page *page, const char *kind, const char *format,
			  va_list arguments)
{
	g_autofree char *text = g_strdup_vprintf(format, arguments);

	append(make_room(page, false), "<p class=%s>%s</p>\n", kind, text);
}

void page_text(struct page *page, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	add_paragraph(page, "text", format, arguments);
	va_end(arguments);
}

void page_finding(struct page *page, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	add_paragraph(page, "finding", format, arguments);
	va_end(arguments);
}

void page_missing(struct page *page, const char *what, const char *option)
{
	append(make_room(page, false), "<p class=missing>%s: measure with <code>%s</code>.</p>\n",
	       what, option);
}

static char *print_table(const struct table *table, void (*print)(const struct table *, FILE *))
{
	char *text;
	size_t length;
	FILE *stream = open_memstream(&text, &length);

	print(table, stream);
	fclose(stream);
	return text;
}

static void attach(struct page *page, const char *name, const char *suffix, char *text)
{
	struct attachment attachment = { interned("%s.%s", name, suffix), text };

	g_ptr_array_add(page->attachments, g_memdup2(&attachment, sizeof(attachment)));
}

static const char *file_name(struct page *page, const char *title)
{
	return new_name(page, interned("%.50s %s%s", page->subject, title,
				       page->emulated ? " emulated" : ""));
}

static void append_title(const struct page *page, GString *html, const char *title)
{
	append(html, "<figcaption>%s", title);
	g_string_append_printf(html, "%s</figcaption>\n",
			       page->emulated ? " <mark>emulated</mark>" : "");
}

void page_table(struct page *page, const char *title, const struct table *table)
{
	g_autofree char *markup = NULL;
	const char *name;
	GString *html;

	if (!table_rows(table))
		return;
	html = make_room(page, false);
	markup = print_table(table, table_print_html);
	g_string_append(html, "<figure class=table>");
	append_title(page, html, title);
	g_string_append_printf(html, "<div>%s</div></figure>\n", markup);
	name = file_name(page, title);
	attach(page, name, "csv", print_table(table, table_print_csv));
	attach(page, name, "tex", print_table(table, table_print_latex));
}

void page_figure(struct page *page, struct figure *figure, const char *caption)
{
	OWNED(table) data = NULL;
	struct block *block = last_block(page);

	figure->emulated = page->emulated;
	block->script = script_for(figure);
	if (!block->script.commands)
		return;
	g_string_append(make_room(page, true), "<figure>");
	append_title(page, block->html, figure->title);
	block->name = file_name(page, figure->title);
	data = figure_table(figure);
	attach(page, block->name, "csv", print_table(data, table_print_csv));
	start_block(page);
	append(last_block(page)->html, "<p>%s</p></figure>\n", caption ? caption : "");
}
