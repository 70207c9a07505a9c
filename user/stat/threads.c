// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/stat/threads.h"

#include "user/machine/sysfs.h"
#include "user/results/json.h"

#include <errno.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#define PTRACE_EVENT_SHIFT 16

struct thread {
	pid_t id;
	char *name;
	size_t first, end; /* its counters */
};

struct threads {
	const struct plan *plan;
	GArray *counters;
	GPtrArray *all;
	GHashTable *living; /* by id */
	GError *error;
};

static void thread_free(void *thread)
{
	g_free(((struct thread *)thread)->name);
	g_free(thread);
}

static void update_name(struct thread *thread)
{
	char *name = sysfs_read("/proc/%d/comm", thread->id);

	if (name) {
		g_free(thread->name);
		thread->name = name;
	}
}

/* Its counters start at @first. Gives the index after them. */
static size_t add_thread(struct threads *threads, pid_t id, size_t first)
{
	struct thread *thread = g_new(struct thread, 1);

	*thread = (struct thread){ id, nullptr, first, first };
	while (thread->end < threads->counters->len &&
	       counter_at(threads->counters, thread->end)->source == threads->all->len)
		thread->end++;
	update_name(thread);
	g_ptr_array_add(threads->all, thread);
	g_hash_table_insert(threads->living, &thread->id, thread);
	return thread->end;
}

struct threads *threads_watch(const struct plan *plan, GArray *counters, GError **error)
{
	const long births = PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK;
	const GArray *ids = plan->subject->threads;
	OWNED(threads) threads = g_new(struct threads, 1);

	*threads = (struct threads){ plan, counters, g_ptr_array_new_with_free_func(thread_free),
				     g_hash_table_new(g_int_hash, g_int_equal) };
	for (size_t i = 0, first = 0; i < ids->len; i++)
		first = add_thread(threads, g_array_index(ids, pid_t, i), first);
	if (!plan_traces(plan) ||
	    !ptrace(PTRACE_SEIZE, g_array_index(ids, pid_t, 0), nullptr, births))
		return g_steal_pointer(&threads);
	g_set_error(error, PMC_ERROR, ERROR_FAILED,
		    "--per thread must trace the command, and may not (%s); start the command "
		    "first and use --pid",
		    g_strerror(errno));
	return nullptr;
}

void threads_free(struct threads *threads)
{
	g_hash_table_unref(threads->living);
	g_ptr_array_unref(threads->all);
	g_clear_error(&threads->error);
	g_free(threads);
}

static void greet(struct threads *threads, pid_t id)
{
	size_t first = threads->counters->len;

	if (!threads->error)
		counters_add_thread(threads->plan, threads->counters, id, threads->all->len,
				    &threads->error);
	add_thread(threads, id, first);
}

/* As if nobody traced it: signals are delivered, and a stopped job stays so. */
static void resume(pid_t id, int status)
{
	int event = status >> PTRACE_EVENT_SHIFT;
	long signal = WSTOPSIG(status);

	if (event == PTRACE_EVENT_STOP && signal != SIGTRAP)
		ptrace(PTRACE_LISTEN, id, nullptr, nullptr);
	else
		ptrace(PTRACE_CONT, id, nullptr, event ? 0 : signal);
}

/* The thread that has news, or 0. One that has ended keeps its name until it is waited for. */
static pid_t peek(bool *ended)
{
	siginfo_t news = {};

	waitid(P_ALL, 0, &news, WEXITED | WNOHANG | WNOWAIT | __WALL);
	*ended = news.si_code != CLD_TRAPPED;
	return news.si_pid;
}

void threads_tend(struct threads *threads, struct child *child)
{
	bool ended;
	int status;
	pid_t id;

	while (child->pid && (id = peek(&ended))) {
		struct thread *thread = g_hash_table_lookup(threads->living, &id);

		if (thread && ended)
			update_name(thread);
		if (waitpid(id, &status, WNOHANG | __WALL) != id)
			continue;
		if (WIFSTOPPED(status)) {
			if (!thread)
				greet(threads, id);
			resume(id, status);
		} else if (thread) {
			counters_retire(threads->counters, thread->first, thread->end);
			g_hash_table_remove(threads->living, &id);
			if (id == child->pid)
				child_note_end(child, status);
		}
	}
}

static json_t *make_row(const struct threads *threads, const struct thread *thread)
{
	const struct plan *plan = threads->plan;
	json_t *row = json_pack("{si so}", "thread", thread->id, "name", json_text(thread->name));

	for (size_t i = 0; i < plan->events->len; i++)
		if (!stat_event_at(plan->events, i)->gap)
			json_object_set_new(row, stat_event_at(plan->events, i)->name, json_null());
	for (size_t first = thread->first; first < thread->end;) {
		size_t event = counter_at(threads->counters, first)->event;
		struct reading reading;
		double scale;

		first = counters_join(threads->counters, first, &reading);
		scale = reading_scale(reading, plan->request.multiplex);
		json_object_set_new(row, stat_event_at(plan->events, event)->name,
				    json_figure(round(reading.value * scale)));
	}
	return row;
}

json_t *threads_rows(struct threads *threads, GError **error)
{
	json_t *rows;

	if (threads->error) {
		g_propagate_error(error, g_steal_pointer(&threads->error));
		return nullptr;
	}
	rows = json_array();
	for (size_t i = 0; i < threads->all->len; i++) {
		struct thread *thread = threads->all->pdata[i];

		if (g_hash_table_lookup(threads->living, &thread->id) == thread)
			update_name(thread);
		json_array_append_new(rows, make_row(threads, thread));
	}
	return rows;
}
