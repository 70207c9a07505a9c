// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "kernel/netlink.h"

#include "kernel/client.h"
#include "kernel/refusal.h"

#include <linux/module.h>
#include <net/genetlink.h>

#define LARGEST_PIECE (U16_MAX - NLA_HDRLEN)

typedef int command_handler(struct client *client, struct nlattr **attributes,
			    struct sk_buff *reply, const char **why);

static struct genl_family family;

static const char no_plan[] = "there is no plan";

static int describe(struct client *client, struct nlattr **attributes, struct sk_buff *reply,
		    const char **why)
{
	struct venue venue = { .cpu = nla_get_u32(attributes[PMC_ATTRIBUTE_CPU]) };

	return window_survey(&venue, why) ?:
	       nla_put(reply, PMC_ATTRIBUTE_PMU, sizeof(venue.pmu), &venue.pmu) ?:
	       nla_put_u32(reply, PMC_ATTRIBUTE_SPEC_CTRL, venue.spec_ctrl) ?:
	       nla_put_string(reply, PMC_ATTRIBUTE_NO_PMU_CAUSE, venue.no_pmu_cause ?: "");
}

static int upload(struct client *client, struct nlattr **attributes, struct sk_buff *reply,
		  const char **why)
{
	struct upload_piece piece = {
		.id = nla_get_u32(attributes[PMC_ATTRIBUTE_ID]),
		.size = nla_get_u64(attributes[PMC_ATTRIBUTE_SIZE]),
		.offset = nla_get_u64(attributes[PMC_ATTRIBUTE_OFFSET]),
		.data = nla_data(attributes[PMC_ATTRIBUTE_DATA]),
		.length = nla_len(attributes[PMC_ATTRIBUTE_DATA]),
	};

	return upload_receive(&client->uploads, &piece, why);
}

static int plan(struct client *client, struct nlattr **attributes, struct sk_buff *reply,
		const char **why)
{
	u32 id = nla_get_u32(attributes[PMC_ATTRIBUTE_ID]);
	struct upload *steps;
	struct plan *created;

	client_drop_plan(client);
	/* Taken out first, so that no step can refer to it. */
	steps = upload_take(&client->uploads, id);
	if (!steps)
		return refuse(why, -ENOENT, "the list of steps is missing or incomplete");
	created = plan_create(nla_get_u32(attributes[PMC_ATTRIBUTE_CPU]), steps, &client->uploads,
			      why);
	upload_free(steps);
	if (IS_ERR(created))
		return PTR_ERR(created);
	client->run.plan = created;
	return 0;
}

static int run(struct client *client, struct nlattr **attributes, struct sk_buff *reply,
	       const char **why)
{
	struct pmc_status status;
	int error;

	if (!client->run.plan)
		return refuse(why, -ENOENT, no_plan);
	error = run_advance(&client->run, &status, why);
	if (!error && client->run.faulted)
		error = nla_put(reply, PMC_ATTRIBUTE_FAULT, sizeof(client->run.fault),
				&client->run.fault);
	return error ?: nla_put(reply, PMC_ATTRIBUTE_STATUS, sizeof(status), &status);
}

static int forget(struct client *client, struct nlattr **attributes, struct sk_buff *reply,
		  const char **why)
{
	client_forget(client);
	return 0;
}

#define ATTRIBUTE(name) BIT(PMC_ATTRIBUTE_##name)

static const struct command {
	command_handler *handle;
	enum client_need need;
	unsigned long attributes; /* exactly these */
} commands[] = {
	[PMC_COMMAND_DESCRIBE] = { describe, CLIENT_VISITS, ATTRIBUTE(CPU) },
	[PMC_COMMAND_UPLOAD] = { upload, CLIENT_OWNS,
				 ATTRIBUTE(ID) | ATTRIBUTE(SIZE) | ATTRIBUTE(OFFSET) |
					 ATTRIBUTE(DATA) },
	[PMC_COMMAND_PLAN] = { plan, CLIENT_OWNS, ATTRIBUTE(CPU) | ATTRIBUTE(ID) },
	[PMC_COMMAND_RUN] = { run, CLIENT_OWNS },
	[PMC_COMMAND_FORGET] = { forget, CLIENT_OWNS },
};

static int check_version(const struct nlmsghdr *message, const char **why)
{
	const struct genlmsghdr *header = nlmsg_data(message);

	if (header->version != PMC_FAMILY_VERSION)
		return refuse(why, -EPROTO, "the client and the module are of different versions");
	return 0;
}

static int dispatch(struct sk_buff *request, struct genl_info *info, struct sk_buff *reply)
{
	const struct command *command = &commands[info->genlhdr->cmd];
	const char **why = &info->extack->_msg;
	struct client *client;
	int error = check_version(info->nlhdr, why);

	if (error)
		return error;
	for (unsigned int type = 0; type <= family.maxattr; type++)
		if (!!info->attrs[type] != test_bit(type, &command->attributes))
			return refuse(why, -EINVAL,
				      "an attribute is missing, or is not this command's");
	client = client_enter(request, command->need, why);
	if (IS_ERR(client))
		return PTR_ERR(client);
	error = command->handle(client, info->attrs, reply, why);
	client_leave(client);
	return error;
}

/* Every command that succeeds is answered with one message, which may be empty. */
static int answer(struct sk_buff *request, struct genl_info *info)
{
	struct sk_buff *reply = genlmsg_new(GENLMSG_DEFAULT_SIZE, GFP_KERNEL);
	void *header;
	int error;

	if (!reply)
		return refuse(&info->extack->_msg, -ENOMEM, "not enough free memory for a reply");
	header = genlmsg_put_reply(reply, info, &family, 0, info->genlhdr->cmd);
	error = dispatch(request, info, reply);
	if (error) {
		nlmsg_free(reply);
		return error;
	}
	genlmsg_end(reply, header);
	return genlmsg_reply(reply, info);
}

static int put_replays(struct run *run, struct sk_buff *reply, struct netlink_callback *dump)
{
	void *header = genlmsg_put(reply, NETLINK_CB(dump->skb).portid, dump->nlh->nlmsg_seq,
				   &family, NLM_F_MULTI, PMC_COMMAND_COLLECT);
	size_t room = min(skb_tailroom(reply) - NLA_HDRLEN, LARGEST_PIECE);
	const void *bytes;
	ssize_t length =
		run_collect(run, round_down(room, sizeof(u64)), &bytes, &dump->extack->_msg);

	if (length <= 0) {
		genlmsg_cancel(reply, header);
		return length;
	}
	nla_put(reply, PMC_ATTRIBUTE_DATA, length, bytes);
	genlmsg_end(reply, header);
	return reply->len;
}

static int collect(struct sk_buff *reply, struct netlink_callback *dump)
{
	const char **why = &dump->extack->_msg;
	struct client *client;
	int result = check_version(dump->nlh, why);

	if (result)
		return result;
	client = client_enter(dump->skb, CLIENT_OWNS, why);
	if (IS_ERR(client))
		return PTR_ERR(client);
	result = client->run.plan ? put_replays(&client->run, reply, dump)
				  : refuse(why, -ENOENT, no_plan);
	client_leave(client);
	return result;
}

/* Exact lengths, as a wrong one for NLA_U32 would be written to the kernel log. */
static const struct nla_policy policy[PMC_ATTRIBUTE_DATA + 1] = {
	[PMC_ATTRIBUTE_CPU] = NLA_POLICY_EXACT_LEN(sizeof(u32)),
	[PMC_ATTRIBUTE_ID] = NLA_POLICY_EXACT_LEN(sizeof(u32)),
	[PMC_ATTRIBUTE_SIZE] = NLA_POLICY_EXACT_LEN(sizeof(u64)),
	[PMC_ATTRIBUTE_OFFSET] = NLA_POLICY_EXACT_LEN(sizeof(u64)),
	[PMC_ATTRIBUTE_DATA] = { .type = NLA_BINARY },
};

static const struct genl_small_ops operations[] = {
	{ .cmd = PMC_COMMAND_DESCRIBE, .doit = answer },
	{ .cmd = PMC_COMMAND_UPLOAD, .doit = answer },
	{ .cmd = PMC_COMMAND_PLAN, .doit = answer },
	{ .cmd = PMC_COMMAND_RUN, .doit = answer },
	{ .cmd = PMC_COMMAND_COLLECT, .dumpit = collect },
	{ .cmd = PMC_COMMAND_FORGET, .doit = answer },
};

static struct genl_family family __ro_after_init = {
	.name = PMC_FAMILY_NAME,
	.version = PMC_FAMILY_VERSION,
	.module = THIS_MODULE,
	.policy = policy,
	.maxattr = ARRAY_SIZE(policy) - 1,
	.small_ops = operations,
	.n_small_ops = ARRAY_SIZE(operations),
	.parallel_ops = true, /* or a run would hold every other family up */
};

int __init family_register(void)
{
	return genl_register_family(&family);
}

void family_unregister(void)
{
	genl_unregister_family(&family);
}
