#include "protocol/server/address.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

bool server_complain(const char *about, const Buffer *error) {
    fprintf(stderr, "ERROR: %s error in JDWP: %s\n", about, buffer_text(error));
    return false;
}

/* A trace holds the program's data. */
static FILE *open_private_file(const char *path) {
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR);
    return file < 0 ? NULL : fdopen(file, "a");
}

bool server_read_options(const char *text, Arena *arena, ServerOptions *options) {
    AUTO_BUFFER Buffer error = {0};
    if (!server_options_parse(text, arena, options, &error)) {
        return server_complain("option", &error);
    }
    if (options->wants_help) {
        fputs(server_options_help, stdout);
        exit(EXIT_SUCCESS);
    }
    const char *path = options->trace;
    if (path &&
        !(options->trace_stream = same_text(path, "-") ? stderr : open_private_file(path))) {
        buffer_format(&error, "cannot write the trace to %s: %s", path, strerror(errno));
        return server_complain("option", &error);
    }
    return true;
}

int server_listen(const ServerOptions *options, Buffer *error) {
    return jdwp_listen(options->address ? options->address : "0", error);
}

int server_connect(const ServerOptions *options, Buffer *error) {
    int socket = jdwp_connect(options->address, options->timeout_milliseconds, error);
    /* The peer's socket has an owner only once it has been accepted. */
    if (socket < 0 || (jdwp_handshake(socket, JDWP_TARGET, options->timeout_milliseconds, error) &&
                       jdwp_admits(&options->admission, socket, error))) {
        return socket;
    }
    close(socket);
    return -1;
}

char *server_address_text(const ServerOptions *options, int listener) {
    int port = listener < 0 ? 0 : jdwp_listening_port(listener);
    return port ? format_string("%d", port) : strdup(options->address ? options->address : "0");
}

void server_announce(const ServerOptions *options, int listener) {
    if (!options->is_quiet && !options->launch) {
        AUTO_FREE char *text = server_address_text(options, listener);
        printf("Listening for transport dt_socket at address: %s\n", text);
        fflush(stdout);
    }
}
