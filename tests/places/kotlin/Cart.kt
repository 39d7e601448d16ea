package shop.cart

import shop.timed

class Cart(val items: List<Int>) {
    var note: String = "n"
        get() {
            return field + "!"
        }
    internal fun weigh(factor: Int = 2): Int {
        var sum = 0
        for (item in items) {
            sum += item * factor
        }
        items.forEach { sum += it }
        val f = { a: Int -> a + 1 }; val g = { b: Int -> b + 2 }
        val r = items.map { x -> x + 1 }.filter { y -> y > 2 }
        return f(sum) + g(r.size)
    }
    companion object {
        fun empty(): Cart {
            return Cart(listOf())
        }
    }
}

object Registry {
    fun find(n: Int) = when (n) {
        1 -> "one"
        else -> "many"
    }
}

fun String.shout(times: Int): String {
    val (a, b) = Pair(1, 2)
    return timed("x") {
        val inner = this + a + b
        inner.repeat(times)
    }
}

inline fun later(crossinline body: () -> Unit): Runnable {
    return object : Runnable {
        override fun run() {
            println("later")
            body()
        }
    }
}

fun main(args: Array<String>) {
    val c = Cart(listOf(1, 2))
    println(c.weigh())
    println(c.note)
    Cart.empty()
    println(Registry.find(1))
    println("a".shout(2))
    later {
        println("in")
    }.run()
    timed("first") { println(1) }; timed("second") { println(2) }
    val size = if (args.isEmpty())
        "none"
    else
        "some"
    try {
        check(size == "some") { "no arguments" }
    } catch (e: IllegalStateException) {
        println(e.message)
    }
    var i = 0
    while (i < 2) {
        try {
            i++
        } finally {
            println(i)
        }
    }
}
