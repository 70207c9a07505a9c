// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/doctor/selftest.h"

#include "user/base/table.h"
#include "user/base/text.h"
#include "user/doctor/doctor.h"
#include "user/events/cpus.h"
#include "user/events/native.h"
#include "user/events/portable.h"
#include "user/measure/bench.h"
#include "user/results/statistics.h"

#define OPERATIONS 5

/* Each bound on a count that varies is wide enough for any core, and too narrow for a wrong event.
 */
static const struct check {
	const char *title, *workload;
	const char *event, *less; /* the answer is ->event, less ->less if there is one */
	double least, most;
	bool emulated; /* an emulated PMU can answer it */
} checks[] = {
	{ "instructions", "million", "instructions", nullptr, 1e6, 1e6, true },
	{ "instructions, programmable counter", "million", "r00c0", nullptr, 1e6, 1e6, true },
	{ "cycles of a million instructions", "million", "cycles", nullptr, 1e5, 3e6 },
	{ "branches", "branches", "branches", nullptr, 1.5e6, 1.5e6 },
	{ "branches not taken", "branches", "branches", "branches-taken", 5e5, 5e5 },
	{ "mispredictions of those branches", "branches", "branch-misses", nullptr, 0, 1e3 },
	{ "level 1 misses of a pointer chase", "chase", "l1d-misses", nullptr, 900, 5000 },
	{ "last-level misses of that chase", "chase", "llc-misses", nullptr, 900, 5000 },
};

enum result {
	PASSED,
	FAILED,
	NOT_CHECKED,
	RESULTS
};

struct selftest {
	struct bench *bench;
	const struct job *job;
	const struct counting_abilities *abilities;
	struct table *table;
	unsigned int results[RESULTS];
};

static bool lacks(const struct pmc_pmu *pmu, const char *event)
{
	return event && portable_find(event) && !native_find(pmu, event);
}

/* Why @check cannot be made, or null. */
static const char *obstacle(const struct selftest *selftest, const struct check *check)
{
	const struct pmc_pmu *pmu = &selftest->abilities->pmu;

	if (selftest->abilities->no_pmu_cause)
		return "no counters";
	if (machine_is_emulated() && !check->emulated)
		return "an emulator cannot answer it";
	if (lacks(pmu, check->event) || lacks(pmu, check->less))
		return "this CPU lacks the event";
	return nullptr;
}

static double median_of(const struct measurement *measurement, const char *event)
{
	const struct series *series = measurement_series(measurement, event);
	double values[OPERATIONS];

	return quantile(values, drop_gaps(series->values, OPERATIONS, values), 0.5);
}

/* Instructions ride along, and so take the fixed counter that perf would give to r00c0. */
static bool measure(const struct selftest *selftest, const struct check *check, double *answer,
		    GError **error)
{
	struct job job = *selftest->job;
	struct trial trial [[gnu::cleanup(trial_clear)]] = { &job };

	job.workload = check->workload;
	job.events = interned("instructions,%s,%s", check->event, check->less ? check->less : "");
	job.operations = OPERATIONS;
	if (!bench_measure(selftest->bench, &trial, 1, error))
		return false;
	*answer = median_of(trial.measurement, check->event);
	if (check->less)
		*answer -= median_of(trial.measurement, check->less);
	return true;
}

static bool make_check(struct selftest *selftest, const struct check *check, GError **error)
{
	const char *reason = obstacle(selftest, check);
	struct table *table = selftest->table;
	double answer;
	bool right;

	table_cell(table, "%s", check->title);
	if (check->least == check->most)
		table_number(table, check->least);
	else
		table_cell(table, "%s to %s", readable(check->least).text,
			   readable(check->most).text);
	if (reason) {
		table_cell(table, "-");
		table_cell(table, "not checked: %s", reason);
		selftest->results[NOT_CHECKED]++;
		return true;
	}
	if (!measure(selftest, check, &answer, error))
		return false;
	right = check->least <= answer && answer <= check->most;
	table_number(table, answer);
	table_cell(table, right ? "passed" : "FAILED");
	selftest->results[right ? PASSED : FAILED]++;
	return true;
}

static void print(const struct selftest *selftest, const struct backend *backend, FILE *stream)
{
	const unsigned int *results = selftest->results;
	const char *cause = backend->abilities.no_pmu_cause;

	doctor_print_machine(backend->cpu, stream);
	fprintf(stream, "Backend %s: %s\n\n", backend->name,
		cause ? cause : cpus_summary(&backend->abilities.pmu));
	table_print(selftest->table, stream);
	fprintf(stream, "\n%u passed, %u wrong, %u not checked\n", results[PASSED], results[FAILED],
		results[NOT_CHECKED]);
}

bool selftest_run(const struct job *job, struct observer *observer, FILE *stream, GError **error)
{
	OWNED(bench) bench = bench_new(BENCH_STOP, observer);
	OWNED(table) table = table_new("Check|>Expected|>Counted|Result");
	const struct backend *backend = bench_backend(bench, job, error);
	struct selftest selftest = { bench, job, backend ? &backend->abilities : nullptr, table };

	if (!backend)
		return false;
	for (size_t i = 0; i < G_N_ELEMENTS(checks); i++)
		if (!make_check(&selftest, &checks[i], error))
			return false;
	print(&selftest, backend, stream);
	if (backend->abilities.no_pmu_cause)
		return fail(error, "no counter could be checked: %s; see 'pmcctl doctor'",
			    backend->abilities.no_pmu_cause);
	return !selftest.results[FAILED] ||
	       fail(error,
		    "a count is wrong; please report it, with this output and that of 'pmcctl doctor'");
}
