// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/cli/terminal.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define BAR_WIDTH 24
#define QUIET_START_US 500000
#define REDRAW_US 100000

static volatile sig_atomic_t interrupted;

static void note_interrupt(int signal [[maybe_unused]])
{
	interrupted = true;
}

/*
 * Only work that reports progress can be asked to stop, so until then a signal ends the program
 * at once, as does a second one.
 */
static void catch_interrupts(void)
{
	struct sigaction action = { .sa_handler = note_interrupt, .sa_flags = SA_RESETHAND };

	sigaction(SIGINT, &action, nullptr);
	sigaction(SIGTERM, &action, nullptr);
	sigaction(SIGHUP, &action, nullptr);
}

/* Unlike SIG_IGN, this is not inherited by the programs that we start. */
static void overlook(int signal [[maybe_unused]])
{
}

static void erase_bar(struct terminal *terminal)
{
	if (terminal->bar_visible)
		fputs("\r\033[K", stderr);
	terminal->bar_visible = false;
}

static void draw_bar(struct terminal *terminal, const char *activity, double elapsed)
{
	double done = terminal->done;
	int filled = done * BAR_WIDTH;

	fprintf(stderr, "\r\033[K%.28s [%.*s%*s] %3.0f%%", activity, filled,
		"########################", BAR_WIDTH - filled, "", 100 * done);
	if (done > 0.01) {
		long left = elapsed * (1 - done) / done;

		fprintf(stderr, " %ld:%02ld left", left / 60, left % 60);
	}
	terminal->bar_visible = true;
}

static void show_notice(struct observer *observer, const char *text)
{
	struct terminal *terminal = (struct terminal *)observer;

	if (!g_hash_table_add(terminal->noticed, g_strdup(text)))
		return;
	erase_bar(terminal);
	fprintf(stderr, "%s\n", text);
}

static bool show_progress(struct observer *observer, const char *activity, double done)
{
	struct terminal *terminal = (struct terminal *)observer;
	int64_t now = g_get_monotonic_time();

	if (!terminal->started)
		catch_interrupts();
	if (!terminal->started || done < terminal->done)
		terminal->started = now;
	terminal->done = CLAMP(done, 0, 1);
	if (done >= 1) {
		erase_bar(terminal);
	} else if (terminal->interactive && now - terminal->started > QUIET_START_US &&
		   now - terminal->drawn > REDRAW_US) {
		draw_bar(terminal, activity, (now - terminal->started) / 1e6);
		terminal->drawn = now;
	}
	return !interrupted;
}

struct observer *terminal_open(struct terminal *terminal)
{
	*terminal = (struct terminal){
		.observer = { show_notice, show_progress },
		.noticed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
		.interactive = isatty(STDERR_FILENO),
	};
	signal(SIGXFSZ, overlook); /* a write past 'ulimit -f' then fails like any other */
	return &terminal->observer;
}

void terminal_close(struct terminal *terminal)
{
	erase_bar(terminal);
	g_hash_table_unref(terminal->noticed);
}

void print_table(void *started, const char *text, const struct table *table)
{
	printf("%s%s\n", *(bool *)started ? "\n" : "", text);
	*(bool *)started = true;
	if (table)
		table_print(table, stdout);
}
