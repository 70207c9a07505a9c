// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Measures the points that a results file lacks, a batch at a time, and stores each batch. */
#include "user/image/cache.h"
#include "user/sweep/survey.h"

/* A batch is held in memory, and is what an interruption loses. Only rivals may take it further. */
#define BATCH_POINTS 64
#define BATCH_OPERATIONS 2e7
#define MOST_RIVALS 256
#define REPORT_SECONDS 60

struct task {
	const struct point *point;
	char *key;
};

struct campaign {
	struct observer relay; /* what the bench is given */
	struct observer *observer;
	bool muted;
	struct bench *bench;
	struct store *store;
	GArray *tasks;

	size_t failed;
	double work, work_done, batch_work, shown; /* in operations */
	int64_t started, reported;
};

static void relay_notice(struct observer *relay, const char *text)
{
	const struct campaign *campaign = (struct campaign *)relay;

	if (!campaign->muted)
		observer_notice(campaign->observer, "%s", text);
}

/* One bar for the whole sweep, which never moves back. */
static bool relay_progress(struct observer *relay, const char *activity, double done)
{
	struct campaign *campaign = (struct campaign *)relay;
	double within = g_str_equal(activity, BENCH_MEASURING) ? done * campaign->batch_work : 0;

	campaign->shown = MAX(campaign->shown, campaign->work_done + within);
	return observer_progress(campaign->observer, "Sweeping",
				 campaign->work ? campaign->shown / campaign->work : 0, nullptr);
}

static struct task *task_at(const struct campaign *campaign, size_t index)
{
	return &g_array_index(campaign->tasks, struct task, index);
}

static void task_clear(void *task)
{
	g_free(((struct task *)task)->key);
}

/* Empty where the image does not build; the point then fails in its turn. */
static const char *image_hash(const struct point *point, struct bench *bench,
			      enum image_variant variant)
{
	const struct image *image = workshop_image(bench_workshop(bench), &point->job,
						   point->objectives, variant, nullptr);

	return image ? image->hash : "";
}

/* All that makes a stored measurement stand for @point: its options, code, input and machine. */
static char *point_key(const struct point *point, struct bench *bench)
{
	g_autofree char *identity = g_strjoin(
		"\n", point->label, point->apparatus, image_hash(point, bench, IMAGE_MEASURED),
		point->counts_costs ? image_hash(point, bench, IMAGE_COSTS) : "", point->input_hash,
		nullptr);

	return hash_text(identity, strlen(identity));
}

/* In operations, over all replays. */
static double point_work(const struct point *point)
{
	return point->operations *
	       (point->job.at.given ? JOB_USUAL_REPEATS : job_repeats(&point->job));
}

/* Said at the start, since the point's turn may be hours away. @told holds what has been said. */
static void warn_if_unbuilt(const struct campaign *campaign, const struct sweep *sweep,
			    const struct point *point, GHashTable *told)
{
	g_autoptr(GError) fault = nullptr;

	if (workshop_image(bench_workshop(campaign->bench), &point->job, point->objectives,
			   IMAGE_MEASURED, &fault) ||
	    !g_hash_table_add(told, g_strdup(fault->message)))
		return;
	point_blame(sweep, point, WORKLOAD_KEY, &fault);
	observer_notice(campaign->observer, "Will fail: %s", fault->message);
}

static bool find_tasks(struct campaign *campaign, const struct sweep *sweep, GError **error)
{
	g_autoptr(GHashTable) told =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);

	for (size_t i = 0; i < sweep->points->len; i++) {
		const struct point *point = sweep->points->pdata[i];
		g_autofree char *key = point_key(point, campaign->bench);
		bool stored;

		if (!store_contains(campaign->store, key, &stored, error) ||
		    !observer_progress(campaign->observer, "Building",
				       (double)i / sweep->points->len, error))
			return false;
		if (!stored) {
			struct task task = { point, g_steal_pointer(&key) };

			warn_if_unbuilt(campaign, sweep, point, told);
			g_array_append_val(campaign->tasks, task);
			campaign->work += point_work(point);
		}
	}
	return true;
}

/* How many tasks from @first run together. It sets ->batch_work. */
static size_t size_batch(struct campaign *campaign, size_t first)
{
	const struct point *last = task_at(campaign, first)->point;
	size_t size = 1;

	campaign->batch_work = point_work(last);
	for (; first + size < campaign->tasks->len && size < MOST_RIVALS; size++) {
		const struct point *next = task_at(campaign, first + size)->point;
		bool full = size >= BATCH_POINTS ||
			    campaign->batch_work + point_work(next) > BATCH_OPERATIONS;

		if (next->group != last->group || (full && next->contest != last->contest))
			break;
		campaign->batch_work += point_work(next);
		last = next;
	}
	return size;
}

static bool store_failure(struct campaign *campaign, const struct task *task, const char *message,
			  GError **error)
{
	g_autofree char *arguments = point_arguments(task->point);
	struct job job = task->point->job;
	struct failure failure = { task->key, job.workload, .settings = job.settings,
				   .message = message };

	job_record(&job, "backend", job_backend(&job));
	failure.setting_count = job.setting_count;
	campaign->failed++;
	observer_notice(campaign->observer, "Failed: %s\n  %s", arguments, message);
	return store_add_failure(campaign->store, &failure, error);
}

static bool store_batch(struct campaign *campaign, const struct task *tasks,
			const struct trial *trials, size_t count, GError **error)
{
	if (!store_begin(campaign->store, error))
		return false;
	for (size_t i = 0; i < count; i++)
		if (trials[i].error
			    ? !store_failure(campaign, &tasks[i], trials[i].error->message, error)
			    : !store_add(campaign->store, trials[i].measurement, tasks[i].key,
					 error))
			return false;
	return store_commit(campaign->store, error);
}

static bool run_batch(struct campaign *campaign, const struct task *tasks, size_t count,
		      GError **error)
{
	g_autofree struct trial *trials = g_new0(struct trial, count);
	bool done;

	/* The survey has said how each file was read, and a line a seed would bury the failures. */
	campaign->muted = true;
	if (tasks->point->objectives)
		bench_load(campaign->bench, &tasks->point->job, nullptr);
	campaign->muted = false;

	for (size_t i = 0; i < count; i++)
		trials[i].job = &tasks[i].point->job;
	done = bench_measure(campaign->bench, trials, count, error) &&
	       store_batch(campaign, tasks, trials, count, error);
	for (size_t i = 0; i < count; i++)
		trial_clear(&trials[i]);
	return done;
}

/* A job's log has no progress bar, so it gets a line now and then. */
static void report_time_left(struct campaign *campaign, size_t finished)
{
	int64_t now = g_get_monotonic_time();
	double elapsed = (double)(now - campaign->started) / G_USEC_PER_SEC;
	long left = elapsed * (campaign->work - campaign->work_done) / campaign->work_done;

	if (now - campaign->reported < REPORT_SECONDS * G_USEC_PER_SEC)
		return;
	campaign->reported = now;
	observer_notice(campaign->observer, "%zu of %u points done; about %ld:%02ld left", finished,
			campaign->tasks->len, left / 60, left % 60);
}

static bool run_tasks(struct campaign *campaign, GError **error)
{
	campaign->started = campaign->reported = g_get_monotonic_time();
	for (size_t first = 0, size; first < campaign->tasks->len; first += size) {
		size = size_batch(campaign, first);
		if (!run_batch(campaign, task_at(campaign, first), size, error)) {
			observer_notice(
				campaign->observer,
				"Stopped after %zu of %u points; the same command goes on from there",
				first, campaign->tasks->len);
			return false;
		}
		campaign->work_done += campaign->batch_work;
		report_time_left(campaign, first + size);
	}
	return true;
}

bool sweep_run(struct sweep *sweep, struct store *store, struct observer *observer, GError **error)
{
	g_autoptr(GArray) tasks = g_array_new(false, false, sizeof(struct task));
	struct campaign campaign = {
		{ relay_notice, relay_progress }, observer, .store = store, .tasks = tasks
	};
	OWNED(bench) bench = bench_new(BENCH_CARRY_ON, &campaign.relay);

	g_array_set_clear_func(tasks, task_clear);
	campaign.bench = bench;
	if (!sweep_survey(sweep, bench, observer, error) ||
	    !sweep_survey_machine(sweep, bench, error) || !find_tasks(&campaign, sweep, error) ||
	    !run_tasks(&campaign, error))
		return false;
	/* A shard with no points still leaves a file to merge. */
	if (!sweep->points->len && !(store_begin(store, error) && store_commit(store, error)))
		return false;
	observer_notice(observer, "%u point%s: %zu measured, %u already done, %zu failed",
			sweep->points->len, sweep->points->len == 1 ? "" : "s",
			tasks->len - campaign.failed, sweep->points->len - tasks->len,
			campaign.failed);
	return !campaign.failed ||
	       fail(error, "%zu of %u points failed; the same command tries them again",
		    campaign.failed, sweep->points->len);
}
