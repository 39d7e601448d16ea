/* The front's connection with its one client. Nothing here blocks but client_connect. */
#pragma once

#include <poll.h>

#include "protocol/jdwp/codec.h"
#include "protocol/server/options.h"

/* Listens or connects, as the options say. False, with the reason printed, if that fails. */
bool client_open_address(const ServerOptions *options);
/* Waits for the first client. False, with the reason printed, if none comes. */
bool client_await(void);
bool client_is_connected(void);
/* It was connected, and has closed its end or been dismissed. */
bool client_has_left(void);
/* Takes no more commands, as after Dispose. */
void client_dismiss(void);
/* Sends what is queued, and closes the connection. */
void client_close(void);

/* Sends what it can, and says what to wait for. Without a client that is the next one. */
struct pollfd client_prepare_poll(void);
void client_receive(void);
/* It has left much unread. */
bool client_lags(void);

/* The next command, valid until client_receive. It stays the next until it is taken. */
bool client_peek(JdwpPacket *command);
/* Takes it, with its body copied to the arena. */
JdwpPacket client_take(Arena *arena);
/* A Vitro.Cancel is among the commands that wait. */
bool client_wants_cancel(void);

/* Whether it has said Hello. Otherwise it gets only standard events and errors. */
bool client_knows_vitro(void);
void client_note_hello(void);

/* With an error, `body` is empty or the string that gives the details. */
void client_reply(const JdwpPacket *command, JdwpError error, JdwpReader body);
void client_send_events(JdwpSuspendPolicy policy, const JdwpEvent *events, size_t count);
void client_hold_events(bool hold);
