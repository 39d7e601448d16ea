package shop

class Shelf(val size: Int) {
    inline fun measure(report: (Int) -> Unit) {
        report(size)
    }
}

class Room(val size: Int) {
    fun survey() = Shelf(3).measure { println(it + size) }
}

fun main(args: Array<String>) {
    Room(50).survey()
}
