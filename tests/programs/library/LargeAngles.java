// Math's functions of an angle stay within one ulp where the angle is nearly a multiple of pi/2.
public class LargeAngles {
    static void compare(double fast, double strict) {
        System.out.println(Math.abs(fast - strict) <= Math.ulp(strict));
    }

    public static void main(String[] arguments) {
        // The double that is closest to such a multiple.
        double angle = Math.scalb(6381956970095103.0, 797);
        compare(Math.sin(2 * angle), StrictMath.sin(2 * angle));
        compare(Math.cos(angle), StrictMath.cos(angle));
        compare(Math.tan(angle), StrictMath.tan(angle));
    }
}
