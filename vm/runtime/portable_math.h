/* Math's functions for a recording and its replays. libm's last bit depends on its version and on
   the processor. These use only operations that IEEE 754 defines exactly, so they give the same
   bits everywhere. Those bits are part of the recording format: no formula here may change. */
#pragma once

double portable_exp(double x);
double portable_log(double x);
double portable_log10(double x);
double portable_pow(double base, double exponent);

/* For angles below LARGE_ANGLE in magnitude; see java_math.h. */
double portable_sin(double angle);
double portable_cos(double angle);
double portable_tan(double angle);
