// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/model/bounds/target.h"

#define DISTURBED                                                                                  \
	"Other work interrupted every trial of some loop, so some speeds are too low. Measure when the machine is idle, or give a longer --duration."
#define USUAL_SECONDS 2.5
#define MEMORY_SHARE 0.25 /* of that time is enough for memory alone */

json_t *target_row(struct target *target, const char *table, const char *key, const char *text)
{
	json_auto_t *head = row_new(key, text);

	return rows_add(target->document, table, head);
}

void target_note(struct target *target, const char *text)
{
	target_row(target, "notes", "note", text);
}

static struct survey_request survey_of(const struct target *target, uint64_t cores)
{
	return (struct survey_request){ &target->machine, (const unsigned int *)target->cpus->data,
					cores,
					target->request->seconds ? target->request->seconds
								 : USUAL_SECONDS };
}

static bool run_survey(struct target *target, const struct survey_request *request,
		       struct survey *survey, GError **error)
{
	if (!survey_run(survey, request, target->observer, error))
		return false;
	if (survey->disturbed)
		observer_notice(target->observer, "%s", DISTURBED);
	if (survey->disturbed && !target->disturbed)
		target_note(target, DISTURBED);
	target->disturbed |= survey->disturbed;
	return true;
}

bool target_survey(struct target *target, GError **error)
{
	struct survey_request one = survey_of(target, 1),
			      all = survey_of(target, target->cpus->len);

	if (target->one.cores)
		return true;
	if (!run_survey(target, &one, &target->one, error))
		return false;
	target->all = target->one;
	return all.cores == 1 || run_survey(target, &all, &target->all, error);
}

bool target_survey_memory(struct target *target, uint64_t cores, struct survey *survey,
			  GError **error)
{
	struct survey_request request = survey_of(target, cores);

	request.memory_only = true;
	request.seconds *= MEMORY_SHARE;
	return run_survey(target, &request, survey, error);
}

/* So that a mistake is reported before the machine is measured. */
static bool check_jobs(struct target *target, GError **error)
{
	const struct model_request *request = target->request;

	for (const struct job *job = request->jobs; job < request->jobs + request->job_count; job++)
		if (!bench_prepare(target->bench, job, error))
			return false;
	if (request->job_count && !bench_population(target->bench) &&
	    job_population_option(request->jobs))
		return reject(error,
			      "--%s needs an archive, and %s is none; see 'pmcctl workloads'",
			      job_population_option(request->jobs), request->jobs->workload);
	return true;
}

static bool choose_cpus(struct target *target, GError **error)
{
	uint64_t wanted = target->request->cores;
	unsigned int cpu;

	if (!machine_choose_cpu(target->request->cpu, &cpu, error))
		return false;
	target->cpus = survey_cpus(cpu);
	if (wanted > target->cpus->len)
		return reject(error, "--cores %lu is more than the %u that pmcctl may use here",
			      wanted, target->cpus->len);
	if (wanted)
		g_array_set_size(target->cpus, wanted);
	return true;
}

static bool is_this_machine(const struct description *machine, unsigned int cpu)
{
	struct description actual;

	if (!description_detect(&actual, cpu, nullptr) || actual.name != machine->name ||
	    actual.cache_count != machine->cache_count || actual.line != machine->line)
		return false;
	for (size_t i = 0; i < actual.cache_count; i++)
		if (actual.caches[i].size != machine->caches[i].size)
			return false;
	return true;
}

static bool read_machine(struct target *target, unsigned int cpu, GError **error)
{
	const char *path = target->request->machine;

	if (!description_read(&target->machine, path, error))
		return false;
	if (!description_complete(&target->machine, error)) {
		g_prefix_error(error, "%s: ", path);
		return false;
	}
	g_array_set_size(target->cpus, MIN(target->cpus->len, target->machine.cores));
	target->here = is_this_machine(&target->machine, cpu);
	if (!target->here && target->request->job_count)
		target_note(
			target,
			"The description is of another machine than this one, so nothing is timed.");
	return true;
}

static bool find_machine(struct target *target, GError **error)
{
	unsigned int cpu = g_array_index(target->cpus, unsigned int, 0);

	if (target->request->machine)
		return read_machine(target, cpu, error);
	target->here = true;
	if (!description_detect(&target->machine, cpu, error) || !target_survey(target, error))
		return false;
	survey_describe(&target->machine, &target->one, &target->all);
	return true;
}

struct target *target_new(const struct model_request *request, struct observer *observer,
			  GError **error)
{
	OWNED(target) target = g_new(struct target, 1);

	*target = (struct target){ request, observer, .bench = bench_new(BENCH_STOP, observer),
				   .document = json_object() };
	if (!choose_cpus(target, error) || !check_jobs(target, error) ||
	    !find_machine(target, error))
		return nullptr;
	if (target->here && machine_is_emulated())
		target_note(target, "This machine is emulated, and so are its times.");
	row_set_text(target->document, "machine", target->machine.name);
	row_set_figure(target->document, "clock", target->machine.clock);
	row_set_figure(target->document, "cores", target->machine.cores);
	return g_steal_pointer(&target);
}

void target_free(struct target *target)
{
	g_clear_pointer(&target->cpus, g_array_unref);
	bench_free(target->bench);
	json_decref(target->document);
	g_free(target);
}
