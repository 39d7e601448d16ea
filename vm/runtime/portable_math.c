/* Each function reduces its argument and sums a Taylor series. The leading terms are kept as pairs
   of doubles, so the error before the one final rounding is a small part of a unit. The build
   forbids the C compiler to fuse any operations of its own accord. */
#include "vm/runtime/portable_math.h"

#include <math.h>

#include "protocol/support/base.h"

/* ---- Numbers of about 106 bits, as an unevaluated sum ---- */

typedef struct Pair {
    double high;
    double low;
} Pair;

static const Pair ln_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
static const Pair log10_e = {0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57};
static const Pair third = {0x1.5555555555555p-2, 0x1.5555555555555p-56};
static const Pair fifth = {0x1.999999999999ap-3, -0x1.999999999999ap-57};

/* Knuth's two-sum. */
static inline Pair exact_sum(double a, double b) {
    double sum = a + b;
    double part_of_b = sum - a;
    return (Pair){sum, (a - (sum - part_of_b)) + (b - part_of_b)};
}

static inline Pair exact_product(double a, double b) {
    double product = a * b;
    return (Pair){product, fma(a, b, -product)};
}

static inline Pair single(double value) {
    return (Pair){value, 0};
}

static inline Pair add(Pair a, Pair b) {
    Pair sum = exact_sum(a.high, b.high);
    return (Pair){sum.high, sum.low + (a.low + b.low)};
}

static inline Pair multiply(Pair a, Pair b) {
    Pair product = exact_product(a.high, b.high);
    return (Pair){product.high, product.low + (a.high * b.low + a.low * b.high)};
}

static inline Pair divide(Pair a, Pair b) {
    double quotient = a.high / b.high;
    double remainder = fma(-quotient, b.high, a.high) + (a.low - quotient * b.low);
    return (Pair){quotient, remainder / b.high};
}

/* By a power of two, which is exact. */
static inline Pair scale(Pair a, double factor) {
    return (Pair){a.high * factor, a.low * factor};
}

/* Makes the high part the nearest double. */
static inline Pair normalize(Pair a) {
    return exact_sum(a.high, a.low);
}

/* Horner's rule on the even and the odd terms apart, which halves the chain of dependent steps. */
static inline double polynomial(const double *coefficients, size_t count, double x) {
    double even = 0;
    double odd = 0;
    for (size_t i = count; i; i -= 2) {
        even = even * (x * x) + coefficients[i - 2];
        odd = odd * (x * x) + coefficients[i - 1];
    }
    return even + odd * x;
}

/* The array's length is even. */
#define POLYNOMIAL(coefficients, x) polynomial(coefficients, COUNT_OF(coefficients), x)

/* ---- Exponentials and logarithms ---- */

/* e^x = 2^k e^r, where |r| <= ln(2) / 2. */
static double exponential(Pair x) {
    static const double from_cube[] = {1.0 / 6,         1.0 / 24,         1.0 / 120,
                                       1.0 / 720,       1.0 / 5040,       1.0 / 40320,
                                       1.0 / 362880,    1.0 / 3628800,    1.0 / 39916800,
                                       1.0 / 479001600, 1.0 / 6227020800, 1.0 / 87178291200};
    const double beyond_range = 750; /* e^710 overflows, and e^-746 rounds to 0 */
    if (fabs(x.high) > beyond_range) {
        return x.high > 0 ? INFINITY : 0;
    }
    double k = rint(x.high * M_LOG2E);
    Pair r = normalize(add(x, multiply(single(-k), ln_2)));
    Pair square = multiply(r, r);
    Pair sum = add(add(single(1), r), scale(square, 0.5));
    double rest = square.high * r.high * POLYNOMIAL(from_cube, r.high);
    return ldexp(sum.high + (sum.low + rest), (int)k);
}

/* x = 2^k m, where m lies within a factor of sqrt(2) of 1. With s = (m - 1) / (m + 1),
   ln(m) = 2 (s + s^3 / 3 + s^5 / 5 + ...). A power needs nearly all 69 bits that this gives. */
static Pair logarithm(double x) {
    static const double from_seventh[] = {1.0 / 7,  1.0 / 9,  1.0 / 11, 1.0 / 13,
                                          1.0 / 15, 1.0 / 17, 1.0 / 19, 1.0 / 21,
                                          1.0 / 23, 1.0 / 25, 1.0 / 27, 1.0 / 29};
    int k;
    double m = frexp(x, &k);
    if (m < M_SQRT1_2) {
        m *= 2;
        k--;
    }
    Pair s = divide(single(m - 1), exact_sum(m, 1));
    Pair square = multiply(s, s);
    Pair factor = add(third, multiply(square, fifth));
    factor.low += square.high * square.high * POLYNOMIAL(from_seventh, square.high);
    Pair sum = add(s, multiply(multiply(square, s), normalize(factor)));
    return normalize(add(multiply(single(k), ln_2), scale(sum, 2)));
}

/* Zero, a negative number, an infinity or NaN. Processors differ in the NaN that they make. */
static double logarithm_of_special(double x) {
    return x == 0 ? -INFINITY : x > 0 ? x : NAN;
}

double portable_exp(double x) {
    return isnan(x) ? NAN : exponential(single(x));
}

double portable_log(double x) {
    return x > 0 && isfinite(x) ? logarithm(x).high : logarithm_of_special(x);
}

double portable_log10(double x) {
    return x > 0 && isfinite(x) ? normalize(multiply(logarithm(x), log10_e)).high
                                : logarithm_of_special(x);
}

/* The special cases have exact results, which C defines. */
double portable_pow(double base, double exponent) {
    if (isnan(base) || isnan(exponent)) {
        return NAN;
    }
    if (base == 0 || isinf(base) || isinf(exponent)) {
        return pow(base, exponent);
    }
    if (base < 0 && exponent != rint(exponent)) {
        return NAN;
    }
    double magnitude = exponential(multiply(logarithm(fabs(base)), single(exponent)));
    return base < 0 && fmod(exponent, 2) != 0 ? -magnitude : magnitude;
}

/* ---- Angles ---- */

/* An angle, as a whole number of right angles and a rest within pi / 4. */
typedef struct Reduced {
    int quarters;
    Pair rest;
} Reduced;

static Reduced reduce(double angle) {
    static const double half_pi[] = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54,
                                     -0x1.f1976b7ed8fbcp-110};
    double quarters = rint(angle * M_2_PI);
    /* The first difference is exact, since all its bits lie within 53 of the point. */
    Pair rest =
        add(single(fma(-quarters, half_pi[0], angle)), exact_product(-quarters, half_pi[1]));
    rest.low -= quarters * half_pi[2];
    return (Reduced){(int)quarters, normalize(rest)};
}

static Pair sine_of_rest(Pair r) {
    static const double from_fifth[] = {
        1.0 / 120,        -1.0 / 5040,          1.0 / 362880,          -1.0 / 39916800,
        1.0 / 6227020800, -1.0 / 1307674368000, 1.0 / 355687428096000, -1.0 / 121645100408832000.0};
    Pair square = multiply(r, r);
    Pair cube = multiply(square, r);
    Pair sum = add(r, multiply(cube, scale(third, -0.5)));
    sum.low += cube.high * square.high * POLYNOMIAL(from_fifth, square.high);
    return normalize(sum);
}

static Pair cosine_of_rest(Pair r) {
    static const double from_fourth[] = {
        1.0 / 24,        -1.0 / 720,         1.0 / 40320,          -1.0 / 3628800,
        1.0 / 479001600, -1.0 / 87178291200, 1.0 / 20922789888000, -1.0 / 6402373705728000};
    Pair square = multiply(r, r);
    Pair sum = add(single(1), scale(square, -0.5));
    sum.low += square.high * square.high * POLYNOMIAL(from_fourth, square.high);
    return normalize(sum);
}

/* Of the angle and so many further right angles. */
static Pair sine(Reduced angle, int quarters) {
    quarters += angle.quarters;
    return scale(quarters & 1 ? cosine_of_rest(angle.rest) : sine_of_rest(angle.rest),
                 quarters & 2 ? -1 : 1);
}

/* A zero keeps its sign. */
double portable_sin(double angle) {
    return angle == 0 ? angle : sine(reduce(angle), 0).high;
}

double portable_cos(double angle) {
    return sine(reduce(angle), 1).high;
}

double portable_tan(double angle) {
    Reduced reduced = reduce(angle);
    return angle == 0 ? angle : normalize(divide(sine(reduced, 0), sine(reduced, 1))).high;
}
