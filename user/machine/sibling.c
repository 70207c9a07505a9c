// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/machine/sibling.h"

#include "user/machine/sysfs.h"

#include <stdlib.h>

#define LEAST_BUSY_TICKS 2 /* a single one may be our own start-up */
#define NOTABLE_SHARE 0.1

/* The first columns of /proc/stat; later ones repeat these. */
enum {
	USER,
	NICE,
	SYSTEM,
	IDLE,
	IO_WAIT,
	INTERRUPTS,
	SOFT_INTERRUPTS,
	COLUMNS
};

static void read_ticks(struct sibling_mark *mark)
{
	g_autofree char *table = sysfs_read("%s/proc/stat", mark->root);
	g_autofree char *label = g_strdup_printf("\ncpu%d ", mark->cpu_number);
	char *row = table ? strstr(table, label) : nullptr;

	if (!row)
		return;
	row += strlen(label);
	mark->busy = mark->idle = 0;
	for (int column = 0; column < COLUMNS; column++) {
		uint64_t ticks = strtoull(row, &row, 10);

		if (column == IDLE || column == IO_WAIT)
			mark->idle += ticks;
		else
			mark->busy += ticks;
	}
}

struct sibling_mark sibling_mark_at(const char *root, unsigned int cpu_number)
{
	g_autofree char *list =
		sysfs_read("%s" SYSFS_CPU "/cpu%u/topology/thread_siblings_list", root, cpu_number);
	g_auto(GStrv) threads = g_strsplit_set(list ? list : "", ",-", -1);
	struct sibling_mark mark = { root, -1 };

	for (char **thread = threads; *thread; thread++)
		if (strtoul(*thread, nullptr, 10) != cpu_number)
			mark.cpu_number = strtoul(*thread, nullptr, 10);
	if (mark.cpu_number >= 0)
		read_ticks(&mark);
	return mark;
}

struct sibling_mark sibling_mark(unsigned int cpu_number)
{
	return sibling_mark_at("", cpu_number);
}

double sibling_busy_share(const struct sibling_mark *mark)
{
	struct sibling_mark now = *mark;
	double busy, idle;

	if (mark->cpu_number < 0)
		return 0;
	read_ticks(&now);
	busy = (double)now.busy - (double)mark->busy;
	idle = (double)now.idle - (double)mark->idle;
	return busy < LEAST_BUSY_TICKS ? 0 : busy / (busy + MAX(idle, 0));
}

void sibling_notice(const struct sibling_mark *mark, struct observer *observer)
{
	if (sibling_busy_share(mark) >= NOTABLE_SHARE)
		observer_notice(
			observer,
			"CPU %d shares the measured core and was busy, which adds cycles and misses; choose another --cpu, or stop it with 'sudo chcpu -d %d'",
			mark->cpu_number, mark->cpu_number);
}
