// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/job/measurement.h"

#include <math.h>
#include <string.h>

void series_clear(struct series *series)
{
	g_free(series->raw);
	g_free(series->values);
	g_free(series->repeat_totals);
}

void measurement_free(struct measurement *measurement)
{
	for (size_t i = 0; i < measurement->series_count; i++)
		series_clear(&measurement->series[i]);
	g_free(measurement->series);
	g_free(measurement->settings);
	g_free(measurement->generations);
	g_free(measurement->outcomes);
	g_free(measurement->sizes);
	g_free(measurement);
}

const struct series *measurement_series(const struct measurement *measurement, const char *name)
{
	for (size_t i = 0; i < measurement->series_count; i++) {
		const struct series *series = &measurement->series[i];

		if (!strcmp(series->name, name) || !g_strcmp0(series->canonical, name))
			return series;
	}
	return nullptr;
}

struct spread series_spread(const struct measurement *measurement, const struct series *series)
{
	if (measurement->isolated && !isnan(series->values[0]))
		return (struct spread){ series->repeat_totals, series->repeats };
	return (struct spread){ series->values, measurement->sample_count };
}

const char *measurement_setting(const struct measurement *measurement, const char *name)
{
	for (size_t i = 0; i < measurement->setting_count; i++)
		if (!strcmp(measurement->settings[i].name, name))
			return measurement->settings[i].value;
	return nullptr;
}
