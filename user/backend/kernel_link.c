// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/backend/kernel_link.h"

#include "user/base/resource.h"

#include <errno.h>
#include <netlink/genl/ctrl.h>
#include <netlink/genl/genl.h>
#include <sys/socket.h>

#define PIECE_SIZE (60 * 1024) /* an attribute's length has 16 bits */
#define MESSAGE_SIZE (64 * 1024)

struct kernel_link {
	struct nl_sock *socket;
	int family;
};

struct exchange {
	struct kernel_answer *answer;
	bool ended;
	int code;
	char *reason;
};

static bool locked_down(void)
{
	g_autofree char *modes = nullptr;

	return g_file_get_contents("/sys/kernel/security/lockdown", &modes, nullptr, nullptr) &&
	       !strstr(modes, "[none]");
}

static bool explain_absence(GError **error)
{
	g_autofree char *module = resource_path("pmcbench.ko");
	g_autofree char *loader = g_file_test(module, G_FILE_TEST_EXISTS)
					  ? g_strconcat("insmod ", module, nullptr)
					  : g_strdup("modprobe pmcbench");

	if (locked_down())
		return fail(
			error,
			"the kernel is locked down, as under Secure Boot, so nothing can be measured in ring 0; use --backend user");
	if (g_file_test("/sys/module/pmcbench", G_FILE_TEST_EXISTS))
		return fail(
			error,
			"the pmcbench module cannot be reached from this network namespace; leave the container, or use --backend user");
	return fail(
		error,
		"the pmcbench module is not loaded; load it with 'sudo %s'%s, or use --backend user",
		loader,
		*loader == 'i'
			? ""
			: " if it is installed, or else build it with the kernel's headers and 'sudo insmod build/pmcbench.ko'");
}

/* An upgrade leaves the old module loaded. */
static bool check_release(GError **error)
{
	g_autofree char *loaded = nullptr;

	if (!g_file_get_contents("/sys/module/pmcbench/version", &loaded, nullptr, nullptr) ||
	    !strcmp(g_strchomp(loaded), PMCBENCH_VERSION))
		return true;
	return fail(
		error,
		"this is pmcctl %s, but the loaded module is version %s; run 'sudo rmmod pmcbench' and load the one that came with pmcctl, or use --backend user",
		PMCBENCH_VERSION, loaded);
}

static bool connect_link(struct kernel_link *link, GError **error)
{
	int on = 1;
	int result = link->socket ? genl_connect(link->socket) : -NLE_NOMEM;

	if (result < 0)
		return fail(error, "cannot open a netlink socket: %s; use --backend user",
			    nl_geterror(result));
	/* Refusals then come with their sentence, and without a copy of the request. */
	setsockopt(nl_socket_get_fd(link->socket), SOL_NETLINK, NETLINK_EXT_ACK, &on, sizeof(on));
	setsockopt(nl_socket_get_fd(link->socket), SOL_NETLINK, NETLINK_CAP_ACK, &on, sizeof(on));
	nl_socket_set_buffer_size(link->socket, 2 * MESSAGE_SIZE, 2 * MESSAGE_SIZE);
	nl_socket_set_msg_buf_size(link->socket, MESSAGE_SIZE);
	link->family = genl_ctrl_resolve(link->socket, PMC_FAMILY_NAME);
	return link->family >= 0 ? check_release(error) : explain_absence(error);
}

struct kernel_link *kernel_link_open(GError **error)
{
	OWNED(kernel_link) link = g_new0(struct kernel_link, 1);

	link->socket = nl_socket_alloc();
	return connect_link(link, error) ? g_steal_pointer(&link) : nullptr;
}

void kernel_link_free(struct kernel_link *link)
{
	nl_socket_free(link->socket);
	g_free(link);
}

struct nl_msg *kernel_link_request(const struct kernel_link *link, enum pmc_command command)
{
	struct nl_msg *request =
		nlmsg_alloc_size(command == PMC_COMMAND_UPLOAD ? MESSAGE_SIZE : 256);

	if (!request)
		g_error("out of memory");
	genlmsg_put(request, NL_AUTO_PORT, NL_AUTO_SEQ, link->family, 0,
		    command == PMC_COMMAND_COLLECT ? NLM_F_DUMP : 0, command, PMC_FAMILY_VERSION);
	return request;
}

static void take_attribute(struct kernel_answer *answer, const struct nlattr *attribute)
{
	switch (nla_type(attribute)) {
	case PMC_ATTRIBUTE_PMU:
		nla_memcpy(&answer->pmu, attribute, sizeof(answer->pmu));
		break;
	case PMC_ATTRIBUTE_NO_PMU_CAUSE:
		answer->no_pmu_cause = g_intern_string(nla_get_string(attribute));
		break;
	case PMC_ATTRIBUTE_SPEC_CTRL:
		answer->spec_ctrl = nla_get_u32(attribute);
		break;
	case PMC_ATTRIBUTE_STATUS:
		nla_memcpy(&answer->status, attribute, sizeof(answer->status));
		break;
	case PMC_ATTRIBUTE_FAULT:
		answer->faulted = nla_memcpy(&answer->fault, attribute, sizeof(answer->fault));
		break;
	case PMC_ATTRIBUTE_DATA:
		answer->data_size +=
			nla_memcpy(answer->data + answer->data_size, attribute,
				   MIN(answer->data_room - answer->data_size, MESSAGE_SIZE));
		break;
	default:
		break;
	}
}

/* An acknowledgement or the end of a dump: an errno, then after @header_size bytes the sentence. */
static void take_ending(struct exchange *exchange, struct nlmsghdr *message, int header_size)
{
	struct nlattr *reason = nlmsg_find_attr(message, header_size, NLMSGERR_ATTR_MSG);

	exchange->ended = true;
	exchange->code = -*(int *)nlmsg_data(message);
	if (reason && message->nlmsg_flags & NLM_F_ACK_TLVS)
		exchange->reason = g_strdup(nla_get_string(reason));
}

static void take_message(struct exchange *exchange, struct nlmsghdr *message)
{
	struct nlattr *attribute;
	int left;

	if (message->nlmsg_type == NLMSG_ERROR)
		take_ending(exchange, message, sizeof(struct nlmsgerr));
	else if (message->nlmsg_type == NLMSG_DONE)
		take_ending(exchange, message, sizeof(int));
	else if (exchange->answer)
		nla_for_each_attr(attribute, nlmsg_attrdata(message, GENL_HDRLEN),
				  nlmsg_attrlen(message, GENL_HDRLEN), left)
			take_attribute(exchange->answer, attribute);
}

/* Reads whole datagrams itself, as nl_recvmsgs() would copy every sample once more. */
static int receive(struct kernel_link *link, struct exchange *exchange)
{
	while (!exchange->ended) {
		g_autofree unsigned char *datagram = nullptr;
		struct sockaddr_nl sender;
		int left = nl_recv(link->socket, &sender, &datagram, nullptr);

		if (left < 0)
			return left;
		for (struct nlmsghdr *message = (void *)datagram;
		     !sender.nl_pid && nlmsg_ok(message, left);
		     message = nlmsg_next(message, &left))
			take_message(exchange, message);
	}
	return 0;
}

static bool explain_refusal(const struct exchange *exchange, GError **error)
{
	const char *reason = exchange->reason ? exchange->reason : g_strerror(exchange->code);

	if (exchange->code == EPROTO)
		return fail(
			error,
			"%s; rebuild both from one source, then 'sudo rmmod pmcbench' and load it again",
			reason);
	if (exchange->code == ENOENT && !exchange->reason)
		return fail(error, "the pmcbench module was unloaded during the run");
	if (exchange->code == EDEADLK)
		return fail(error,
			    "the module refused: %s; bring one online, or give tools/vm --cpus 2",
			    reason);
	if (exchange->code == EPERM || exchange->code == EOPNOTSUPP)
		return fail(error, "the module refused: %s (--backend user works without it)",
			    reason);
	return fail(error, "the module refused: %s", reason);
}

bool kernel_link_exchange(struct kernel_link *link, struct nl_msg *request,
			  struct kernel_answer *answer, GError **error)
{
	struct exchange exchange = { answer };
	int result = nl_send_auto(link->socket, request);
	bool accepted;

	nlmsg_free(request);
	if (result >= 0)
		result = receive(link, &exchange);
	if (result < 0)
		return fail(error, "cannot talk to the module: %s", nl_geterror(result));
	accepted = !exchange.code || explain_refusal(&exchange, error);
	g_free(exchange.reason);
	return accepted;
}

bool kernel_link_upload(struct kernel_link *link, uint32_t id, const void *data, size_t size,
			GError **error)
{
	for (size_t offset = 0; offset < size; offset += PIECE_SIZE) {
		struct nl_msg *request = kernel_link_request(link, PMC_COMMAND_UPLOAD);

		nla_put_u32(request, PMC_ATTRIBUTE_ID, id);
		nla_put_u64(request, PMC_ATTRIBUTE_SIZE, size);
		nla_put_u64(request, PMC_ATTRIBUTE_OFFSET, offset);
		nla_put(request, PMC_ATTRIBUTE_DATA, MIN(size - offset, PIECE_SIZE),
			(const char *)data + offset);
		if (!kernel_link_exchange(link, request, nullptr, error))
			return false;
	}
	return true;
}
