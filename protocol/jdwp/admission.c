/* Decides who gets a connection: the same-user check and the allow list. */
#include "protocol/jdwp/transport.h"

#include <arpa/inet.h>
#include <errno.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define UNKNOWN_USER ((uid_t)-1)

enum { IPV4_OFFSET = 12 };

/* IPv4 is held in its IPv6-mapped form, so that everything below has one case. */
typedef struct Endpoint {
    struct in6_addr host;
    in_port_t port;
} Endpoint;

static struct in6_addr map_ipv4(struct in_addr host) {
    return (struct in6_addr){.s6_addr32 = {0, 0, htonl(0xffff), host.s_addr}};
}

static Endpoint endpoint_of(const struct sockaddr_storage *address) {
    if (address->ss_family == AF_INET) {
        const struct sockaddr_in *ipv4 = (const struct sockaddr_in *)address;
        return (Endpoint){map_ipv4(ipv4->sin_addr), ipv4->sin_port};
    }
    const struct sockaddr_in6 *ipv6 = (const struct sockaddr_in6 *)address;
    return (Endpoint){ipv6->sin6_addr, ipv6->sin6_port};
}

static bool is_loopback(const struct in6_addr *host) {
    return IN6_IS_ADDR_LOOPBACK(host) ||
           (IN6_IS_ADDR_V4MAPPED(host) && host->s6_addr[IPV4_OFFSET] == IN_LOOPBACKNET);
}

/* These two ask the kernel who owns the other end of a loopback connection. A socket that its
   process has closed reads as root's, so only an established one counts. */

static uid_t user_by_netlink(Endpoint peer, Endpoint self) {
    struct {
        struct nlmsghdr header;
        struct inet_diag_req_v2 query;
    } request = {
        .header = {.nlmsg_len = sizeof request,
                   .nlmsg_type = SOCK_DIAG_BY_FAMILY,
                   .nlmsg_flags = NLM_F_REQUEST},
        .query = {.sdiag_family = AF_INET6,
                  .sdiag_protocol = IPPROTO_TCP,
                  .id = {.idiag_sport = peer.port,
                         .idiag_dport = self.port,
                         .idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}}},
    };
    size_t skipped = IN6_IS_ADDR_V4MAPPED(&peer.host) ? IPV4_OFFSET : 0;
    request.query.sdiag_family = skipped ? AF_INET : AF_INET6;
    memcpy(request.query.id.idiag_src, peer.host.s6_addr + skipped, sizeof peer.host - skipped);
    memcpy(request.query.id.idiag_dst, self.host.s6_addr + skipped, sizeof self.host - skipped);
    struct {
        struct nlmsghdr header;
        struct inet_diag_msg found;
    } answer = {0};
    int kernel = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
    if (kernel < 0) {
        return UNKNOWN_USER;
    }
    bool known = send(kernel, &request, sizeof request, 0) == sizeof request &&
                 recv(kernel, &answer, sizeof answer, 0) == sizeof answer &&
                 answer.header.nlmsg_type == SOCK_DIAG_BY_FAMILY &&
                 answer.found.idiag_state == TCP_ESTABLISHED;
    close(kernel);
    return known ? answer.found.idiag_uid : UNKNOWN_USER;
}

/* As /proc/net/tcp and tcp6 write it: the address in 32-bit words of the machine's byte order. */
static void append_endpoint(Buffer *text, Endpoint endpoint, size_t first_word) {
    for (size_t word = first_word; word < COUNT_OF(endpoint.host.s6_addr32); word++) {
        buffer_format(text, "%08X", endpoint.host.s6_addr32[word]);
    }
    buffer_format(text, ":%04X ", ntohs(endpoint.port));
}

/* A row is: number, local end, remote end, state, queues, timer, retransmissions, uid, ... */
static uid_t user_by_table(const char *path, Endpoint peer, Endpoint self, size_t first_word) {
    AUTO_BUFFER Buffer start = {0};
    buffer_append_text(&start, ": ");
    append_endpoint(&start, peer, first_word);
    append_endpoint(&start, self, first_word);
    buffer_format(&start, "%02X ", TCP_ESTABLISHED);
    FILE *table = fopen(path, "re");
    if (!table) {
        return UNKNOWN_USER;
    }
    uid_t user = UNKNOWN_USER;
    AUTO_FREE char *row = NULL;
    for (size_t size = 0; user == UNKNOWN_USER && getline(&row, &size, table) > 0;) {
        const char *found = strstr(row, buffer_text(&start));
        char digits[sizeof "4294967295"];
        if (found && sscanf(found + start.length, "%*s %*s %*s %10[0-9]", digits) == 1) {
            user = (uid_t)strtoul(digits, NULL, 10);
        }
    }
    fclose(table);
    return user;
}

/* Netlink answers in constant time, but a hardened service or a small kernel lacks it. An IPv4 peer
   may be an IPv6 socket, as Java's are, which only the second table lists. */
static uid_t loopback_user(Endpoint peer, Endpoint self) {
    uid_t user = user_by_netlink(peer, self);
    if (user == UNKNOWN_USER && IN6_IS_ADDR_V4MAPPED(&peer.host)) {
        user = user_by_table("/proc/self/net/tcp", peer, self, IPV4_OFFSET / sizeof(uint32_t));
    }
    return user != UNKNOWN_USER ? user : user_by_table("/proc/self/net/tcp6", peer, self, 0);
}

static bool admits_user(const JdwpAdmission *admission, uid_t user, Buffer *error) {
    if (admission->any_user || user == 0 || user == geteuid()) {
        return true;
    }
    if (user == UNKNOWN_USER) {
        buffer_append_text(error, "refused a connection whose user is unknown");
    } else {
        buffer_format(error, "refused a connection from another user (uid %u)", user);
    }
    buffer_append_text(error, "; the JDWP option anyuser=y allows it");
    return false;
}

/* Parses ADDRESS or ADDRESS/BITS. Returns the length of the prefix, or -1. */
static int parse_subnet(char *text, struct in6_addr *network) {
    const char *host = strsep(&text, "/");
    struct in_addr ipv4;
    int width = 128;
    if (inet_pton(AF_INET, host, &ipv4) == 1) {
        *network = map_ipv4(ipv4);
        width = 32;
    } else if (inet_pton(AF_INET6, host, network) != 1) {
        return -1;
    }
    char *end = "";
    long bits = text ? strtol(text, &end, 10) : width;
    return *end || bits < 1 || bits > width ? -1 : 128 - width + (int)bits;
}

static bool shares_prefix(const struct in6_addr *a, const struct in6_addr *b, int bits) {
    int whole = bits / 8;
    return memcmp(a, b, (size_t)whole) == 0 &&
           (bits % 8 == 0 || (a->s6_addr[whole] ^ b->s6_addr[whole]) >> (8 - bits % 8) == 0);
}

/* How many of the list's entries hold the host; -1 if one is malformed. */
static int count_matches(const char *allow, const struct in6_addr *host) {
    if (!allow || same_text(allow, "*")) {
        return 1;
    }
    AUTO_FREE char *copy = format_string("%s", allow);
    int matches = 0;
    for (char *rest = copy; rest;) {
        struct in6_addr network;
        int bits = parse_subnet(strsep(&rest, "+"), &network);
        if (bits < 0) {
            return -1;
        }
        matches += shares_prefix(host, &network, bits);
    }
    return matches;
}

bool jdwp_allow_list_is_valid(const char *allow) {
    return count_matches(allow, &in6addr_any) >= 0;
}

bool jdwp_admits(const JdwpAdmission *admission, int socket, Buffer *error) {
    struct sockaddr_storage self = {0};
    struct sockaddr_storage other = {0};
    if (getsockname(socket, (struct sockaddr *)&self, &(socklen_t){sizeof self}) ||
        getpeername(socket, (struct sockaddr *)&other, &(socklen_t){sizeof other})) {
        buffer_format(error, "lost a connection: %s", strerror(errno));
        return false;
    }
    if (self.ss_family == AF_UNIX) {
        return admits_user(admission, socket_peer(socket).uid, error);
    }
    Endpoint peer = endpoint_of(&other);
    if (count_matches(admission->allow, &peer.host) <= 0) {
        char name[INET6_ADDRSTRLEN];
        buffer_format(error, "refused a connection from %s, which the allow option leaves out",
                      inet_ntop(AF_INET6, &peer.host, name, sizeof name));
        return false;
    }
    return !is_loopback(&peer.host) ||
           admits_user(admission, loopback_user(peer, endpoint_of(&self)), error);
}
