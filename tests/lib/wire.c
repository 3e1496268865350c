// SPDX-License-Identifier: GPL-2.0
/*
 * wire capture INTERFACE FILE COMMAND...
 *	Run the command, then write to FILE the IP packets that left the
 *	interface meanwhile. Each is a line with its kind and, in hexadecimal,
 *	its payload: esp, udp-esp, ike, esp-fragment, or clear for anything else.
 *	Neighbour discovery is left out. Unlike with tcpdump, there is no race
 *	with the start or the end of the traffic.
 *
 * wire send ADDRESS
 *	Send each line of the input to an IPv4 address as an ESP packet.
 */

#include <arpa/inet.h>
#include <errno.h>
#include <linux/if_ether.h>
#include <linux/if_packet.h>
#include <net/if.h>
#include <netinet/icmp6.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_BYTES	65536
#include "hex.h"

#define IKE_PORT	500
#define NAT_T_PORT	4500
#define UDP_HEADER	8
#define IPV6_HEADER	40
#define NON_ESP_MARKER	4

static uint8_t packet[MAX_BYTES];

static void record(const char *kind, size_t start, size_t len)
{
	static struct bytes payload;

	payload.len = start < len ? len - start : 0;
	memcpy(payload.data, packet + start, payload.len);
	fputs(kind, stdout);
	print_hex(&payload);
	putchar('\n');
}

static void record_udp(size_t start, size_t len)
{
	int port = packet[start + 2] << 8 | packet[start + 3];

	start += UDP_HEADER;
	if (port == IKE_PORT)
		record("ike", start, len);
	else if (port != NAT_T_PORT)
		record("clear", 0, len);
	else if (len < start + NON_ESP_MARKER || !memcmp(packet + start, "\0\0\0", NON_ESP_MARKER))
		record("ike", start + NON_ESP_MARKER, len);
	else
		record("udp-esp", start, len);
}

static void record_ip(size_t len)
{
	bool is_fragment;
	size_t start;
	int protocol;

	if (packet[0] >> 4 == 4) {
		start = (packet[0] & 15) * 4;
		is_fragment = packet[6] & 0x3f || packet[7];
		protocol = packet[9];
	} else {
		start = IPV6_HEADER;
		is_fragment = packet[6] == IPPROTO_FRAGMENT;
		protocol = packet[is_fragment ? start : 6];
		/* Leave out multicast and neighbour discovery, which IPsec does not cover. */
		if (packet[24] == 0xff ||
		    (protocol == IPPROTO_ICMPV6 && !is_fragment &&
		     packet[start] >= ND_ROUTER_SOLICIT && packet[start] <= ND_REDIRECT))
			return;
	}

	if (protocol == IPPROTO_ESP)
		record(is_fragment ? "esp-fragment" : "esp", start, len);
	else if (protocol == IPPROTO_UDP && !is_fragment)
		record_udp(start, len);
	else
		record("clear", 0, len);
}

static int run(char **command)
{
	pid_t child = fork();
	int status;

	if (!child) {
		execvp(command[0], command);
		err(127, "%s", command[0]);
	}
	if (child < 0 || waitpid(child, &status, 0) < 0)
		err(1, "%s", command[0]);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

static int run_and_record(const char *interface, const char *path, char **command)
{
	struct sockaddr_ll link = {
		.sll_family = AF_PACKET,
		.sll_protocol = htons(ETH_P_ALL),
		.sll_ifindex = if_nametoindex(interface),
	};
	int tap = socket(AF_PACKET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	int room = 64 << 20, status;
	struct tpacket_stats stats;
	socklen_t size;

	if (!link.sll_ifindex || tap < 0 ||
	    setsockopt(tap, SOL_SOCKET, SO_RCVBUFFORCE, &room, sizeof(room)) ||
	    bind(tap, (struct sockaddr *)&link, sizeof(link)))
		err(1, "cannot capture on %s", interface);

	status = run(command);

	if (!freopen(path, "w", stdout))
		err(1, "%s", path);
	for (;;) {
		ssize_t len;

		size = sizeof(link);
		len = recvfrom(tap, packet, sizeof(packet), MSG_DONTWAIT,
			       (struct sockaddr *)&link, &size);
		if (len < 0)
			break;
		if (link.sll_pkttype == PACKET_OUTGOING && link.sll_protocol != htons(ETH_P_ARP))
			record_ip(len);
	}
	size = sizeof(stats);
	if (errno != EAGAIN || getsockopt(tap, SOL_PACKET, PACKET_STATISTICS, &stats, &size) ||
	    fclose(stdout))
		err(1, "capture failed");
	if (stats.tp_drops)
		errx(1, "the capture missed %u packets", stats.tp_drops);
	return status;
}

static int send_esp(const char *address)
{
	struct sockaddr_in peer = { .sin_family = AF_INET };
	int raw = socket(AF_INET, SOCK_RAW, IPPROTO_ESP);
	static struct bytes esp;

	if (inet_pton(AF_INET, address, &peer.sin_addr) != 1)
		errx(1, "not an IPv4 address: %s", address);
	if (raw < 0)
		err(1, "socket");
	while (read_hex_line(&esp)) {
		if (sendto(raw, esp.data, esp.len, 0, (struct sockaddr *)&peer, sizeof(peer)) < 0)
			err(1, "cannot send to %s", address);
	}
	return 0;
}

int main(int argc, char **argv)
{
	if (argc > 4 && !strcmp(argv[1], "capture"))
		return run_and_record(argv[2], argv[3], argv + 4);
	if (argc == 3 && !strcmp(argv[1], "send"))
		return send_esp(argv[2]);
	errx(2, "usage: wire capture INTERFACE FILE COMMAND... | wire send ADDRESS");
}
