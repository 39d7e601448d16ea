sealed class Tree<out T>

object Leaf : Tree<Nothing>()

data class Node<T>(val left: Tree<T>, val value: T, val right: Tree<T>) : Tree<T>()

operator fun <T : Comparable<T>> Tree<T>.plus(added: T): Tree<T> = when (this) {
    is Leaf -> Node(Leaf, added, Leaf)
    is Node -> if (added < value) copy(left = left + added) else copy(right = right + added)
}

fun <T> Tree<T>.values(): Sequence<T> = sequence {
    val tree = this@values
    if (tree is Node) {
        yieldAll(tree.left.values())
        yield(tree.value)
        yieldAll(tree.right.values())
    }
}

fun main() {
    val tree: Tree<String> by lazy { listOf("pear", "fig", "plum").fold<String, Tree<String>>(Leaf) { all, word -> all + word } }
    println(tree.values().groupBy { it.length })
}
