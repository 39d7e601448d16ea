/* Sockets for JDWP: addresses, the handshake, who the peer is, and cutting a stream into packets.

   An address is PORT (loopback only), HOST:PORT, [IPV6]:PORT, *:PORT (every interface), unix:PATH
   or unix:@NAME (Linux's abstract namespace). A function that fails returns -1 or false and
   appends the cause to `error`. A timeout of 0 means none. Every descriptor is close-on-exec. */
#pragma once

#include <sys/socket.h>

#include "protocol/jdwp/codec.h"

int jdwp_listen(const char *address, Buffer *error);
/* 0 for a Unix socket. */
int jdwp_listening_port(int listener);
/* Connects, without the handshake. */
int jdwp_connect(const char *address, int timeout_milliseconds, Buffer *error);

/* Who may connect. A zeroed policy admits other machines, and on this one only our user and root.
 */
typedef struct JdwpAdmission {
    bool any_user;
    const char *allow; /* NULL, "*", or addresses and subnets joined by '+' */
} JdwpAdmission;

bool jdwp_allow_list_is_valid(const char *allow);
bool jdwp_admits(const JdwpAdmission *admission, int socket, Buffer *error);

/* The debugger speaks first, whichever side connected. */
typedef enum JdwpRole { JDWP_DEBUGGER, JDWP_TARGET } JdwpRole;

bool jdwp_handshake(int socket, JdwpRole role, int timeout_milliseconds, Buffer *error);
/* Returns the first admitted peer to finish the handshake. Peers shake hands side by side, so a
   silent one delays nobody, and each refusal is one line on stderr. Gives up, with errno EINTR,
   when a signal arrives or `cancel` (a descriptor, or -1) becomes readable. */
int jdwp_accept(int listener, JdwpRole role, const JdwpAdmission *admission,
                int timeout_milliseconds, int cancel, Buffer *error);

/* Who is at the other end of a Unix socket. If that is not known, the pid is 0 and the uid -1. */
struct ucred socket_peer(int socket);
/* The number of a process's "pid" or "net" namespace; 0 if that cannot be read. Pid 0 is this one.
 */
uint64_t process_namespace(pid_t pid, const char *kind);
/* Every Vitro VM listens at this address for its owner, unless told not to. The pid is the one
   within that namespace. The caller frees it. */
char *jdwp_attach_address(pid_t pid, uint64_t pid_namespace);
/* The operation that turns a connection to jcmd's socket into one for a debugger. */
#define JDWP_ATTACH_OPERATION "jdwp"

/* Blocks until all is written; false if the peer is gone. */
bool jdwp_send_all(int socket, const void *bytes, size_t length);

/* Received bytes that have not been taken yet. A zeroed inbox is empty. */
typedef struct JdwpInbox {
    Buffer bytes;
    size_t taken;
    bool closed; /* the stream ended, or held a header that cannot be */
} JdwpInbox;

/* One read, which may move what earlier packets point into. Memory grows only with the bytes
   that really arrive. Returns whether any did. */
bool jdwp_inbox_fill(JdwpInbox *inbox, int socket, bool block);
/* Takes the next whole packet, if there is one. */
bool jdwp_inbox_take(JdwpInbox *inbox, size_t limit, JdwpBytes *packet);
/* Whether this command is among the whole packets that have not been taken. */
bool jdwp_inbox_holds(JdwpInbox inbox, unsigned command);
