/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Numbered blocks of bytes from the client, which arrive in order and are then read-only. */
#pragma once

#include <linux/xarray.h>

struct upload {
	void *data;
	size_t size, received;
};

struct upload_piece {
	u32 id;
	u64 size, offset; /* of the whole upload, and within it */
	const void *data;
	size_t length;
};

/* A piece at offset 0 starts an upload. */
int upload_receive(struct xarray *uploads, const struct upload_piece *piece, const char **why);

/* NULL unless it exists and is whole. */
const struct upload *upload_find(struct xarray *uploads, u32 id);

/* The same, but the caller then owns it. */
struct upload *upload_take(struct xarray *uploads, u32 id);
void upload_free(struct upload *upload);

void upload_remove_all(struct xarray *uploads);
