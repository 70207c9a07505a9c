// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/tune/subject/workload.h"

#include "user/base/text.h"
#include "user/image/recipe.h"
#include "user/measure/bench.h"

#include <math.h>

#define REFERENCE_ARCHIVE "boxtree"

struct workload_subject {
	struct live live;
	struct job job; /* with no knob set */
	struct bench *bench;
	struct trial reference; /* an archive's right answers */
};

static struct job job_for(const struct workload_subject *workload, const struct config *config)
{
	const struct space *space = workload->live.subject.space;
	struct job job = workload->job;

	for (size_t i = 0; i < config->count; i++) {
		const struct knob *knob = space_knob(space, i);
		const char *value = level_text(space_value(space, config, i));

		if (knob->kind == KNOB_VALUE)
			job_set(&job, "define", interned("%s=%s", knob->name, value), nullptr);
		else if (knob->kind == KNOB_FLAGS && *value)
			job_set(&job, "cflags", value, nullptr);
	}
	return job;
}

/* The rehearsal referees only users' archives, but knobs and flags can break a built-in one. */
static bool answers_rightly(const struct measurement *run, const struct measurement *reference)
{
	return !reference || (run->generation_count == reference->generation_count &&
			      !memcmp(run->generations, reference->generations,
				      run->generation_count * sizeof(*run->generations)));
}

static bool take_figure(const struct measurement *run, const struct source_of_goal *source,
			double *figure, GError **error)
{
	const struct series *series = measurement_series(run, source->quantity);

	if (!strcmp(source->quantity, "energy")) {
		*figure = run->joules;
		return true;
	}
	if (!series)
		return reject(error, "'%s' is a set of events; name each objective by itself",
			      source->quantity);
	return live_figure(source, strcmp(source->quantity, "bytes") != 0 ? "total" : "max",
			   series->values, run->sample_count, figure, error);
}

/* Where the number of steps is left to the bench, a slow setting gets fewer. */
static bool fix_work(struct workload_subject *workload, GError **error)
{
	struct job *job = &workload->job;

	return job->operations || job->at.given || job_set(job, "operations", "10", error);
}

static bool measure_workload(struct tunable *subject, const struct config *config,
			     struct reading *reading, GError **error)
{
	struct workload_subject *workload = (struct workload_subject *)subject;
	struct job job = job_for(workload, config);
	struct trial trial [[gnu::cleanup(trial_clear)]] = { &job };

	if (!bench_measure(workload->bench, &trial, 1, error))
		return false;
	if (trial.error)
		reading->failure = g_intern_string(trial.error->message);
	else if (!answers_rightly(trial.measurement, workload->reference.measurement))
		reading->failure = "the archive keeps the wrong points";
	for (size_t i = 0; i < subject->goals.count && !reading->failure; i++)
		if (!take_figure(trial.measurement, &workload->live.sources[i], &reading->values[i],
				 error))
			return false;
	return true;
}

/* Relative where @path lies under @folder, so that the two can move together. */
static const char *path_from(const char *folder, const char *path)
{
	g_autofree char *base = g_canonicalize_filename(folder, nullptr);
	g_autofree char *whole = g_canonicalize_filename(path, nullptr);
	size_t length = strlen(base);

	if (g_str_has_prefix(whole, base) && (!whole[length] || whole[length] == '/'))
		return interned(".%s", whole + length);
	return g_intern_string(whole);
}

static void write_word(FILE *stream, const char *key, const char *word)
{
	g_autofree char *quoted = g_shell_quote(word);

	fprintf(stream, "%s = %s\n", key,
		g_regex_match_simple("^[-+=./\\w]+$", word, 0, 0) ? word : quoted);
}

static bool write_workload(struct tunable *subject, const struct config *config, const char *folder,
			   FILE *stream, GError **error)
{
	struct job job = job_for((struct workload_subject *)subject, config);
	OWNED(recipe) recipe = recipe_load(job.workload, &job.build, error);

	if (!recipe)
		return false;
	if (recipe->built_in)
		write_word(stream, "sources", job.workload);
	for (size_t i = 0; i < recipe->sources->len && !recipe->built_in; i++)
		write_word(stream, "sources",
			   path_from(folder, ((struct source *)recipe->sources->pdata[i])->path));
	for (size_t i = 0; i < recipe->flags->len; i++) {
		const char *flag = recipe->flags->pdata[i];

		if (g_str_has_prefix(flag, "-I") && g_file_test(flag + 2, G_FILE_TEST_IS_DIR))
			write_word(stream, "include", path_from(folder, flag + 2));
		else if (g_str_has_prefix(flag, "-D") && flag[2] && !g_str_has_suffix(flag, ","))
			write_word(stream, "define", flag + 2);
		else
			write_word(stream, "cflags", flag);
	}
	return true;
}

static void close_workload(struct tunable *subject)
{
	struct workload_subject *workload = (struct workload_subject *)subject;

	trial_clear(&workload->reference);
	bench_free(workload->bench);
}

static bool choose_events(struct workload_subject *workload, GError **error)
{
	const struct live *live = &workload->live;

	for (size_t i = 0; i < live->subject.goals.count; i++) {
		const char *quantity = live->sources[i].quantity;
		size_t first = 0;

		while (live->sources[first].quantity != quantity)
			first++;
		if (first == i && !job_set(&workload->job, "events", quantity, error))
			return false;
	}
	return true;
}

/* A known workload shows up what would make every setting fail: the events, backend or input. */
static bool run_reference(struct workload_subject *workload, bool is_archive, GError **error)
{
	struct trial *reference = &workload->reference;
	struct job job = workload->job;

	job.workload = is_archive ? REFERENCE_ARCHIVE : "empty";
	job.build = (struct build_settings){};
	job.repeats = 1;
	job.heap = 0;
	reference->job = &job;
	if (!bench_measure(workload->bench, reference, 1, error))
		return false;
	reference->job = nullptr;
	if (reference->error)
		g_propagate_error(error, g_steal_pointer(&reference->error));
	return reference->measurement;
}

/* Null where @job does not build. */
static const struct image *image_for(const struct workload_subject *workload, const struct job *job)
{
	return workshop_image(bench_workshop(workload->bench), job,
			      workload->reference.measurement->objectives, IMAGE_MEASURED, nullptr);
}

/* Nothing compiles that uses a macro whose value is "@". */
static void notice_unused_knobs(const struct workload_subject *workload, struct observer *observer)
{
	const struct space *space = workload->live.subject.space;
	const struct image *plain = image_for(workload, &workload->job);

	for (size_t i = 0; plain && i < space->knobs->len; i++) {
		const struct knob *knob = space_knob(space, i);
		struct job job = workload->job;
		const struct image *spoilt;

		if (knob->kind != KNOB_VALUE)
			continue;
		job_set(&job, "define", interned("%s=@", knob->name), nullptr);
		spoilt = image_for(workload, &job);
		if (spoilt && !strcmp(spoilt->hash, plain->hash))
			observer_notice(observer, "By default %s uses no macro %s; is it misspelt?",
					job.workload, knob->name);
	}
}

/* Headers show in the image's hash, where the workload builds with no knob set. */
static bool take_fingerprint(struct workload_subject *workload, GError **error)
{
	const struct measurement *reference = workload->reference.measurement;
	const struct job *job = &workload->job;
	OWNED(recipe) recipe = recipe_load(job->workload, &job->build, error);
	const struct image *image = image_for(workload, job);
	GString *text;

	if (!recipe)
		return false;
	text = g_string_new(image ? image->hash : "");
	g_string_append_printf(text, "\n%s\n%s\n%s\n", reference->backend, reference->machine.cpu,
			       reference->input_hash ? reference->input_hash : "");
	for (size_t i = 0; i < recipe->sources->len; i++)
		g_string_append(text, ((struct source *)recipe->sources->pdata[i])->text);
	for (size_t i = 0; i < job->setting_count; i++)
		g_string_append_printf(text, "\n%s=%s", job->settings[i].name,
				       job->settings[i].value);
	workload->live.subject.fingerprint = g_string_free(text, false);
	return true;
}

static bool prepare(struct workload_subject *workload, const struct live_request *request,
		    GError **error)
{
	struct job *job = &workload->job;
	bool is_archive;

	if (!workshop_is_archive(bench_workshop(workload->bench), job, &is_archive, error) ||
	    !job_check(job, is_archive, error) || !live_open(&workload->live, request, error))
		return false;
	for (size_t i = 0; i < workload->live.subject.space->knobs->len; i++)
		if (space_knob(workload->live.subject.space, i)->kind == KNOB_CORES)
			return reject(
				error,
				"a workload runs on one core; to tune cores, tune a command: pmcctl tune ... -- PROGRAM");
	return choose_events(workload, error) && (is_archive || fix_work(workload, error)) &&
	       run_reference(workload, is_archive, error) && take_fingerprint(workload, error);
}

struct tunable *workload_subject_open(const struct live_request *request, const struct job *job,
				      struct observer *observer, GError **error)
{
	struct workload_subject *workload = g_new0(struct workload_subject, 1);
	OWNED(tunable) subject = &workload->live.subject;

	*subject = (struct tunable){ g_intern_string(job->workload), .measure = measure_workload,
				     .write_workload = write_workload, .close = close_workload };
	workload->job = *job;
	workload->bench = bench_new(BENCH_CARRY_ON, observer);
	if (!prepare(workload, request, error))
		return nullptr;
	notice_unused_knobs(workload, observer);
	return g_steal_pointer(&subject);
}
