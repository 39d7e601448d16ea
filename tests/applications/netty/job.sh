# shellcheck shell=bash disable=SC2034,SC2154
# Netty echoes compressed lines through pooled direct buffers, on a loopback port of its own.
needs libnetty-java || return 0
compile netty-{buffer,codec,common,handler,resolver,transport} jctools-core
arguments=(-cp "$class_path" Echo)
