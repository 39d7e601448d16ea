package shop

inline fun <T> timed(label: String, body: () -> T): T {
    val tag = "[" + label + "]"
    println(tag)
    return body()
}
