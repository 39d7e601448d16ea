# shellcheck shell=bash disable=SC2034,SC2154
# Embedded Tomcat answers several clients at once, on a loopback port of its own.
needs libtomcat10-embed-java libjakarta-annotation-api-java || return 0
compile tomcat10-embed-core jakarta-annotation-api
arguments=(-cp "$class_path" Serve "$work/base")
