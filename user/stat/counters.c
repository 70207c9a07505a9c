// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/stat/counters.h"

#include "user/backend/perf.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#define NS_A_SECOND 1000000000

static int64_t now_ns(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * NS_A_SECOND + time.tv_nsec;
}

/* Where some counters are being opened. */
struct site {
	const struct plan *plan;
	GArray *counters;
	size_t source;
	int target;   /* a thread, a cgroup's descriptor, or -1 */
	bool at_once; /* they start as they are opened */
};

static struct perf_event_attr attributes_for(const struct site *site, size_t event,
					     unsigned int kind)
{
	const struct plan *plan = site->plan;
	const struct split_event *split = &stat_event_at(plan->events, event)->split;
	struct perf_event_attr attributes = split->on[kind < split->kinds ? kind : 0];

	/* Not pinned: a child's pinned event that loses its counter leaves no trace in the sum. */
	attributes.read_format = READING_FORMAT;
	attributes.disabled = !site->at_once;
	attributes.inherit = !plan->subject->cpus->len && !plan_traces(plan);
	attributes.enable_on_exec = !site->at_once && plan_follows_command(plan);
	return attributes;
}

static bool open_counter(const struct site *site, size_t event, int cpu, unsigned int kind,
			 GError **error)
{
	const struct subject *subject = site->plan->subject;
	struct perf_event_attr attributes = attributes_for(site, event, kind);
	struct counter counter = { .event = event, .source = site->source, .cpu = cpu };
	bool whole_cpu = subject->cpus->len;
	int64_t started = now_ns();

	counter.file = stat_open_event(&attributes, site->target, cpu, -1,
				       subject->cgroup >= 0 ? PERF_FLAG_PID_CGROUP : 0);
	counter.opening_ns = now_ns() - started;
	if (counter.file >= 0)
		g_array_append_val(site->counters, counter);
	if (counter.file >= 0 || errno == ESRCH) /* a thread that has just ended */
		return true;
	if (errno == EMFILE)
		return fail(error,
			    "each event needs a file for each thread or CPU, and too many are "
			    "open; count fewer events, or raise 'ulimit -Hn'");
	if (errno == ENOENT && subject->cgroup >= 0)
		return fail(error,
			    "the cgroup %s lacks the perf_event controller, which appears "
			    "once any controller is added to the root's cgroup.subtree_control",
			    site->plan->request.cgroup);
	if (errno == EACCES && !whole_cpu)
		return fail(error, "may not count thread %d; run as its user, or as root",
			    site->target);
	return perf_refusal(stat_event_at(site->plan->events, event)->name, &attributes, whole_cpu,
			    errno, error);
}

static bool open_event(const struct site *site, size_t event, GError **error)
{
	const struct plan *plan = site->plan;
	const struct online_cpu *cpus = plan->topology.cpus;
	size_t cpu_count = plan->request.per == PER_CPU ? plan->topology.cpu_count : 0;
	unsigned int kinds = cpu_count ? 0 : stat_event_at(plan->events, event)->split.kinds;

	if (plan->subject->cpus->len) {
		cpus = &g_array_index(plan->subject->cpus, struct online_cpu, site->source);
		return open_counter(site, event, cpus->number, cpus->kind, error);
	}
	for (size_t i = 0; i < cpu_count; i++)
		if (!open_counter(site, event, cpus[i].number, cpus[i].kind, error))
			return false;
	for (unsigned int kind = 0; kind < kinds; kind++)
		if (!open_counter(site, event, -1, kind, error))
			return false;
	return true;
}

static bool open_pass(const struct site *site, unsigned int pass, GError **error)
{
	const GArray *events = site->plan->events;

	for (size_t i = 0; i < events->len; i++)
		if (stat_event_in_pass(stat_event_at(events, i), pass) &&
		    !open_event(site, i, error))
			return false;
	return true;
}

static void close_counter(void *data)
{
	struct counter *counter = data;

	if (counter->file >= 0)
		close(counter->file);
	counter->file = -1;
}

GArray *counters_open(const struct plan *plan, unsigned int pass, GError **error)
{
	g_autoptr(GArray) counters = g_array_new(false, false, sizeof(struct counter));
	const struct subject *subject = plan->subject;
	struct site site = { plan, counters, .target = subject->cgroup };

	g_array_set_clear_func(counters, close_counter);
	for (; site.source < MAX(subject->threads->len, subject->cpus->len); site.source++) {
		if (subject->threads->len)
			site.target = g_array_index(subject->threads, pid_t, site.source);
		if (!open_pass(&site, pass, error))
			return nullptr;
	}
	return g_steal_pointer(&counters);
}

bool counters_add_thread(const struct plan *plan, GArray *counters, pid_t thread, size_t source,
			 GError **error)
{
	return open_pass(&(struct site){ plan, counters, source, thread, true }, 0, error);
}

void counters_start(const GArray *counters)
{
	for (size_t i = 0; i < counters->len; i++)
		ioctl(counter_at(counters, i)->file, PERF_EVENT_IOC_ENABLE, 0);
}

void counters_retire(GArray *counters, size_t first, size_t end)
{
	/* In reverse, so that the shortest-lived part of an event lies within all its others. */
	for (size_t i = end; i-- > first;)
		if (counter_at(counters, i)->file >= 0)
			ioctl(counter_at(counters, i)->file, PERF_EVENT_IOC_DISABLE, 0);
	for (size_t i = first; i < end; i++) {
		struct counter *counter = counter_at(counters, i);

		if (counter->file >= 0 &&
		    read(counter->file, &counter->reading, sizeof(counter->reading)) <= 0)
			counter->reading = (struct reading){ .enabled = 1 };
		close_counter(counter);
	}
}

size_t counters_join(const GArray *counters, size_t first, struct reading *whole)
{
	const struct counter *leader = counter_at(counters, first);
	size_t end = first;

	*whole = (struct reading){};
	for (; end < counters->len && counter_at(counters, end)->event == leader->event &&
	       counter_at(counters, end)->source == leader->source;
	     end++)
		reading_join(whole, counter_at(counters, end)->reading);
	if (end - first > 1)
		reading_settle(whole);
	return end;
}
