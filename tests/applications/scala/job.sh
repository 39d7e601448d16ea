# shellcheck shell=bash disable=SC2034,SC2154
# Scala's compiler.
needs scala || return 0
arguments=(-cp "$(jars scala-compiler scala-library scala-reflect 'scala-*_2.11')" scala.tools.nsc.Main
    -usejavacp -nobootcp -d "$products" "$job/Calculator.scala")
