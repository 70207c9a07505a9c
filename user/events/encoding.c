// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/events/encoding.h"

const struct select_field select_fields[] = {
	{ "event", "EventCode", SELECT_EVENT, SELECT_AMD_EVENT },
	{ "umask", "UMask", SELECT_UMASK | SELECT_UMASK2, SELECT_UMASK },
	{ "cmask", "CounterMask", SELECT_CMASK, SELECT_CMASK },
	{ "inv", "Invert", SELECT_INVERT, SELECT_INVERT },
	{ "edge", "EdgeDetect", SELECT_EDGE, SELECT_EDGE },
	{ "any", "AnyThread", SELECT_ANY_THREAD, 0 },
	{ "eq", "Equal", SELECT_EQUAL, 0 },
	{},
};

static uint64_t field_bits(const struct select_field *field, const struct pmc_pmu *pmu)
{
	return pmu->vendor == PMC_VENDOR_AMD ? field->amd_bits : field->intel_bits;
}

bool encoding_set(struct encoding *encoding, const struct pmc_pmu *pmu,
		  const struct select_field *field, uint64_t value)
{
	encoding->select &= ~field_bits(field, pmu);
	for (uint64_t bits = field_bits(field, pmu); bits; bits &= bits - 1, value >>= 1)
		if (value & 1)
			encoding->select |= bits & -bits;
	return !value;
}

static uint64_t gather(uint64_t select, uint64_t bits)
{
	uint64_t value = 0;

	for (uint64_t place = 1; bits; bits &= bits - 1, place <<= 1)
		if (select & bits & -bits)
			value |= place;
	return value;
}

char *encoding_text(const struct encoding *encoding, const struct pmc_pmu *pmu)
{
	bool front_end = pmu_extra_register(pmu, encoding->select) == PMU_FRONT_END;
	GString *text = g_string_new("cpu");

	for (const struct select_field *field = select_fields; field->name; field++) {
		uint64_t value = gather(encoding->select, field_bits(field, pmu));
		bool first = field == select_fields;

		if (value || first)
			g_string_append_printf(text, "%c%s=0x%lx", first ? '/' : ',', field->name,
					       value);
	}
	if (encoding->extra)
		g_string_append_printf(text, ",%s=0x%lx", front_end ? "frontend" : "offcore_rsp",
				       encoding->extra);
	return g_string_free(g_string_append_c(text, '/'), false);
}
