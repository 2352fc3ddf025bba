#include "lockstep/numerics/elementary.hpp"

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>

namespace lockstep::math {
namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// The unevaluated sum of two doubles.
struct Wide {
  double high = 0;
  double low = 0;
};

constexpr Wide kLog2{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
constexpr double kHalfPi[] = {0x1.921fb54442d18p0, 0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110};
constexpr Wide kRightAngle{kHalfPi[0], kHalfPi[1]};

Wide exact_sum(double a, double b) {
  const double sum = a + b;
  const double from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

Wide exact_product(double a, double b) {
  const double product = a * b;
  return {product, std::fma(a, b, -product)};
}

Wide operator-(Wide a) { return {-a.high, -a.low}; }

Wide operator+(Wide a, Wide b) {
  const Wide highs = exact_sum(a.high, b.high);
  const Wide lows = exact_sum(a.low, b.low);
  const Wide partial = exact_sum(highs.high, highs.low + lows.high);
  return exact_sum(partial.high, partial.low + lows.low);
}

Wide operator*(Wide a, Wide b) {
  const Wide product = exact_product(a.high, b.high);
  return exact_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

Wide operator/(Wide a, Wide b) {
  const double quotient = a.high / b.high;
  const Wide rest = a + -(b * Wide{quotient});
  return exact_sum(quotient, rest.high / b.high);
}

/// For finite x > 0.
Wide wide_log(double x) {
  int exponent = 0;
  double m = std::frexp(x, &exponent);
  if (m < 0.70710678118654752) {
    m *= 2;
    --exponent;
  }
  // log m = 2 atanh s. The late terms are too small to need both halves.
  const Wide s = Wide{m - 1} / exact_sum(m, 1);
  const Wide s2 = s * s;
  double late = 0;
  for (int odd = 31; odd >= 9; odd -= 2) late = late * s2.high + 1.0 / odd;
  static const Wide kEarly[] = {Wide{1} / Wide{7}, Wide{1} / Wide{5}, Wide{1} / Wide{3}, Wide{1}};
  Wide series{late};
  for (const Wide& coefficient : kEarly) series = series * s2 + coefficient;
  return kLog2 * Wide{static_cast<double>(exponent)} + Wide{2 * s.high, 2 * s.low} * series;
}

double rounded_exp(Wide x) {
  if (x.high > 710) return kInfinity;
  if (x.high < -746) return 0;
  const double twos = std::rint(x.high / kLog2.high);
  const Wide rest = x + -(kLog2 * Wide{twos});
  Wide series{1};
  for (int n = 18; n > 0; --n) series = Wide{1} + series * rest / Wide{static_cast<double>(n)};
  return std::ldexp(series.high, static_cast<int>(twos));
}

const std::array<Wide, 26>& inverse_factorials() {
  static const auto table = [] {
    std::array<Wide, 26> inverses{Wide{1}};
    for (std::size_t n = 1; n < inverses.size(); ++n) inverses[n] = inverses[n - 1] / Wide{static_cast<double>(n)};
    return inverses;
  }();
  return table;
}

/// sin(x + quarter_turns pi / 2)
Wide shifted_sin(double x, int quarter_turns) {
  if (!(std::abs(x) <= 0x1p50)) return {kNan};
  const double quarters = std::rint(x / kHalfPi[0]);
  Wide rest{x};
  for (const double part : kHalfPi) rest = rest + exact_product(-quarters, part);

  const auto quadrant = static_cast<std::uint64_t>(static_cast<std::int64_t>(quarters) + quarter_turns) % 4;
  const bool is_sine = quadrant % 2 == 0;
  const Wide square = rest * rest;
  Wide series;
  for (int n = is_sine ? 25 : 24; n >= 0; n -= 2) series = inverse_factorials()[n] + -(series * square);
  const Wide magnitude = is_sine ? series * rest : series;
  return quadrant < 2 ? magnitude : -magnitude;
}

Wide wide_sqrt(Wide x) {
  if (x.high == 0) return x;
  const double root = std::sqrt(x.high);
  return exact_sum(root, (x + -exact_product(root, root)).high / (2 * root));
}

/// atan(y / x), for 0 <= y <= x and x > 0.
Wide angle_in_first_octant(Wide y, Wide x) {
  if (const double slope = y.high / x.high; slope < 0x1p-200) return {slope};
  const int exponent = std::ilogb(x.high);
  const auto scaled = [&](Wide a) { return Wide{std::ldexp(a.high, -exponent), std::ldexp(a.low, -exponent)}; };
  Wide t = scaled(y) / scaled(x);
  // Three halvings of the angle leave a short series.
  for (int halving = 0; halving < 3; ++halving) t = t / (Wide{1} + wide_sqrt(Wide{1} + t * t));
  const Wide minus_square = -(t * t);
  Wide series;
  for (int odd = 23; odd > 0; odd -= 2) series = series * minus_square + Wide{1} / Wide{static_cast<double>(odd)};
  return Wide{8} * t * series;
}

/// Of the point (x, y), which is finite and not the origin, for y >= 0.
double angle(Wide y, Wide x) {
  const Wide width = x.high < 0 ? -x : x;
  const Wide acute =
      y.high <= width.high ? angle_in_first_octant(y, width) : kRightAngle + -angle_in_first_octant(width, y);
  return (x.high < 0 ? Wide{2} * kRightAngle + -acute : acute).high;
}

/// sqrt(1 - x^2)
Wide other_leg(double x) { return wide_sqrt(exact_sum(1, -x) * exact_sum(1, x)); }

}  // namespace

double log(double x) {
  if (!(x >= 0)) return kNan;
  if (x == 0) return -kInfinity;
  return x == kInfinity ? x : wide_log(x).high;
}

double exp(double x) { return std::isnan(x) ? x : rounded_exp({x}); }

double pow(double base, double exponent) {
  if (exponent == 0 || base == 1) return 1;
  if (std::isnan(base) || std::isnan(exponent)) return kNan;
  if (std::signbit(base)) {
    const bool is_integer = std::rint(exponent) == exponent;
    if (!is_integer && base != 0 && std::isfinite(base)) return kNan;
    const bool is_odd = is_integer && std::abs(std::fmod(exponent, 2)) == 1;
    return is_odd ? -pow(-base, exponent) : pow(-base, exponent);
  }
  if (exponent == 2) return base * base;
  // Past 2^64 even the neighbours of 1 leave the range.
  if (base == 0 || base == kInfinity || std::abs(exponent) > 0x1p64)
    return (base > 1) == (exponent > 0) ? kInfinity : 0;
  return rounded_exp(wide_log(base) * Wide{exponent});
}

double cbrt(double x) {
  if (x == 0 || !std::isfinite(x)) return x;
  return std::copysign(rounded_exp(wide_log(std::abs(x)) / Wide{3}), x);
}

double sin(double x) { return x == 0 ? x : shifted_sin(x, 0).high; }

double cos(double x) { return shifted_sin(x, 1).high; }

double tan(double x) { return x == 0 ? x : (shifted_sin(x, 0) / shifted_sin(x, 1)).high; }

double asin(double x) { return std::abs(x) <= 1 ? std::copysign(angle({std::abs(x)}, other_leg(x)), x) : kNan; }

double acos(double x) { return std::abs(x) <= 1 ? angle(other_leg(x), {x}) : kNan; }

double atan(double x) { return atan2(x, 1); }

double atan2(double y, double x) {
  if (std::isnan(x) || std::isnan(y)) return kNan;
  if (std::isinf(x) || std::isinf(y)) {
    return atan2(std::copysign(std::isinf(y) ? 1 : 0, y), std::copysign(std::isinf(x) ? 1 : 0, x));
  }
  if (x == 0 && y == 0) x = std::copysign(1, x);
  return std::copysign(angle({std::abs(y)}, {x}), y);
}

}  // namespace lockstep::math
