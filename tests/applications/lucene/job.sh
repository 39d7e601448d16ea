# shellcheck shell=bash disable=SC2034,SC2154
# Lucene indexes generated text into mapped files, merges, and searches.
needs liblucene8-java || return 0
compile 'lucene-core-8*' 'lucene-queryparser-8*' 'lucene-analyzers-common-8*'
arguments=(-cp "$class_path" Search "$work/index" "$(size 8000 40000)")
