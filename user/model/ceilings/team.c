// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/model/ceilings/team.h"

#include "common/workloads/loops/support/stream.h"
#include "user/backend/shared.h"
#include "user/machine/machine.h"
#include "user/population/evolve/random.h"

#include <immintrin.h>
#include <math.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <time.h>

#define TRIAL_NANOSECONDS 500000
#define CACHED_TRIALS 3	     /* in a row; the first fills the cache and wakes the vector units */
#define CALL_BYTES (1 << 20) /* streamed between two looks at the time */
#define CALL_PASSES 1000     /* likewise */
#define LEAST_ROUNDS 2
#define ROUND_STEP 7	 /* huge pages */
#define LEAST_ON_CPU 0.9 /* of an undisturbed trial */
#define PAGE 4096
#define HUGE_PAGE (UINT64_C(2) << 20)

struct member {
	struct team *team;
	unsigned int cpu;
	GThread *thread;
	char *memory;
	GError *error;

	double started, ended, on_cpu, work; /* of its last trial */
};

struct team {
	struct member *members; /* the first leads, on the caller's thread */
	size_t count;
	GArray *drills;
	uint64_t bytes; /* of each member's memory */
	double seconds;
	struct observer *observer;
	atomic_size_t arrivals;
	atomic_bool stopped;
};

static double nanoseconds_on(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * 1e9 + now.tv_nsec;
}

/* Spins, since waking a thread takes a good part of a trial. False once the team has stopped. */
static bool meet(struct team *team)
{
	size_t everyone = (team->arrivals++ / team->count + 1) * team->count;

	while (team->arrivals < everyone && !team->stopped)
		_mm_pause();
	return !team->stopped;
}

/* Some addresses conflict in the caches, so each round puts the data somewhere else. */
static char *place_data(const struct member *member, const struct drill *drill, size_t round)
{
	size_t places = (member->team->bytes - drill->bytes) / HUGE_PAGE;

	return member->memory + round * ROUND_STEP % places * HUGE_PAGE;
}

static void run_trial(struct member *member, const struct drill *drill, char *data)
{
	size_t bytes = drill->arrays ? MAX(drill->bytes / drill->arrays / PAGE, 1) * PAGE : 0;
	size_t passes = bytes ? CALL_BYTES / drill->bytes + 1 : CALL_PASSES, calls = 0;
	double *arrays[4], started, ended;
	double on_cpu = nanoseconds_on(CLOCK_THREAD_CPUTIME_ID);

	for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
		arrays[i] = (double *)(data + (i < drill->arrays ? i * (bytes + STREAM_GAP) : 0));
	started = nanoseconds_on(CLOCK_MONOTONIC);
	do {
		drill->loop(arrays[0], arrays[1], arrays[2], arrays[3], bytes, passes);
		calls++;
		ended = nanoseconds_on(CLOCK_MONOTONIC);
	} while (ended - started < TRIAL_NANOSECONDS);
	member->started = started;
	member->ended = ended;
	member->on_cpu = nanoseconds_on(CLOCK_THREAD_CPUTIME_ID) - on_cpu;
	member->work = (double)calls * passes * MAX(bytes, 1);
}

/* From the first start to the last end, so that cores which took turns do not seem parallel. */
static void keep_best(const struct team *team, struct drill *drill)
{
	const struct member *member, *end = team->members + team->count;
	double started = INFINITY, ended = 0, work = 0;

	for (member = team->members; member < end; member++) {
		started = fmin(started, member->started);
		ended = fmax(ended, member->ended);
		work += member->work;
	}
	if (work / (ended - started) <= drill->rate)
		return;
	drill->rate = work / (ended - started);
	drill->disturbed = false;
	for (member = team->members; member < end; member++)
		drill->disturbed |= member->on_cpu < LEAST_ON_CPU * (member->ended - started);
}

static bool run_drill(struct member *member, struct drill *drill, size_t round)
{
	char *data = place_data(member, drill, round);
	struct team *team = member->team;

	for (int trial = 0; trial < (drill->cached ? CACHED_TRIALS : 1); trial++) {
		if (!meet(team))
			return false;
		run_trial(member, drill, data);
		if (!meet(team))
			return false;
		if (member == team->members && (trial || !drill->cached))
			keep_best(team, drill);
	}
	return true;
}

/* What ran just before changes a drill's speed, so none may always follow the same one. */
static void run_rounds(struct member *member)
{
	struct team *team = member->team;
	struct drill *drills = (struct drill *)team->drills->data;
	size_t count = team->drills->len;
	g_autofree uint32_t *order = g_new(uint32_t, count);
	struct random random = random_seeded(1); /* so every member draws alike */
	double started = nanoseconds_on(CLOCK_MONOTONIC);

	for (size_t i = 0; i < count; i++)
		order[i] = i;
	for (size_t turn = 0;
	     run_drill(member, &drills[random_take(&random, order, turn % count, count)],
		       turn / count);
	     turn++) {
		double done =
			fmin((nanoseconds_on(CLOCK_MONOTONIC) - started) / 1e9 / team->seconds,
			     (turn + 1.0) / (LEAST_ROUNDS * count));

		if (member == team->members &&
		    (done >= 1 || !observer_progress(team->observer, "Measuring the machine", done,
						     &member->error)))
			return;
	}
}

/* The member touches its memory first, so that it lies on its own node. */
static void work_pinned(void *data)
{
	struct member *member = data;
	uint64_t bytes = member->team->bytes;

	member->memory = aligned_alloc(HUGE_PAGE, bytes);
	if (!member->memory) {
		g_set_error(&member->error, PMC_ERROR, ERROR_FAILED,
			    "cannot allocate %lu MiB to measure memory", bytes >> 20);
		return;
	}
	madvise(member->memory, bytes, MADV_HUGEPAGE);
	for (size_t i = 0; i < bytes / sizeof(double); i++)
		((double *)member->memory)[i] = 1;
	run_rounds(member);
	free(member->memory);
}

static void *work(void *data)
{
	struct member *member = data;

	machine_run_on(member->cpu, work_pinned, member, &member->error);
	member->team->stopped = true;
	return nullptr;
}

static uint64_t memory_for(const GArray *drills)
{
	uint64_t most = 0;

	for (size_t i = 0; i < drills->len; i++)
		most = MAX(most, g_array_index(drills, struct drill, i).bytes);
	return (most / HUGE_PAGE + 2) * HUGE_PAGE;
}

bool team_run(const unsigned int *cpus, size_t count, GArray *drills, double seconds,
	      struct observer *observer, GError **error)
{
	g_autofree struct member *members = g_new0(struct member, count);
	struct team team = { members, count, drills, memory_for(drills), seconds, observer };
	bool done = true;

	if (!check_memory(team.bytes * count, "", nullptr))
		return fail(
			error,
			"measuring memory takes %lu MiB, more than this machine can spare; use fewer --cores",
			team.bytes * count >> 20);
	for (size_t i = 0; i < count; i++)
		members[i] = (struct member){ &team, cpus[i] };
	for (size_t i = 1; i < count; i++) {
		members[i].thread = g_thread_try_new("drills", work, &members[i], &members->error);
		if (!members[i].thread) {
			team.stopped = true;
			break;
		}
	}
	if (!members->error)
		work(members);
	for (size_t i = 0; i < count; i++) {
		if (members[i].thread)
			g_thread_join(members[i].thread);
		if (members[i].error && done) {
			g_propagate_error(error, g_steal_pointer(&members[i].error));
			done = false;
		}
		g_clear_error(&members[i].error);
	}
	return done;
}
