# shellcheck shell=bash disable=SC2034,SC2154
# Clojure compiles and runs macros, protocols and transactions.
needs clojure || return 0
arguments=(-cp "$(jars clojure)" clojure.main "$job/accounts.clj" "$(size 10000 600000)")
