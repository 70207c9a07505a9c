// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "common/pmu/cores.h"
#include "user/base/on_demand.h"
#include "user/events/source.h"

#include <perfmon/pfmlib.h>

#define LIBRARY "libpfm.so.4"
#define ENCODE_INACTIVE "LIBPFM_ENCODE_INACTIVE"
#define MAX_TABLES 4096 /* a later library than our header has more than PFM_PMU_MAX */
#define BOTH_RINGS (SELECT_USER | SELECT_KERNEL)
#define MAX_CODES 8

/* The first that fits the CPU and that the installed library has. A model of 0 is any. */
static const struct table_name {
	enum pmu_core core;
	uint32_t model, least_stepping;
	const char *name;
} table_names[] = {
	{ CORE_SKYLAKE, 0x55, 5, "clx" },
	{ CORE_SKYLAKE, 0x55, 0, "skx" },
	{ CORE_SKYLAKE, .name = "skl" },
	{ CORE_SUNNY_COVE, 0x6a, .name = "icx" },
	{ CORE_SUNNY_COVE, 0x6c, .name = "icx" },
	{ CORE_SUNNY_COVE, .name = "icl" },
	{ CORE_GOLDEN_COVE, 0x8f, .name = "spr" },
	{ CORE_GOLDEN_COVE, 0xcf, .name = "spr" },
	{ CORE_GOLDEN_COVE, .name = "adl_glc" },
	{ CORE_GRACEMONT, .name = "adl_grt" },
	{ CORE_REDWOOD_COVE, 0xad, .name = "gnr" },
	{ CORE_REDWOOD_COVE, 0xae, .name = "gnr" },
	{ CORE_BULLDOZER, .name = "amd64_fam15h_interlagos" },
	{ CORE_ZEN1, .name = "amd64_fam17h_zen1" },
	{ CORE_ZEN2, .name = "amd64_fam17h_zen2" },
	{ CORE_ZEN3, .name = "amd64_fam19h_zen3" },
	{ CORE_ZEN4, .name = "amd64_fam19h_zen4" },
	{ CORE_ZEN5, .name = "amd64_fam1ah_zen5" },
};

/* Where libpfm4 4.13 contradicts intel/perfmon, and would have another event counted. */
static const struct erratum {
	uint32_t cores;
	const char *name; /* as it stands in the library's full form of an event */
	uint16_t code;
	uint64_t extra;
} errata[] = {
	{ CORES(SUNNY_COVE, GOLDEN_COVE), "::TOPDOWN:BACKEND_BOUND_SLOTS:", 0x02a4 },
	{ CORE_SUNNY_COVE, "::MEM_LOAD_MISC_RETIRED:UC:", 0x04d4 },
	{ CORE_GOLDEN_COVE, "::TOPDOWN:BAD_SPEC_SLOTS:", 0x04a4 },
	{ CORE_GOLDEN_COVE, "::TOPDOWN:BR_MISPREDICT_SLOTS:", 0x08a4 },
	{ CORE_GOLDEN_COVE, "::TOPDOWN:MEMORY_BOUND_SLOTS:", 0x10a4 },
	{ CORE_GOLDEN_COVE, "::UOPS_RETIRED:MS:", 0x04c2, 0x8 },
	{ CORE_GOLDEN_COVE, "::INT_MISC:UNKNOWN_BRANCH_CYCLES:", 0x40ad, 0x7 },
	{ CORE_GOLDEN_COVE, "::INST_RETIRED:ANY:", 0x0100 },
	{ CORE_GOLDEN_COVE, "::EXE:AMX_BUSY:", 0x02b7 },
};

struct libpfm {
	struct event_source source;
	const struct pmc_pmu *pmu;
	bool tried;
	void *library;
	pfm_pmu_info_t table; /* ->name is null where it does not know the CPU */
};

/* Without a @name, the core PMU that the library itself detects. */
static bool find_table(struct libpfm *self, const char *name, pfm_pmu_info_t *found)
{
	for (int id = 0; id < MAX_TABLES; id++) {
		pfm_pmu_info_t table = { .size = sizeof(table) };

		if (CALL(self, pfm_get_pmu_info, id, &table) != PFM_SUCCESS)
			continue;
		if (name ? !g_ascii_strcasecmp(table.name, name)
			 : table.is_present && table.is_dfl && table.type == PFM_PMU_TYPE_CORE) {
			*found = table;
			return true;
		}
	}
	return false;
}

static void choose_table(struct libpfm *self)
{
	const struct pmc_pmu *pmu = self->pmu;
	enum pmu_core core = pmu_core(pmu);

	for (size_t i = 0; i < G_N_ELEMENTS(table_names); i++) {
		const struct table_name *row = &table_names[i];

		if (row->core == core && (!row->model || row->model == pmu->model) &&
		    pmu->stepping >= row->least_stepping &&
		    find_table(self, row->name, &self->table))
			return;
	}
	if (core & (CORE_OTHER_INTEL | CORE_OTHER_AMD) && !(pmu->features & PMC_HYBRID))
		find_table(self, nullptr, &self->table);
}

static bool load(struct libpfm *self)
{
	if (!self->tried) {
		self->tried = true;
		self->library = on_demand_open(LIBRARY);
		g_setenv(ENCODE_INACTIVE, "1", true);
		if (self->library && CALL(self, pfm_initialize) == PFM_SUCCESS)
			choose_table(self);
		g_unsetenv(ENCODE_INACTIVE);
	}
	return self->library;
}

static bool check_prefix(struct libpfm *self, const char *prefix, GError **error)
{
	pfm_pmu_info_t table;

	if (!find_table(self, prefix, &table))
		return reject(error, "libpfm4 has no PMU called '%s'", prefix);
	if (table.type == PFM_PMU_TYPE_UNCORE)
		return reject(error, "uncore events are out of scope; use 'perf stat -a'");
	if (table.pmu != self->table.pmu)
		return fail(error, "'%s' is not this CPU's PMU; leave out '%s::'", prefix, prefix);
	return true;
}

static const char *describe(struct libpfm *self, int index, const char **name)
{
	pfm_event_info_t event = { .size = sizeof(event) };

	CALL(self, pfm_get_event_info, index, PFM_OS_NONE, &event);
	*name = event.name;
	return event.desc;
}

static void correct(const struct pmc_pmu *pmu, const char *full_form, struct encoding *encoding)
{
	for (const struct erratum *erratum = errata; erratum < errata + G_N_ELEMENTS(errata);
	     erratum++) {
		if (erratum->cores & pmu_core(pmu) && strstr(full_form, erratum->name)) {
			encoding->select = (encoding->select & ~SELECT_CODE) | erratum->code;
			encoding->extra = erratum->extra;
		}
	}
}

static bool encode(struct libpfm *self, const char *name, struct encoding *encoding,
		   const char **description, GError **error)
{
	g_autofree char *qualified = g_strconcat(self->table.name, "::", name, nullptr);
	g_autofree char *full_form = nullptr;
	uint64_t codes[MAX_CODES] = {};
	pfm_pmu_encode_arg_t result = {
		.codes = codes, .fstr = &full_form, .count = MAX_CODES, .size = sizeof(result)
	};
	int status = CALL(self, pfm_get_os_event_encoding, qualified, PFM_PLM0 | PFM_PLM3,
			  PFM_OS_NONE, &result);

	if (status == PFM_ERR_NOTFOUND || status == PFM_ERR_ATTR)
		return false;
	if (status != PFM_SUCCESS)
		return reject(error, "libpfm4 says: %s; 'pmcctl events %.*s' lists its forms",
			      CALL(self, pfm_strerror, status), (int)strcspn(name, ":."), name);
	if ((codes[0] & BOTH_RINGS) != BOTH_RINGS)
		return reject(error, "the backend decides the ring; leave out ':u' and ':k'");
	encoding->select = codes[0] & ~(BOTH_RINGS | SELECT_INTERRUPT | SELECT_ENABLE);
	encoding->extra = result.count > 1 ? codes[1] : 0;
	correct(self->pmu, full_form, encoding);
	*description = g_intern_string(describe(self, result.idx, &name));
	return true;
}

static bool find(struct event_source *source, const char *name, struct encoding *encoding,
		 const char **description, GError **error)
{
	struct libpfm *self = (struct libpfm *)source;
	const char *separator = strstr(name, "::");

	if (!load(self))
		return false;
	if (separator) {
		g_autofree char *prefix = g_strndup(name, separator - name);

		if (!check_prefix(self, prefix, error))
			return false;
		name = separator + 2;
	}
	return self->table.name && encode(self, name, encoding, description, error);
}

static void visit_event(struct libpfm *self, int index, event_visitor *visit, void *data)
{
	pfm_event_attr_info_t mask = { .size = sizeof(mask) };
	const char *name, *description = describe(self, index, &name);
	bool has_masks = false;

	for (int i = 0;
	     CALL(self, pfm_get_event_attr_info, index, i, PFM_OS_NONE, &mask) == PFM_SUCCESS;
	     i++) {
		if (mask.type == PFM_ATTR_UMASK) {
			g_autofree char *full = g_strconcat(name, ":", mask.name, nullptr);

			visit(full, mask.desc, data);
			has_masks = true;
		}
	}
	if (!has_masks)
		visit(name, description, data);
}

static void each(struct event_source *source, event_visitor *visit, void *data)
{
	struct libpfm *self = (struct libpfm *)source;

	if (!load(self) || !self->table.name)
		return;
	for (int index = self->table.first_event; index >= 0;
	     index = CALL(self, pfm_get_event_next, index))
		visit_event(self, index, visit, data);
}

static void close_source(struct event_source *source)
{
	g_free(source);
}

struct event_source *libpfm_open(const struct pmc_pmu *pmu)
{
	struct libpfm *self = g_new(struct libpfm, 1);

	*self = (struct libpfm){ .source = { find, each, close_source }, .pmu = pmu };
	return &self->source;
}
