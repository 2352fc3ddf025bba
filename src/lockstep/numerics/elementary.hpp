#pragma once

// Elementary functions for set-up and formulas. Unlike libm's they give the same bits on every machine. They work to
// about 2^-65, so they are correctly rounded for all but about one argument in a few thousand.

#include <cmath>
#include <utility>

namespace lockstep::math {

double log(double x);
double exp(double x);
double pow(double base, double exponent);
double cbrt(double x);

/// NaN beyond |x| = 2^50, where neighbouring doubles are a quarter of a radian apart.
double sin(double x);
double cos(double x);
double tan(double x);

double asin(double x);
double acos(double x);
double atan(double x);
double atan2(double y, double x);

/// Two normal deviates by the polar method, from a source of numbers between 0 and 1.
template <class Uniform>
std::pair<double, double> gaussian_pair(Uniform uniform) {
  while (true) {
    const double a = 2 * uniform() - 1;
    const double b = 2 * uniform() - 1;
    const double radius_squared = a * a + b * b;
    if (radius_squared >= 1 || radius_squared == 0) continue;
    const double factor = std::sqrt(-2 * log(radius_squared) / radius_squared);
    return {b * factor, a * factor};
  }
}

}  // namespace lockstep::math
