package store

trait Greeter {
  def greet(name: String): String = {
    "hi " + name
  }
}

case class Item(price: Int) extends Greeter {
  def +(other: Item): Item = Item(price + other.price)
  lazy val twice = price * 2
}

object Store {
  private def total(items: List[Item], bonus: Int = 1): Int = {
    var sum = bonus
    for (item <- items) {
      sum += item.price
    }
    def local(k: Int): Int = {
      k + sum
    }
    val r = items.map(first => first.price).filter(second => second > 1)
    val (a, b) = (1, 2)
    local(r.size) + a + b
  }

  def kind(x: Any): String = x match {
    case Item(p) if p > 1 => "big"
    case s: String =>
      s
    case _ => "other"
  }

  def main(args: Array[String]): Unit = {
    val items = List(Item(1), Item(2))
    println(total(items))
    println(kind(items(0) + items(1)))
    println(kind("s"))
    println(items(0).greet("x") + items(0).twice)
    var i = 0
    while (i < 2) {
      try {
        i += 1
      } finally {
        println(i)
      }
    }
  }
}
