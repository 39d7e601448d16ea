/* A Vitro that runs Playground.java, and one connection to it at a time. Whatever goes wrong ends
   the fuzzer, with the last packets printed. */
#pragma once

#include <stdio.h>

#include "tests/fuzz/packets.h"

enum { PACKETS_KEPT = 24 };

typedef struct Link {
    const char *build; /* the folder */
    pid_t pid;
    int input;
    FILE *output;
    int port;
    int socket;
    JdwpInbox inbox;
    Buffer body; /* of the next command */
    uint32_t serial;
    Memory memory;
    JdwpEvent stop; /* the last event that suspended its thread */
    Buffer history[PACKETS_KEPT];
    size_t packet_count;
    long succeeded[UINT16_MAX + 1]; /* by command */
    long events[UINT8_MAX + 1];     /* by kind */
} Link;

void link_launch(Link *link, const char *mode);
/* Requires the program to end as it would have with no debugger. */
void link_finish(Link *link);
void link_connect(Link *link);
/* By Dispose, by a bad header or without a word. */
void link_disconnect(Link *link);

/* Sends `body` and empties it. The reply is checked whenever it comes. */
uint32_t link_post(Link *link, unsigned command);
/* Also waits for the reply, whose body lasts until the next command. It is empty after an error. */
JdwpReader link_ask(Link *link, unsigned command);
/* Gives the program a moment to run into something. */
void link_pause(Link *link);
