/* The debugger's end of a connection, for one thread. Commands are queued and leave together at
   the next wait, so any number can be in flight for one round trip:

       jdwp_put_id(jdwp_client_begin(client, JDWP_ThreadReference_Name), thread);
       uint32_t ticket = jdwp_client_post(client);
       ...
       while (!jdwp_client_take_reply(client, ticket, arena, &reply)) {
           jdwp_client_pump(client, -1);
       }

   A caller with its own poll loop waits on jdwp_client_socket, and first drains the take functions,
   since an earlier wait may have read ahead. Once the connection is lost, every reply is VM_DEAD.
 */
#pragma once

#include <stdio.h>

#include "protocol/jdwp/transport.h"

typedef struct JdwpClient JdwpClient;

/* Takes over a socket whose handshake is done. */
JdwpClient *jdwp_client_open(int socket);
void jdwp_client_close(JdwpClient *client);
int jdwp_client_socket(const JdwpClient *client);
bool jdwp_client_is_connected(const JdwpClient *client);
/* Writes each packet to the stream in readable form; NULL stops that. */
void jdwp_client_trace(JdwpClient *client, FILE *stream);

/* Starts a command. Append its body to the result, then post it before beginning another. */
Buffer *jdwp_client_begin(JdwpClient *client, JdwpCommand command);
/* Returns the ticket for its reply, which is kept until it is taken or abandoned. */
uint32_t jdwp_client_post(JdwpClient *client);
void jdwp_client_abandon(JdwpClient *client, uint32_t ticket);

/* Sends all that is queued. True if input came meanwhile, so that a poll might wait in vain. */
bool jdwp_client_flush(JdwpClient *client);
/* Sends all that is queued, then waits for input: not at all with 0, without limit with -1, and
   never past a signal. False once the connection is lost; what came before can still be taken. */
bool jdwp_client_pump(JdwpClient *client, int timeout_milliseconds);
/* Never blocks. The packet's body is copied to the arena. */
bool jdwp_client_take_reply(JdwpClient *client, uint32_t ticket, Arena *arena, JdwpPacket *reply);

/* Takes the oldest command that the target has sent, if any. Never blocks. */
bool jdwp_client_take_command(JdwpClient *client, Arena *arena, JdwpPacket *command);
/* The same, but it passes over all that are no event sets. */
bool jdwp_client_take_events(JdwpClient *client, Arena *arena, JdwpEventSet *set);
