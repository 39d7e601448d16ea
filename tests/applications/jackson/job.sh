# shellcheck shell=bash disable=SC2034,SC2154
# Jackson binds records and polymorphic beans to JSON and back.
needs libjackson2-databind-java || return 0
compile jackson-{annotations,core,databind}
arguments=(-cp "$class_path" Binding "$(size 10 400)")
