// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/stat/stat.h"

#include "user/base/text.h"
#include "user/results/json.h"
#include "user/stat/passes.h"
#include "user/stat/regions.h"
#include "user/stat/totals.h"
#include "user/stat/vigil.h"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define ATTACH_ATTEMPTS 50

struct census {
	struct plan plan;
	struct vigil *vigil;
	struct totals *totals;
	struct regions *regions;
	json_t *result;
	struct rlimit file_limit;
	off_t input_start; /* negative if standard input cannot be rewound */
	unsigned int runs;
	int status;
	bool halted;
};

/* One run of the command, or the one spell of counting without it. */
struct spell {
	struct child *child;
	GArray *counters;
	struct threads *threads;
};

static void close_counters(struct spell *spell)
{
	g_clear_pointer(&spell->threads, threads_free);
	g_clear_pointer(&spell->counters, g_array_unref);
}

static void spell_clear(struct spell *spell)
{
	close_counters(spell);
	g_clear_pointer(&spell->child, child_free);
}

static void warn(const struct census *census, const char *text)
{
	json_array_append_new(json_object_get(census->result, "warnings"), json_text(text));
}

static bool open_counters(const struct plan *plan, unsigned int pass, struct spell *spell,
			  GError **error)
{
	spell->counters = counters_open(plan, pass, error);
	if (!spell->counters || plan->request.per != PER_THREAD)
		return spell->counters;
	spell->threads = threads_watch(plan, spell->counters, error);
	return spell->threads;
}

/* A thread born meanwhile may have inherited all of the counters, some or none. So start anew. */
static bool attach(struct census *census, unsigned int pass, struct spell *spell, GError **error)
{
	struct subject *subject = census->plan.subject;

	subject_list_threads(subject);
	for (int attempt = 0; attempt < ATTACH_ATTEMPTS; attempt++) {
		g_autoptr(GArray) listed = g_array_copy(subject->threads);

		if (!open_counters(&census->plan, pass, spell, error))
			return false;
		if (!subject_list_threads(subject)) {
			g_array_unref(subject->threads);
			subject->threads = g_steal_pointer(&listed);
			return true;
		}
		close_counters(spell);
	}
	warn(census, "threads started so fast that some may have been missed while attaching");
	return open_counters(&census->plan, pass, spell, error);
}

static bool prepare(struct census *census, unsigned int pass, bool with_regions,
		    struct spell *spell, GError **error)
{
	const struct plan *plan = &census->plan;
	struct rlimit most_files = { census->file_limit.rlim_max, census->file_limit.rlim_max };

	setrlimit(RLIMIT_NOFILE, &census->file_limit);
	if (plan->request.command) {
		const char *ledger =
			with_regions ? regions_open_ledger(census->regions, pass) : nullptr;

		spell->child = child_fork(&plan->request, &census->vigil->old_mask, ledger, error);
		if (!spell->child)
			return false;
		if (plan_follows_command(plan))
			g_array_append_val(g_array_set_size(plan->subject->threads, 0),
					   spell->child->pid);
	}
	setrlimit(RLIMIT_NOFILE, &most_files);
	return plan->request.pids ? attach(census, pass, spell, error)
				  : open_counters(plan, pass, spell, error);
}

/* Later passes are of use only while the command does the same each time. */
static void note_ending(struct census *census, const struct child *child)
{
	if (child->signal)
		warn(census, interned("the command was ended by a signal (%s)",
				      g_strsignal(child->signal)));
	else if (census->runs && child->status != census->status)
		warn(census, interned("the command ended with status %d at first, but %d in run %u",
				      census->status, child->status, census->runs + 1));
	census->halted = child->signal || census->vigil->interrupted ||
			 (census->runs && child->status != census->status);
	census->status = child->status;
}

static bool count(struct census *census, struct spell *spell, GError **error)
{
	const struct stat_request *request = &census->plan.request;
	int64_t started;

	if (census->runs && census->input_start >= 0)
		lseek(STDIN_FILENO, census->input_start, SEEK_SET);
	if (!plan_follows_command(&census->plan))
		counters_start(spell->counters);
	started = g_get_monotonic_time();
	if (spell->child) {
		child_let_go(spell->child);
		vigil_wait_for_command(census->vigil, spell->child,
				       plan_traces(&census->plan) ? spell->threads : nullptr);
	} else {
		vigil_wait(census->vigil, request->duration);
	}
	if (!census->runs)
		json_object_set_new(census->result, "time",
				    json_integer((g_get_monotonic_time() - started) * 1000));
	counters_retire(spell->counters, 0, spell->counters->len);
	if (spell->child)
		note_ending(census, spell->child);
	census->runs++;
	return !spell->child || child_check(spell->child, request->command[0], error);
}

static bool run_pass(struct census *census, unsigned int pass, bool with_regions, GError **error)
{
	struct spell spell [[gnu::cleanup(spell_clear)]] = {};
	bool has_regions;

	if (!prepare(census, pass, with_regions, &spell, error) || !count(census, &spell, error))
		return false;
	if (spell.threads &&
	    json_object_set_new(census->result, "threads", threads_rows(spell.threads, error)))
		return false;
	has_regions = regions_read_ledger(census->regions);
	if (totals_take(census->totals, pass, spell.counters, has_regions) || !has_regions ||
	    !census->plan.request.passes || census->halted)
		return true;
	/* The regions took the counters, so the totals get a run of their own. */
	spell_clear(&spell);
	return run_pass(census, pass, false, error);
}

/* 0 after an error. */
static unsigned int plan_passes(struct plan *plan, GError **error)
{
	const struct stat_request *request = &plan->request;
	unsigned int passes;

	if (request->multiplex || !request->events)
		return 1;
	passes = passes_assign(plan->events, &plan->topology);
	if (passes == 1 || request->passes)
		return passes;
	g_set_error(error, PMC_ERROR, ERROR_INPUT,
		    "these events do not fit the counters at once; --passes runs the command %u "
		    "times and counts exactly, and --multiplex runs it once and estimates",
		    passes);
	return 0;
}

static bool run_passes(struct census *census, GError **error)
{
	unsigned int passes = plan_passes(&census->plan, error);
	struct stat input;

	getrlimit(RLIMIT_NOFILE, &census->file_limit);
	census->input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
	for (unsigned int pass = 0; pass < passes && !census->halted; pass++)
		if (!run_pass(census, pass, true, error))
			return false;
	if (census->runs > 1 && !fstat(STDIN_FILENO, &input) && S_ISFIFO(input.st_mode))
		warn(census, "standard input is a pipe, so later passes missed what the first "
			     "one read; redirect it from a file");
	return passes;
}

static json_t *begin_result(const struct stat_request *request, const struct machine *machine)
{
	g_autofree char *subject = request_subject(request);
	g_auto(GStrv) modes = g_strsplit(STAT_MODES, "|", -1);

	return json_pack("{s{ss so sb} so ss sb s[]}", "machine", "backend", "perf_event", "cpu",
			 json_text(machine->cpu), "emulated", machine->emulated, "subject",
			 json_text(subject), "mode", modes[request->mode], "multiplexed",
			 request->multiplex, "warnings");
}

static void census_clear(struct census *census)
{
	json_decref(census->result);
	g_clear_pointer(&census->regions, regions_free);
	g_clear_pointer(&census->totals, totals_free);
	g_clear_pointer(&census->vigil, vigil_free);
	g_clear_pointer(&census->plan.subject, subject_free);
	g_clear_pointer(&census->plan.events, g_array_unref);
	topology_clear(&census->plan.topology);
}

static bool make_plan(struct plan *plan, GError **error)
{
	if (!request_check(&plan->request, error) ||
	    (plan_follows_command(plan) && !child_can_be_counted(plan->request.command[0], error)))
		return false;
	topology_read(&plan->topology);
	plan->subject = subject_new(&plan->request, &plan->topology, error);
	if (!plan->subject)
		return false;
	plan->request.mode = stat_allowed_mode(plan->request.mode, plan->observer);
	plan->events = stat_events_choose(&plan->request, &plan->topology, plan->observer, error);
	return plan->events;
}

json_t *stat_count(const struct stat_request *request, const struct machine *machine,
		   struct observer *observer, GError **error)
{
	struct census census [[gnu::cleanup(census_clear)]] = {
		.plan = { .request = *request, .observer = observer },
	};

	if (!make_plan(&census.plan, error))
		return nullptr;
	census.vigil = vigil_new(census.plan.subject, error);
	census.totals = totals_new(&census.plan);
	census.regions = regions_new(&census.plan);
	census.result = begin_result(&census.plan.request, machine);
	if (!census.vigil || !run_passes(&census, error))
		return nullptr;
	json_object_set_new(census.result, "runs", json_integer(census.runs));
	json_object_set_new(census.result, "status", json_integer(census.status));
	totals_describe(census.totals, census.result);
	regions_describe(census.regions, census.result);
	return g_steal_pointer(&census.result);
}
