#pragma once

// Elementary functions for set-up and formulas. Unlike libm's they give the same bits on every machine. They work to
// about 2^-65, so they are correctly rounded for all but about one argument in a few thousand.

namespace lockstep::math {

double log(double x);
double exp(double x);
double pow(double base, double exponent);
double cbrt(double x);

/// NaN beyond |x| = 2^50, where neighbouring doubles are a quarter of a radian apart.
double sin(double x);
double cos(double x);

}  // namespace lockstep::math
