# shellcheck shell=bash disable=SC2034,SC2154
# until: 17
# Kotlin's compiler.
needs kotlin || return 0
arguments=(-cp /usr/share/kotlin/kotlinc/lib/kotlin-preloader.jar -Dkotlin.home=/usr/share/kotlin/kotlinc
    org.jetbrains.kotlin.preloading.Preloader -cp /usr/share/kotlin/kotlinc/lib/kotlin-compiler.jar
    org.jetbrains.kotlin.cli.jvm.K2JVMCompiler -d "$products" "$job/tree.kt")
