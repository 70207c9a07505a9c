// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/report/page/content.h"

#include "user/base/text.h"

#include <stdlib.h>
#include <string.h>

#define LONGEST_NAME 130
#define MAX_ROWS 300 /* on the page; files hold them all */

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
	struct block block = { g_string_new(nullptr) };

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
			       g_string_new(nullptr),
			       g_ptr_array_new_with_free_func(block_free),
			       g_ptr_array_new_with_free_func(attachment_free),
			       g_ptr_array_new(),
			       g_hash_table_new(nullptr, nullptr),
			       .section = "",
			       .subject = "",
			       .missing = g_string_new(nullptr) };
	start_block(page);
	return page;
}

void page_free(struct page *page)
{
	g_string_free(page->contents, true);
	g_string_free(page->missing, true);
	g_ptr_array_unref(page->blocks);
	g_ptr_array_unref(page->attachments);
	g_ptr_array_unref(page->coloured);
	g_hash_table_unref(page->names);
	g_free(page);
}

/* @format is markup, and each "%s" in it takes text. */
static G_GNUC_PRINTF(2, 3) void append(GString *html, const char *format, ...)
{
	g_autofree char *markup = nullptr, *valid = nullptr;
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
	g_autoptr(GString) stem = g_string_new(nullptr);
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

static void close_element(struct page *page, bool *open, const char *tag)
{
	if (*open)
		g_string_append_printf(last_block(page)->html, "</%s>\n", tag);
	*open = false;
}

static void list_missing(struct page *page)
{
	if (page->missing->len)
		g_string_append_printf(last_block(page)->html, "<ul class=missing>\n%s</ul>\n",
				       page->missing->str);
	g_string_truncate(page->missing, 0);
}

/* Foldable subjects mostly lack the same things, so they share one list at the section's end. */
static void end_subject(struct page *page)
{
	close_element(page, &page->among_figures, "div");
	close_element(page, &page->in_fold, "details");
	if (!page->foldable)
		list_missing(page);
}

void page_end_section(struct page *page)
{
	end_subject(page);
	list_missing(page);
	close_element(page, &page->in_section, "section");
}

static void show_section(struct page *page)
{
	const char *anchor;

	if (page->in_section || !*page->section)
		return;
	anchor = new_name(page, page->section);
	append(last_block(page)->html, "<section id=\"%s\">\n<h2>%s</h2>\n", anchor, page->section);
	append(page->contents, "<a href=\"#%s\">%s</a>\n", anchor, page->section);
	page->in_section = true;
}

static void show_subject(struct page *page)
{
	GString *html = last_block(page)->html;

	if (page->subject_shown || !*page->subject)
		return;
	if (page->foldable) {
		append(html, "<details%s><summary>%s</summary>\n", page->folds++ ? "" : " open",
		       page->subject);
	} else {
		list_missing(page);
		append(html, "<h3>%s</h3>\n", page->subject);
	}
	page->subject_shown = true;
	page->in_fold = page->foldable;
}

/* The place for what comes next. Figures and tables share rows. */
static GString *make_room(struct page *page, bool for_figure)
{
	GString *html = last_block(page)->html;

	show_section(page);
	show_subject(page);
	if (!for_figure)
		close_element(page, &page->among_figures, "div");
	else if (!page->among_figures)
		g_string_append(html, "<div class=figures>\n");
	page->among_figures = for_figure;
	return html;
}

void page_section(struct page *page, const char *title)
{
	page_end_section(page);
	page->section = g_intern_string(title);
	page->folds = 0;
	page_subject(page, "", false);
}

void page_subject(struct page *page, const char *title, bool emulated)
{
	end_subject(page);
	page->subject = g_intern_string(title);
	page->subject_shown = page->foldable = false;
	page->emulated = emulated;
}

void page_foldable_subject(struct page *page, const char *title, bool emulated)
{
	page_subject(page, title, emulated);
	page->foldable = true;
}

bool page_is_emulated(const struct page *page)
{
	return page->emulated;
}

unsigned int page_colour(struct page *page, const char *workload)
{
	unsigned int colour;

	if (g_ptr_array_find(page->coloured, g_intern_string(workload), &colour))
		return colour;
	g_ptr_array_add(page->coloured, (void *)g_intern_string(workload));
	return page->coloured->len - 1;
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

void page_note(struct page *page, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	add_paragraph(page, "note", format, arguments);
	va_end(arguments);
}

void page_missing(struct page *page, const char *what, const char *option)
{
	g_autoptr(GString) item = g_string_new(nullptr);

	show_section(page);
	if (!page->foldable)
		show_subject(page);
	append(item, "<li>%s: measure with <code>%s</code>\n", what, option);
	if (!strstr(page->missing->str, item->str))
		g_string_append(page->missing, item->str);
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
	return new_name(page, interned("%.60s %s%s", page->subject, title,
				       page->emulated ? " emulated" : ""));
}

static void append_title(const struct page *page, GString *html, const char *title)
{
	append(html, "<figcaption>%s", title);
	g_string_append_printf(html, "%s</figcaption>\n",
			       page->emulated ? " <mark>emulated</mark>" : "");
}

/* False if @markup has no more than MAX_ROWS rows under its heading. */
static bool cut_rows(char *markup)
{
	char *row = markup;

	for (int i = 0; row && i < MAX_ROWS + 2; i++)
		row = strstr(row + 1, "<tr>");
	if (row)
		g_strlcpy(row, "</table>", strlen(row) + 1);
	return row;
}

static void add_table(struct page *page, const char *kind, const char *title,
		      const struct table *table, const char *caption)
{
	g_autofree char *markup = nullptr;
	const char *name;
	GString *html;

	if (!table_rows(table))
		return;
	html = make_room(page, true);
	markup = print_table(table, table_print_html);
	if (cut_rows(markup))
		caption = interned("%s These are %d rows of %zu; --figures writes them all.",
				   caption, MAX_ROWS, table_rows(table));
	append(html, "<figure class=\"%s\">", kind);
	append_title(page, html, title);
	g_string_append_printf(html, "<div>%s</div>", markup);
	append(html, "<p>%s</p></figure>\n", caption);
	name = file_name(page, title);
	attach(page, name, "csv", print_table(table, table_print_csv));
	attach(page, name, "tex", print_table(table, table_print_latex));
}

void page_table(struct page *page, const char *title, const struct table *table)
{
	add_table(page, "table", title, table, "");
}

void page_captioned_table(struct page *page, const char *title, const struct table *table,
			  const char *caption)
{
	add_table(page, "table", title, table, caption);
}

void page_commands(struct page *page, const char *title, const struct table *table)
{
	add_table(page, "table commands", title, table, "");
}

void page_figure(struct page *page, struct figure *figure, const char *caption)
{
	OWNED(table) data = nullptr;
	struct block *block = last_block(page);

	figure->emulated = page->emulated;
	block->script = script_for(figure);
	if (!block->script.commands)
		return;
	g_string_append(make_room(page, true), "<figure>");
	append_title(page, block->html, figure->title);
	block->folded = page->in_fold && page->folds > 1;
	block->name = file_name(page, figure->title);
	data = figure_table(figure);
	attach(page, block->name, "csv", print_table(data, table_print_csv));
	start_block(page);
	append(last_block(page)->html, "<p>%s</p></figure>\n", caption ? caption : "");
}
