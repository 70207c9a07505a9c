// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "kernel/client.h"

#include "kernel/guard.h"
#include "kernel/refusal.h"

#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/netlink.h>
#include <linux/notifier.h>
#include <linux/security.h>
#include <net/net_namespace.h>

static DEFINE_MUTEX(lock);
static struct client the_client;
static u32 owner; /* the port of the socket that the state belongs to; 0 while there is none */

/* Running uploaded code in ring 0 is as powerful as loading an unsigned module. */
static int check_permission(const struct sk_buff *request, const char **why)
{
	if (!netlink_capable(request, CAP_SYS_MODULE))
		return refuse(why, -EPERM, "running code in ring 0 needs CAP_SYS_MODULE; use sudo");
	if (security_locked_down(LOCKDOWN_MODULE_SIGNATURE))
		return refuse(why, -EPERM, "the kernel is locked down, as under Secure Boot");
	if (is_module_sig_enforced())
		return refuse(why, -EPERM, "the kernel enforces module signatures");
	if (guard_obstacle())
		return refuse(why, -EOPNOTSUPP, guard_obstacle());
	return 0;
}

static bool owned_by_another(u32 port)
{
	u32 current_owner = READ_ONCE(owner);

	return current_owner && current_owner != port;
}

struct client *client_enter(const struct sk_buff *request, enum client_need need, const char **why)
{
	static const char busy[] = "another client is measuring; try again when it has finished";
	u32 port = NETLINK_CB(request).portid;
	int error = check_permission(request, why);

	if (error)
		return ERR_PTR(error);
	if (need == CLIENT_OWNS && owned_by_another(port))
		return ERR_PTR(refuse(why, -EBUSY, busy));
	if (mutex_lock_killable(&lock))
		return ERR_PTR(refuse(why, -EINTR, "the client was killed"));
	if (need == CLIENT_OWNS && owned_by_another(port)) {
		mutex_unlock(&lock);
		return ERR_PTR(refuse(why, -EBUSY, busy));
	}
	if (need == CLIENT_OWNS)
		WRITE_ONCE(owner, port);
	return &the_client;
}

/* A client that holds nothing, such as one whose first request failed, keeps nobody out. */
void client_leave(struct client *client)
{
	if (xa_empty(&client->uploads))
		WRITE_ONCE(owner, 0);
	mutex_unlock(&lock);
}

void client_drop_plan(struct client *client)
{
	if (client->run.plan)
		plan_destroy(client->run.plan);
	memset(&client->run, 0, sizeof(client->run));
}

void client_forget(struct client *client)
{
	client_drop_plan(client);
	upload_remove_all(&client->uploads);
}

static int socket_event(struct notifier_block *block, unsigned long event, void *data)
{
	const struct netlink_notify *socket = data;

	if (event != NETLINK_URELEASE || socket->protocol != NETLINK_GENERIC ||
	    !net_eq(socket->net, &init_net) || socket->portid != READ_ONCE(owner))
		return NOTIFY_DONE;
	mutex_lock(&lock);
	if (socket->portid == owner)
		client_forget(&the_client);
	client_leave(&the_client);
	return NOTIFY_OK;
}

static struct notifier_block socket_notifier = { .notifier_call = socket_event };

int client_init(void)
{
	xa_init(&the_client.uploads);
	return netlink_register_notifier(&socket_notifier);
}

void client_exit(void)
{
	netlink_unregister_notifier(&socket_notifier);
	client_forget(&the_client);
}
