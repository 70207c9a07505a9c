// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/tune/subject/subject.h"

bool goals_add(struct goals *goals, const char *name, bool maximised, GError **error)
{
	for (unsigned int i = 0; i < goals->count; i++)
		if (!strcmp(goals->each[i].name, name))
			return reject(error, "the objective '%s' is named twice", name);
	if (goals->count == MAX_GOALS)
		return reject(error, "there are more than %d objectives; leave some out",
			      MAX_GOALS);
	goals->each[goals->count++] = (struct goal){ g_intern_string(name), maximised };
	return true;
}

void tunable_free(struct tunable *subject)
{
	subject->close(subject);
	g_clear_pointer(&subject->space, space_free);
	g_clear_pointer(&subject->rig, rig_free);
	g_free(subject->fingerprint);
	g_free(subject);
}
