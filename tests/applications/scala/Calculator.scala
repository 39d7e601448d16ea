import scala.concurrent.ExecutionContext.Implicits.global
import scala.concurrent.duration._
import scala.concurrent.{Await, Future}

sealed trait Term
case class Constant(value: Int) extends Term
case class Variable(name: String) extends Term
case class Sum(left: Term, right: Term) extends Term
case class Product(left: Term, right: Term) extends Term

trait Show[A] { def show(value: A): String }

object Calculator extends App {
  implicit val showTerm: Show[Term] = new Show[Term] {
    def show(term: Term): String = term match {
      case Constant(value) => value.toString
      case Variable(name) => name
      case Sum(left, right) => s"(${show(left)} + ${show(right)})"
      case Product(left, right) => s"${show(left)} * ${show(right)}"
    }
  }

  def describe[A: Show](values: Seq[A]): String = values.map(implicitly[Show[A]].show).mkString(", ")

  def evaluate(term: Term, scope: Map[String, Int]): Option[Int] = term match {
    case Constant(value) => Some(value)
    case Variable(name) => scope.get(name)
    case Sum(left, right) => for (a <- evaluate(left, scope); b <- evaluate(right, scope)) yield a + b
    case Product(left, right) => for (a <- evaluate(left, scope); b <- evaluate(right, scope)) yield a * b
  }

  lazy val terms: List[Term] = List.tabulate(4)(n => Product(Sum(Variable("x"), Constant(n)), Constant(2)))
  println(describe(terms))
  println(Await.result(Future.traverse(terms)(term => Future(evaluate(term, Map("x" -> 3)))), 1.minute))
}
