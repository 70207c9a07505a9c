// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/results/samples.h"

#include "user/base/text.h"
#include "user/results/digest.h"

#include <math.h>
#include <string.h>

#define BUFFER_SIZE (1 << 16)
#define FIELD_SIZE sizeof(struct numeral)
#define FIXED_FIELDS 4
#define THOUSANDTHS 1000 /* a picosecond, for time */
#define LARGEST_FAST 1e12

/* Finds the generation of each sample, given in rising order. */
struct generation_cursor {
	const struct measurement *run;
	size_t generation;
	uint64_t passed; /* samples in earlier generations */
};

struct samples_csv {
	FILE *stream;
	char **events, **labels;
	struct generation_cursor cursor; /* lasts from slice to slice */
};

static void append_fields(GString *row, const char *const *texts)
{
	for (; texts && *texts; texts++) {
		g_autofree char *field = text_csv(*texts);

		g_string_append_printf(row, ",%s", field);
	}
}

static void write_header(const struct samples_csv *csv)
{
	g_autoptr(GString) header = g_string_new("workload,generation,index,outcome,size");

	append_fields(header, (const char *const *)csv->events);
	append_fields(header, (const char *const *)csv->labels);
	fprintf(csv->stream, "%s\n", header->str);
}

struct samples_csv *samples_csv_new(FILE *stream, const char *const *events,
				    const char *const *labels)
{
	struct samples_csv *csv = g_new(struct samples_csv, 1);

	*csv = (struct samples_csv){ stream, g_strdupv((char **)events),
				     g_strdupv((char **)labels) };
	if (events)
		write_header(csv);
	return csv;
}

void samples_csv_free(struct samples_csv *csv)
{
	g_strfreev(csv->events);
	g_strfreev(csv->labels);
	g_free(csv);
}

/* These are several times as fast as printf(), and each gives the end of what it wrote. */
static char *put_count(char *start, uint64_t count)
{
	char *end = start + 1;

	for (uint64_t limit = 1, rest = count / 10; limit <= rest; limit *= 10)
		end++;
	for (char *digit = end; digit > start; count /= 10)
		*--digit = '0' + count % 10;
	return end;
}

static char *put_value(char *end, double value)
{
	uint64_t scaled, fraction;

	if (!(fabs(value) < LARGEST_FAST))
		return stpcpy(end, exact(value).text);
	scaled = (int64_t)(fabs(value) * (2 * THOUSANDTHS) + 1) / 2;
	if (value < 0 && scaled)
		*end++ = '-';
	end = put_count(end, scaled / THOUSANDTHS);
	fraction = scaled % THOUSANDTHS;
	if (fraction)
		*end++ = '.';
	for (; fraction; fraction = fraction * 10 % THOUSANDTHS)
		*end++ = '0' + fraction * 10 / THOUSANDTHS;
	return end;
}

/* Past the last generation it stays there, which is also where a whole run ends. */
static const struct generation_outcome *seek(struct generation_cursor *cursor, uint64_t index)
{
	const struct measurement *run = cursor->run;

	while (cursor->generation + 1 < run->generation_count &&
	       cursor->passed + generation_samples(run, &run->generations[cursor->generation]) <=
		       index)
		cursor->passed += generation_samples(run, &run->generations[cursor->generation++]);
	return run->generation_count ? &run->generations[cursor->generation] : nullptr;
}

/* ",generation,index,outcome,size" */
static char *put_position(char *end, struct generation_cursor *cursor, size_t sample,
			  uint64_t index)
{
	const struct measurement *run = cursor->run;
	const struct generation_outcome *generation = seek(cursor, index);

	*end++ = ',';
	if (generation)
		end = put_count(end, generation->number);
	*end++ = ',';
	end = put_count(end, index);
	*end++ = ',';
	if (run->outcomes)
		end = stpcpy(end, outcome_names[run->outcomes[sample]]);
	*end++ = ',';
	if (run->sizes)
		return put_count(end, run->sizes[sample]);
	return generation ? put_count(end, generation->size) : end;
}

/* With --at, a row is a repeat. A cost has one value for them all. */
static double cell(const struct measurement *slice, const struct series *series, size_t row)
{
	struct spread spread;

	if (!slice->isolated)
		return series->values[row];
	spread = series_spread(slice, series);
	if (spread.count == 1)
		return spread.values[0];
	return row < spread.count ? spread.values[row] : NAN;
}

static void write_rows(struct samples_csv *csv, const struct measurement *slice,
		       uint64_t first_index, const GString *ending)
{
	size_t event_count = g_strv_length(csv->events);
	g_autofree const struct series **columns = g_new(const struct series *, event_count);
	g_autofree char *name = text_csv(slice->workload);
	size_t name_length = strlen(name);
	size_t longest_row = name_length + (FIXED_FIELDS + event_count) * FIELD_SIZE + ending->len;
	g_autofree char *buffer = g_malloc(BUFFER_SIZE + longest_row);
	char *end = buffer;

	for (size_t i = 0; i < event_count; i++)
		columns[i] = measurement_series(slice, csv->events[i]);
	for (size_t row = 0; row < (slice->isolated ? slice->repeats : slice->sample_count);
	     row++) {
		size_t sample = slice->isolated ? 0 : row;

		end = mempcpy(end, name, name_length);
		end = put_position(end, &csv->cursor, sample, first_index + sample);
		for (size_t i = 0; i < event_count; i++) {
			*end++ = ',';
			if (columns[i])
				end = put_value(end, cell(slice, columns[i], row));
		}
		end = mempcpy(end, ending->str, ending->len);
		if (end - buffer >= BUFFER_SIZE) {
			fwrite(buffer, 1, end - buffer, csv->stream);
			end = buffer;
		}
	}
	fwrite(buffer, 1, end - buffer, csv->stream);
}

void samples_csv_add_slice(struct samples_csv *csv, const struct measurement *slice, size_t first,
			   const char *const *labels)
{
	g_autoptr(GString) ending = g_string_new(nullptr);

	if (!csv->events) {
		csv->events = g_new0(char *, slice->series_count + 1);
		for (size_t i = 0; i < slice->series_count; i++)
			csv->events[i] = g_strdup(slice->series[i].name);
		write_header(csv);
	}
	if (!first)
		csv->cursor = (struct generation_cursor){};
	csv->cursor.run = slice;
	append_fields(ending, labels);
	g_string_append_c(ending, '\n');
	write_rows(csv, slice, slice->first_operation + first, ending);
}

void samples_csv_add(struct samples_csv *csv, const struct measurement *measurement)
{
	samples_csv_add_slice(csv, measurement, 0, nullptr);
}
