// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/tune/tune.h"

#include "user/results/store.h"
#include "user/tune/outcome.h"
#include "user/tune/subject/table.h"
#include "user/tune/subject/workload.h"

#define DEFAULT_READINGS 5

/* Keeps the progress of the whole in view, while a single reading reports that of its parts. */
struct relay {
	struct observer whole, part;
	struct observer *outer;
	const char *activity;
	double done;
};

#define RELAY(observer, member)                                                                    \
	((struct relay *)((char *)(observer) - offsetof(struct relay, member)))

static void relay_notice(struct observer *part, const char *text)
{
	observer_notice(RELAY(part, part)->outer, "%s", text);
}

static bool relay_part(struct observer *part, const char *activity [[maybe_unused]],
		       double done [[maybe_unused]])
{
	const struct relay *relay = RELAY(part, part);

	return observer_progress(relay->outer, relay->activity, relay->done, nullptr);
}

static bool relay_whole(struct observer *whole, const char *activity, double done)
{
	struct relay *relay = RELAY(whole, whole);

	relay->activity = activity;
	relay->done = done;
	return relay_part(&relay->part, activity, done);
}

static struct tunable *open_subject(const struct tuning *tuning, struct observer *observer,
				    GError **error)
{
	struct table_request table = { tuning->table, tuning->job.population.hints,
				       tuning->minimise, tuning->maximise, tuning->ignore };
	struct live_request live = { tuning->knobs, tuning->flag_knobs, tuning->minimise,
				     tuning->maximise, tuning->sysfs };

	if (tuning->table)
		return table_subject_open(&table, observer, error);
	if (tuning->command.words)
		return command_subject_open(&live, &tuning->command, &tuning->job, observer, error);
	return workload_subject_open(&live, &tuning->job, observer, error);
}

/* Says what failed. It is an error only when everything did. */
static bool review_failures(const struct tunable *subject, const struct race *race,
			    struct observer *observer, GError **error)
{
	const struct evaluation *first = nullptr;
	g_autofree char *setting = nullptr;
	size_t count = 0;

	for (size_t i = 0; i < race->evaluated->len; i++) {
		const struct evaluation *evaluation = race->evaluated->pdata[i];

		if (evaluation->failure && !count++)
			first = evaluation;
	}
	if (!first)
		return race->front->len ||
		       fail(error,
			    "the search tried no setting that meets the constraints; raise --budget");
	setting = space_describe(subject->space, first->config);
	if (!race->front->len)
		return fail(error, "all %zu settings that were tried failed; with %s: %s", count,
			    setting, first->failure);
	observer_notice(observer, "%zu of %u settings were infeasible, such as %s: %s", count,
			race->evaluated->len, setting, first->failure);
	return true;
}

/* A table's true front costs nothing to know. */
static GPtrArray *best_front(struct history *history, const struct race *race)
{
	const struct tunable *subject = history->subject;
	g_autoptr(GPtrArray) all = g_ptr_array_new();

	if (subject->rig)
		return g_ptr_array_ref(race->front);
	for (size_t i = 0; i < subject->space->listed->len; i++)
		g_ptr_array_add(
			all, history_evaluate(history, subject->space->listed->pdata[i], nullptr));
	return front_of(all, subject->goals.count);
}

static json_t *describe(struct history *history, const struct race *race,
			const struct evaluation *pick)
{
	const struct tunable *subject = history->subject;
	json_t *outcome = outcome_new(subject, race, pick);

	if (subject->rig || race->entrants->len > 1) {
		g_autoptr(GPtrArray) best = best_front(history, race);

		outcome_add_scores(outcome, subject, race, best);
		outcome_add_failures(outcome, subject, race);
	}
	return outcome;
}

static bool keep(struct store *store, json_t *outcome, const struct tunable *subject,
		 const struct race *race, GError **error)
{
	struct machine machine;

	machine_describe(&machine, sched_getcpu());
	outcome_add_details(outcome, subject, race);
	return store_add_record(store, &(struct record){ "tune", subject->name, &machine, outcome },
				error);
}

/* What one call of tune() owns. */
struct session {
	struct race *race;
	struct store *store;
	struct tunable *subject;
	struct picker *picker;
	struct history *history;
	struct journal *journal;
};

static void session_clear(struct session *session)
{
	g_clear_pointer(&session->journal, journal_free);
	g_clear_pointer(&session->race, race_free);
	g_clear_pointer(&session->history, history_free);
	g_clear_pointer(&session->picker, picker_free);
	g_clear_pointer(&session->subject, tunable_free);
	g_clear_pointer(&session->store, store_free);
}

static bool prepare(struct session *session, const struct tuning *tuning, struct observer *observer,
		    GError **error)
{
	session->race = race_new(tuning->searches, tuning->budget, MAX(tuning->runs, 1), error);
	if (!session->race)
		return false;
	session->subject = open_subject(tuning, observer, error);
	if (!session->subject || !space_settle(session->subject->space, tuning->constraints, error))
		return false;
	session->history = history_new(session->subject);
	session->picker = picker_new(&tuning->pick, session->subject, error);
	if (tuning->results && !*error)
		session->store = store_open(tuning->results, STORE_WRITE, error);
	if (session->subject->rig && !*error)
		session->history->journal = session->journal =
			journal_open(session->history, tuning->resume, observer, error);
	return !*error;
}

static bool conclude(struct session *session, const struct tuning *tuning, FILE *stream,
		     GError **error)
{
	bool picks = tuning->pick.weights || tuning->pick.limits || tuning->pick.stem;
	const struct evaluation *pick =
		picks ? picker_choose(session->picker, session->race->front) : nullptr;
	json_auto_t *outcome = describe(session->history, session->race, pick);

	outcome_print(outcome, session->subject->space->knobs->len, tuning->format, stream);
	if (session->store &&
	    !keep(session->store, outcome, session->subject, session->race, error))
		return false;
	if (picks && !pick)
		return fail(error, "no member of the front is within the limits; loosen them");
	return !pick || picker_write(session->picker, pick, error);
}

bool tune(const struct tuning *tuning, FILE *stream, struct observer *observer, GError **error)
{
	struct relay relay = {
		{ nullptr, relay_whole }, { relay_notice, relay_part }, observer, ""
	};
	struct session session [[gnu::cleanup(session_clear)]] = {};
	size_t readings = tuning->readings ? tuning->readings : DEFAULT_READINGS;

	if (!prepare(&session, tuning, &relay.part, error))
		return false;
	if (!race_run(session.race, session.history, tuning->seed, tuning->table ? 1 : readings,
		      &relay.whole, error)) {
		if (session.journal && g_hash_table_size(session.history->evaluations))
			observer_notice(observer,
					"The readings are kept; the same command resumes");
		return false;
	}
	observer_progress(observer, "", 1, nullptr);
	/* What made every setting fail may be put right in a way that no fingerprint shows. */
	if (!review_failures(session.subject, session.race, observer, error)) {
		if (session.journal)
			journal_finish(session.journal, nullptr);
		return false;
	}
	return conclude(&session, tuning, stream, error) &&
	       (!session.journal || journal_finish(session.journal, error));
}
