import groovy.json.JsonOutput
import groovy.json.JsonSlurper
import groovy.transform.Canonical
import groovy.transform.CompileStatic
import groovy.transform.Memoized
import groovy.xml.MarkupBuilder

trait Priced {
    abstract BigDecimal getPrice()

    BigDecimal withTax() { price * 1.2 }
}

@Canonical
class Order implements Priced {
    String item
    BigDecimal price
}

@Memoized
BigInteger fibonacci(int n) { n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2) }

@CompileStatic
int countPrimes(int limit) {
    (2..limit).count { int n -> (2..<n).every { int divisor -> n % divisor != 0 } } as int
}

String.metaClass.shout = { -> delegate.toUpperCase() + '!' }
List<Order> orders = (1..args[0].toInteger()).collect { new Order("item${it % 7}", it / 8) }
Map totals = orders.groupBy { it.item }.collectEntries { item, some -> [item, some*.withTax().sum()] }
println new JsonSlurper().parseText(JsonOutput.toJson(totals)).sort()
new MarkupBuilder(new PrintWriter(System.out)).orders {
    orders.take(3).each { order(price: it.price, it.item.shout()) }
}
println "\n${fibonacci(90)} ${countPrimes(1500)} ${Eval.me('x', 6, 'x * 7')}"
