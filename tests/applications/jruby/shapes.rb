require "set"

module Measured
  include Comparable

  def <=>(other)
    area <=> other.area
  end
end

Square = Struct.new(:side) { include Measured; define_method(:area) { side**2 } }
Circle = Struct.new(:radius) { include Measured; define_method(:area) { Rational(22, 7) * radius**2 } }

shapes = (1..Integer(ARGV[0])).map { |n| (n.even? ? Square : Circle).new(n % 97) }
puts shapes.max, shapes.sum(&:area), shapes.map(&:area).to_set.size
Square.class_eval { define_method(:area) { 0 } }
puts shapes.sum(&:area)

powers = Enumerator.new { |out| (1..).each { |n| out << 3**n } }
p Array.new(50) { powers.next }.last, "stressed".gsub(/(s+)/) { $1.upcase }.reverse
