// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/model/reuse/reuse.h"

#include "user/base/text.h"
#include "user/model/sampled/record.h"
#include "user/model/trace/address_file.h"

#include <string.h>

#define LARGEST_SIZE (UINT64_C(1) << 53) /* that JSON holds exactly */

struct inquiry {
	const struct reuse_request *request;
	struct observer *observer;
	GArray *machines;
	struct view view;
	json_t *document;
};

bool reuse_machine(const struct reuse_request *request, struct description *machine, GError **error)
{
	const char *name;

	if (request->line & (request->line - 1))
		return reject(error, "--line-size %lu is not a power of two", request->line);
	if (!request->machine &&
	    (request->distances_only || (request->perf_data && !request->job_count))) {
		*machine = (struct description){ .line = request->line ? request->line
								       : DEFAULT_LINE };
		return true;
	}
	if (!description_load(machine, request->machine, request->cpu, error))
		return false;
	name = machine->name;
	if (request->line &&
	    !description_change(machine, interned("line=%lu", request->line), error))
		return false;
	machine->name = name;
	return true;
}

/* @text is a file, or changes to the first machine. */
static bool add_what_if(GArray *machines, const char *text, GError **error)
{
	struct description machine = g_array_index(machines, struct description, 0);

	if (strchr(text, '=') && !g_file_test(text, G_FILE_TEST_EXISTS)
		    ? !description_change(&machine, text, error)
		    : !description_read(&machine, text, error))
		return false;
	for (size_t i = 0; i < machines->len; i++)
		if (g_array_index(machines, struct description, i).name == machine.name)
			machine.name = interned("%s #%u", machine.name, machines->len + 1);
	g_array_append_val(machines, machine);
	return true;
}

static bool load_machines(struct inquiry *inquiry, GError **error)
{
	const char *list = inquiry->request->what_ifs;
	g_auto(GStrv) what_ifs = g_strsplit(list ? list : "", "\n", -1);
	struct description first;

	if (!reuse_machine(inquiry->request, &first, error))
		return false;
	g_array_append_val(inquiry->machines, first);
	for (char **what_if = what_ifs; *what_if; what_if++) {
		if (!add_what_if(inquiry->machines, *what_if, error)) {
			g_prefix_error(error, "--what-if ");
			return false;
		}
	}
	return true;
}

static const struct description *first_machine(const struct inquiry *inquiry)
{
	return &g_array_index(inquiry->machines, struct description, 0);
}

static bool choose_level(struct inquiry *inquiry, GError **error)
{
	const struct description *machine = first_machine(inquiry);
	const char *wanted = inquiry->request->level;
	g_autoptr(GString) names = g_string_new(nullptr);

	for (size_t level = 0; wanted && level < description_levels(machine); level++) {
		inquiry->view.level = level;
		if (!g_ascii_strcasecmp(wanted, description_level_name(machine, level)))
			return true;
		g_string_append_printf(names, " %s", description_level_name(machine, level));
	}
	return !wanted ||
	       reject(error, "--level %s is not one of this machine's:%s", wanted, names->str);
}

static bool read_sizes(const char *list, GArray *sizes, GError **error)
{
	g_auto(GStrv) words = g_strsplit_set(list, ", \n", -1);

	for (char **word = words; *word; word++) {
		uint64_t size;
		size_t place = 0;

		if (!**word)
			continue;
		if (!g_ascii_string_to_unsigned(*word, 10, 0, LARGEST_SIZE, &size, nullptr))
			return reject(error,
				      "--lines: '%s' is not a number of lines; write 64,512,16384",
				      *word);
		while (place < sizes->len && g_array_index(sizes, uint64_t, place) < size)
			place++;
		if (place == sizes->len || g_array_index(sizes, uint64_t, place) != size)
			g_array_insert_val(sizes, place, size);
	}
	return sizes->len || reject(error, "--lines needs sizes, such as 64,512,16384");
}

static bool analyse_trace(struct inquiry *inquiry, GError **error)
{
	const char *path = inquiry->request->trace;
	OWNED(analysis) analysis = analysis_new(path, nullptr, inquiry->machines, nullptr);

	if (!address_file_stream(path, &analysis->sink, inquiry->observer, error))
		return false;
	document_add_totals(inquiry->document, analysis_profile(analysis, 0), &inquiry->view);
	if (!inquiry->request->distances_only)
		document_add_analysis(inquiry->document, analysis, &inquiry->view);
	return true;
}

/* Images of one size look alike in a recording, but their instructions start in other places. */
static bool check_match(const struct estimate *estimate, const struct specimen *specimen,
			GError **error)
{
	for (size_t i = 0; i < estimate->instructions->len; i++) {
		const struct sampled_instruction *instruction = estimate->instructions->pdata[i];

		if (!translation_covers(specimen->translation, instruction->address))
			return reject(
				error,
				"%s was recorded from other code than this build of %s; give the same workload and options as to 'pmcctl run'",
				estimate->recording->name, specimen->image->name);
	}
	return true;
}

/* @job and @specimen are null for a recording of any program. */
static bool add_estimate(struct inquiry *inquiry, const struct job *job,
			 const struct specimen *specimen, const char *name, GError **error)
{
	const struct reuse_request *request = inquiry->request;
	OWNED(recording)
	recording = request->perf_data
			    ? recording_read(request->perf_data, error)
			    : recording_make(job, request->event, inquiry->observer, error);
	OWNED(estimate) estimate = nullptr;

	if (recording)
		estimate = estimate_new(recording, specimen ? specimen->image : nullptr,
					first_machine(inquiry)->line, error);
	if (!estimate ||
	    (specimen && request->perf_data && !check_match(estimate, specimen, error)))
		return false;
	if (recording->lost)
		observer_notice(inquiry->observer,
				"perf lost %lu samples, so the estimate's clock runs slow",
				recording->lost);
	document_add_estimate(inquiry->document, name, estimate, &inquiry->view);
	return true;
}

static bool analyse_job(struct inquiry *inquiry, const struct job *job,
			struct population **population, GError **error)
{
	const struct reuse_request *request = inquiry->request;
	OWNED(specimen) specimen = specimen_new(job, population, inquiry->observer, error);
	OWNED(analysis) analysis = nullptr;

	if (!specimen)
		return false;
	analysis = analysis_new(document_unique_name(inquiry->document, specimen->image->name),
				specimen, inquiry->machines, request->samples);
	if ((request->estimate || request->perf_data) &&
	    !add_estimate(inquiry, job, specimen, analysis->name, error))
		return false;
	if (!specimen_trace(specimen, 0, &analysis->sink, nullptr, error))
		return false;
	document_add_analysis(inquiry->document, analysis, &inquiry->view);
	return true;
}

static bool analyse_jobs(struct inquiry *inquiry, GError **error)
{
	const struct reuse_request *request = inquiry->request;
	OWNED(population) population = nullptr;

	if (request->samples)
		analysis_head_samples(first_machine(inquiry), request->samples);
	for (size_t i = 0; i < request->job_count; i++)
		if (!analyse_job(inquiry, &request->jobs[i], &population, error))
			return false;
	if (!population && job_population_option(request->jobs))
		return reject(error,
			      "--%s needs an archive, and %s is none; see 'pmcctl workloads'",
			      job_population_option(request->jobs), request->jobs->workload);
	document_add_rankings(inquiry->document);
	return true;
}

static bool analyse(struct inquiry *inquiry, GError **error)
{
	const struct reuse_request *request = inquiry->request;

	if (!request->trace && !request->job_count)
		return add_estimate(inquiry, nullptr, nullptr, request->perf_data, error);
	document_add_machines(inquiry->document, inquiry->machines);
	return request->trace ? analyse_trace(inquiry, error) : analyse_jobs(inquiry, error);
}

json_t *reuse_analyse(const struct reuse_request *request, struct observer *observer,
		      GError **error)
{
	g_autoptr(GArray) machines = g_array_new(false, false, sizeof(struct description));
	g_autoptr(GArray) sizes = g_array_new(false, false, sizeof(uint64_t));
	json_auto_t *document = json_object();
	struct inquiry inquiry = { request,
				   observer,
				   machines,
				   { request->sizes ? sizes : nullptr, request->bins },
				   document };

	if ((request->sizes && !read_sizes(request->sizes, sizes, error)) ||
	    !load_machines(&inquiry, error) || !choose_level(&inquiry, error) ||
	    !analyse(&inquiry, error))
		return nullptr;
	return g_steal_pointer(&document);
}
