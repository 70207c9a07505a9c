// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/base/observer.h"

void observer_notice(struct observer *observer, const char *format, ...)
{
	g_autofree char *text = nullptr;
	va_list arguments;

	if (!observer)
		return;
	va_start(arguments, format);
	text = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	observer->notice(observer, text);
}

bool observer_progress(struct observer *observer, const char *activity, double done, GError **error)
{
	if (observer && !observer->progress(observer, activity, done))
		return fail(error, "interrupted");
	return true;
}
