// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "kernel/upload.h"

#include "common/uapi/netlink.h"
#include "kernel/memory.h"
#include "kernel/refusal.h"

#include <linux/sched.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

void upload_free(struct upload *upload)
{
	if (upload)
		vfree(upload->data);
	kfree(upload);
}

static struct upload *upload_create(struct xarray *uploads, u32 id, size_t size)
{
	struct upload *upload = kzalloc(sizeof(*upload), GFP_KERNEL_ACCOUNT);

	if (!upload)
		return NULL;
	upload->size = size;
	upload->data = memory_allocate(size, false);
	if (upload->data && !xa_insert(uploads, id, upload, GFP_KERNEL_ACCOUNT))
		return upload;
	upload_free(upload);
	return NULL;
}

int upload_receive(struct xarray *uploads, const struct upload_piece *piece, const char **why)
{
	struct upload *upload = xa_load(uploads, piece->id);

	if (!piece->id || piece->id > PMC_MAX_UPLOADS)
		return refuse(why, -EINVAL, "uploads are numbered from 1 to 2^20");
	if (piece->size > PMC_MAX_UPLOAD_SIZE)
		return refuse(why, -E2BIG, "an upload may hold at most 64 GiB");
	if (upload && !piece->offset)
		return refuse(why, -EEXIST, "that upload's number is in use");
	if (piece->offset != (upload ? upload->received : 0))
		return refuse(why, -EINVAL, "the pieces of an upload must come in order");
	if ((upload && piece->size != upload->size) || !piece->length ||
	    piece->offset + piece->length > piece->size)
		return refuse(why, -EINVAL, "the piece does not fit the upload's size");
	if (!upload)
		upload = upload_create(uploads, piece->id, piece->size);
	if (!upload)
		return refuse(why, -ENOMEM,
			      "not enough free memory for the workload and its input");
	memcpy(upload->data + upload->received, piece->data, piece->length);
	upload->received += piece->length;
	if (upload->received == upload->size)
		memory_protect(upload->data, upload->size, PAGES_READ_ONLY);
	return 0;
}

const struct upload *upload_find(struct xarray *uploads, u32 id)
{
	const struct upload *upload = xa_load(uploads, id);

	return upload && upload->received == upload->size ? upload : NULL;
}

struct upload *upload_take(struct xarray *uploads, u32 id)
{
	return upload_find(uploads, id) ? xa_erase(uploads, id) : NULL;
}

void upload_remove_all(struct xarray *uploads)
{
	struct upload *upload;
	unsigned long id;

	xa_for_each(uploads, id, upload) {
		upload_free(xa_erase(uploads, id));
		cond_resched();
	}
}
