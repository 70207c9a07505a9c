// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Runs the replays of a heat, rivals taking turns, and holds each one to its rehearsal. */
#include "user/measure/contender.h"

#define DEFAULT_WARMUPS 1

enum purpose {
	TO_WARM_UP,
	TO_CHECK_RESULTS,
	TO_MEASURE,
};

struct turn {
	struct contender *contender;
	const struct pass *pass;
	enum purpose purpose;
};

/* The turns of one call of the backend. */
struct programme {
	struct replay_sink sink;
	struct heat *heat;
	GArray *turns;
	size_t next;
	double effort_done, effort;
};

static struct turn *turn_at(const struct programme *programme, size_t index)
{
	return &g_array_index(programme->turns, struct turn, index);
}

static bool check_results(const struct contender *contender, const struct pmc_replay *replay,
			  GError **error)
{
	for (uint64_t i = 0; i < replay->samples; i++) {
		bool accepted = pmc_replay_sample(replay, i)->result;
		g_autofree char *place = nullptr;

		if (accepted == (contender->rehearsal->outcomes[i] != OUTCOME_REJECTED))
			continue;
		place = population_locate(contender->population, i);
		return fail(
			error,
			"%s: ring 0 %s operation %lu (%s), and the rehearsal did not; look for uninitialised memory, or a result that depends on addresses or time",
			contender->image->name, accepted ? "accepted" : "rejected", i, place);
	}
	return true;
}

static bool check_front(const struct contender *contender, const struct pmc_replay *replay,
			GError **error)
{
	const struct rehearsal *rehearsal = contender->rehearsal;
	size_t size = rehearsal->front_sizes[rehearsal->archive_count - 1];

	if (replay->size == size && replay->digest == rehearsal->digest)
		return true;
	return fail(
		error,
		"%s: a replay ended with another front (%lu members) than the rehearsal (%zu); look for uninitialised memory, or a result that depends on addresses or time",
		contender->image->name, replay->size, size);
}

static bool take_turn(const struct turn *turn, const struct pmc_replay *replay, GError **error)
{
	const struct contender *contender = turn->contender;

	if (turn->purpose == TO_CHECK_RESULTS && !check_results(contender, replay, error))
		return false;
	if (contender->population && !check_front(contender, replay, error))
		return false;
	for (size_t i = 0; i < contender->columns->len; i++)
		if (contender_column(contender, i)->pass == turn->pass)
			tally_add(&contender_column(contender, i)->tally, replay);
	return true;
}

static bool show_progress(struct replay_sink *sink, uint64_t operations, GError **error)
{
	const struct programme *programme = (struct programme *)sink;
	double done = programme->effort_done;

	if (programme->next < programme->turns->len) {
		const struct turn *turn = turn_at(programme, programme->next);

		done += turn->contender->effort * operations / turn->contender->operations;
	}
	return observer_progress(programme->heat->observer, BENCH_MEASURING,
				 done / programme->effort, error);
}

static bool take_replay(struct replay_sink *sink, const struct pmc_replay *replay, GError **error)
{
	struct programme *programme = (struct programme *)sink;
	const struct turn *turn = turn_at(programme, programme->next++);
	GError **blame = &turn->contender->trial->error;

	programme->effort_done += turn->contender->effort;
	if (!*blame && !take_turn(turn, replay, blame) && programme->heat->policy == BENCH_STOP) {
		g_propagate_error(error, g_error_copy(*blame));
		return false;
	}
	return show_progress(sink, 0, error);
}

/* Drops the turns that are done or whose contender failed, and gives the steps of the rest. */
static GArray *remaining_steps(struct programme *programme)
{
	GArray *steps = g_array_new(false, false, sizeof(struct step));

	for (size_t i = programme->next; i < programme->turns->len; i++) {
		struct turn turn = *turn_at(programme, i);
		const struct contender *contender = turn.contender;
		struct step step =
			contender_step(contender,
				       turn.purpose == TO_CHECK_RESULTS ? contender->checking_script
									: contender->plan->script,
				       turn.pass);

		if (contender_failed(contender)) {
			programme->effort_done += contender->effort;
			continue;
		}
		*turn_at(programme, steps->len) = turn;
		g_array_append_val(steps, step);
	}
	g_array_set_size(programme->turns, steps->len);
	programme->next = 0;
	return steps;
}

/* The turn that the backend blames or, where it was given only one, that one. Null if none. */
static const struct turn *find_culprit(const struct programme *programme, const struct step *steps,
				       size_t count)
{
	if (programme->sink.culprit)
		return turn_at(programme, programme->sink.culprit - steps);
	return count == 1 ? turn_at(programme, 0) : nullptr;
}

/*
 * When a workload fails, the others go on from where they were. Where the backend blames none, as
 * when it refuses a whole plan, the turns go one by one until the cause shows.
 */
static bool perform(struct heat *heat, GArray *turns, GError **error)
{
	struct programme programme = { { take_replay, show_progress }, heat, turns };
	bool singly = false;

	for (size_t i = 0; i < turns->len; i++)
		programme.effort += turn_at(&programme, i)->contender->effort;
	for (;;) {
		g_autoptr(GArray) steps = remaining_steps(&programme);
		const struct step *first = (const void *)steps->data;
		size_t count = singly ? 1 : steps->len;
		g_autoptr(GError) fault = nullptr;
		const struct turn *culprit;

		if (!steps->len)
			return true;
		programme.sink.culprit = nullptr;
		if (heat->backend->run(heat->backend, first, count, &programme.sink, &fault))
			continue;
		if (heat->policy == BENCH_STOP || !show_progress(&programme.sink, 0, nullptr)) {
			g_propagate_error(error, g_steal_pointer(&fault));
			return false;
		}
		culprit = find_culprit(&programme, first, count);
		singly = !culprit;
		if (culprit && !contender_failed(culprit->contender))
			culprit->contender->trial->error = g_steal_pointer(&fault);
	}
}

static size_t warmups_of(const struct contender *contender)
{
	const struct optional_count *warmups = &contender->job->warmups;

	return MAX(warmups->given ? warmups->value : DEFAULT_WARMUPS,
		   contender->checking_script ? 1 : 0);
}

/* Only a pass with no counters keeps results, so the first warm-up is also the check. */
static void add_warmup(GArray *turns, struct contender *contender, size_t round)
{
	bool checks = contender->checking_script && !round;
	struct turn turn = { contender, &no_counters, checks ? TO_CHECK_RESULTS : TO_WARM_UP };

	if (round < warmups_of(contender))
		g_array_append_val(turns, turn);
}

static void add_passes(GArray *turns, struct contender *contender)
{
	for (size_t i = 0; contender->columns->len && i < contender->schedule->pass_count; i++) {
		struct turn turn = { contender, &contender->schedule->passes[i], TO_MEASURE };

		g_array_append_val(turns, turn);
	}
}

static void add_repeat(GArray *turns, struct contender *contender, size_t round)
{
	if (round < contender->plan->rounds)
		add_passes(turns, contender);
}

/* A repeat more, for one that has an operation with no clean sample. */
static void add_retry(GArray *turns, struct contender *contender, size_t round)
{
	bool has_gap = false;

	if (round >= contender->retries)
		return;
	for (size_t i = 0; !has_gap && i < contender->columns->len; i++)
		has_gap = tally_has_gap(&contender_column(contender, i)->tally);
	if (!has_gap)
		return;
	for (size_t i = 0; i < contender->columns->len; i++)
		if (!tally_reserve(&contender_column(contender, i)->tally, 1,
				   &contender->trial->error))
			return;
	add_passes(turns, contender);
}

/* Each round starts one contender later, so that no place in the order favours any. */
static bool add_round(GArray *turns, const struct heat *heat, size_t round,
		      void (*add)(GArray *turns, struct contender *contender, size_t round))
{
	size_t before = turns->len;

	for (size_t i = 0; i < heat->count; i++) {
		struct contender *contender = &heat->contenders[(i + round) % heat->count];

		if (!contender_failed(contender))
			add(turns, contender, round);
	}
	return turns->len > before;
}

bool heat_replay(struct heat *heat, GError **error)
{
	g_autoptr(GArray) turns = g_array_new(false, false, sizeof(struct turn));

	for (size_t round = 0; add_round(turns, heat, round, add_warmup); round++)
		continue;
	for (size_t round = 0; add_round(turns, heat, round, add_repeat); round++)
		continue;
	for (size_t retry = 0; turns->len; retry++) {
		if (!perform(heat, turns, error))
			return false;
		g_array_set_size(turns, 0);
		add_round(turns, heat, retry, add_retry);
	}
	return true;
}
