// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/events/raw.h"

#include "common/pmu/cores.h"
#include "user/base/suggest.h"

/* Raw codes are often written with these set, and perf ignores them too. */
#define CONTROL_BITS (SELECT_USER | SELECT_KERNEL | SELECT_INTERRUPT | SELECT_ENABLE)

static const char *const extra_terms[] = { "offcore_rsp", "frontend", "config1", "ldlat", nullptr };

static const char *skip_hex_prefix(const char *text)
{
	return g_ascii_strncasecmp(text, "0x", 2) ? text : text + 2;
}

bool raw_number(const char *text, uint64_t *value)
{
	const char *digits = skip_hex_prefix(text);

	return g_ascii_string_to_unsigned(digits, digits == text ? 10 : 16, 0, UINT64_MAX, value,
					  nullptr);
}

static bool parse_code(const char *text, uint64_t *select)
{
	return *text == 'r' && g_ascii_string_to_unsigned(skip_hex_prefix(text + 1), 16, 0,
							  UINT64_MAX, select, nullptr);
}

bool raw_recognise(const char *text)
{
	uint64_t select;

	return strchr(text, '/') || parse_code(text, &select);
}

bool raw_check_unit(const char *unit, const struct pmc_pmu *pmu, GError **error)
{
	bool atom = !strcmp(unit, "cpu_atom") || !strcmp(unit, "cpu_lowpower");

	if (!strcmp(unit, "cpu"))
		return true;
	if (!atom && strcmp(unit, "cpu_core") != 0)
		return reject(
			error,
			"'%s' is no core PMU, and uncore events are out of scope; use 'perf stat -a'",
			unit);
	if (pmu->vendor != PMC_VENDOR_INTEL ||
	    atom != (pmu_core(pmu) & CORES(GRACEMONT, ARCTIC_WOLF) ||
		     pmu->core_type >> PMC_CORE_TYPE_SHIFT == PMC_EFFICIENCY_CORE))
		return fail(error, "it is for another kind of core; add --cpu %c",
			    atom ? 'e' : 'p');
	return true;
}

static bool set_term(const char *key, uint64_t value, const struct pmc_pmu *pmu,
		     struct encoding *encoding, GError **error)
{
	struct suggestion suggestion = { key };

	if (!strcmp(key, "config")) {
		encoding->select |= value;
		return true;
	}
	if (g_strv_contains(extra_terms, key)) {
		encoding->extra = value;
		return true;
	}
	/* perf's own listings carry a sampling period, which means nothing to a count. */
	if (!strcmp(key, "period"))
		return true;
	for (const struct select_field *field = select_fields; field->name; field++) {
		if (!strcmp(field->name, key))
			return encoding_set(encoding, pmu, field, value) ||
			       reject(error, "%s=0x%lx does not fit this CPU's register", key,
				      value);
		suggestion_offer(&suggestion, field->name);
	}
	return reject(error, "unknown term '%s'%s", key,
		      suggestion.best
			      ? suggestion_text(&suggestion)
			      : "; use event, umask, cmask, inv, edge, offcore_rsp or frontend");
}

static bool parse_term(char *term, const struct pmc_pmu *pmu, struct encoding *encoding,
		       char **label, GError **error)
{
	char *text = strchr(term, '=');
	uint64_t value = 1;

	if (!text)
		return parse_code(g_strstrip(term), &value)
			       ? set_term("config", value, pmu, encoding, error)
			       : set_term(term, 1, pmu, encoding, error);
	*text++ = '\0';
	g_strstrip(term);
	g_strstrip(text);
	if (!strcmp(term, "name")) {
		g_free(*label);
		*label = g_strdup(text);
		return *text || reject(error, "name= is empty");
	}
	if (!raw_number(text, &value))
		return reject(error, "%s=%s is no number; write hexadecimal with 0x", term, text);
	return set_term(term, value, pmu, encoding, error);
}

static bool parse_terms(const char *text, const struct pmc_pmu *pmu, struct encoding *encoding,
			char **label, GError **error)
{
	g_auto(GStrv) parts = g_strsplit(text, "/", 3);
	g_auto(GStrv) terms = g_strsplit(parts[1], ",", -1);

	if (!raw_check_unit(parts[0], pmu, error))
		return false;
	if (!parts[2] || !terms[0])
		return reject(error, "write it as cpu/event=0xc2,umask=0x01/, with the last slash");
	if (*parts[2])
		return reject(error, "modifiers are not taken; leave out '%s'", parts[2]);
	for (char **term = terms; *term; term++)
		if (!parse_term(*term, pmu, encoding, label, error))
			return false;
	return true;
}

bool raw_parse(const char *text, const struct pmc_pmu *pmu, struct encoding *encoding, char **label,
	       GError **error)
{
	if (!parse_code(text, &encoding->select) && !parse_terms(text, pmu, encoding, label, error))
		return false;
	encoding->select &= ~CONTROL_BITS;
	return true;
}
