/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Builds each image once, however many jobs need it, and remembers those that do not build. */
#pragma once

#include "user/job/job.h"

struct workshop;

struct workshop *workshop_new(struct observer *observer);
void workshop_free(struct workshop *workshop);

/* Whether the workload of @job takes a population. */
bool workshop_is_archive(struct workshop *workshop, const struct job *job, bool *is_archive,
			 GError **error);

/* The image lives as long as @workshop. @objectives is 0 unless the workload is an archive. */
const struct image *workshop_image(struct workshop *workshop, const struct job *job,
				   unsigned int objectives, enum image_variant variant,
				   GError **error);

/* Builds every image that @job may need, whichever machine it later runs on. */
bool workshop_stock(struct workshop *workshop, const struct job *job, unsigned int objectives,
		    GError **error);
