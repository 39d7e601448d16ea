# shellcheck shell=bash disable=SC2034,SC2154
# The H2 database fills, indexes and joins tables in a file.
needs libh2-java || return 0
arguments=(-cp "$(jars h2)" org.h2.tools.RunScript -showResults -script "$job/orders.sql"
    -url "jdbc:h2:$work/database;INIT=SET @orders = $(size 30000 120000)")
