#include "support/samples.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <numeric>
#include <random>

namespace lockstep::reduce::test {
namespace {

template <class Real>
class Source {
 public:
  using Limits = std::numeric_limits<Real>;

  explicit Source(std::uint64_t seed) : engine_(seed), scale_(between(-30, 30)), spread_(between(12, 44)) {}

  std::vector<Real> draw(Sample kind, std::size_t length) {
    std::vector<Real> values(length);
    for (std::size_t i = 0; i < length; ++i) values[i] = value(kind, i);
    if (length == 0) return values;
    if (kind == Sample::mean_removed) {
      const auto mean = static_cast<Real>(std::accumulate(values.begin(), values.end(), 0.0) / double(length));
      for (Real& each : values) each -= mean;
    } else if (kind == Sample::cancelling) {
      for (std::size_t i = 1; i < length; i += 2) values[i] = -values[i - 1];
      if (length % 2 == 1) values.back() = with_exponent(Limits::min_exponent / 2);
      std::shuffle(values.begin(), values.end(), engine_);
    } else if (kind == Sample::non_finite) {
      const Real specials[] = {Limits::infinity(), -Limits::infinity(), Limits::infinity(), Limits::quiet_NaN()};
      for (int i = between(1, 2); i > 0; --i) values[engine_() % length] = specials[engine_() % 4];
    }
    return values;
  }

 private:
  int between(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1)); }

  /// A random sign and significand.
  Real with_exponent(int exponent) {
    const auto significand = static_cast<double>(engine_() >> (65 - Limits::digits)) + 1 / Limits::epsilon();
    return static_cast<Real>(
        std::ldexp(engine_() % 2 == 0 ? significand : -significand, exponent + 1 - Limits::digits));
  }

  Real value(Sample kind, std::size_t index) {
    constexpr int kHighest = Limits::max_exponent - 1;
    constexpr int kLowest = Limits::min_exponent - Limits::digits;
    switch (kind) {
      case Sample::wide:
      case Sample::cancelling:
        return with_exponent(between(-kHighest / 2, kHighest / 2));
      case Sample::any_finite:
        return with_exponent(between(kLowest, kHighest));
      case Sample::subnormal:
        return with_exponent(between(kLowest, Limits::min_exponent + 2));
      case Sample::huge:
        return with_exponent(between(kHighest - spread_, kHighest));
      case Sample::drifting:
        return with_exponent(std::abs(static_cast<int>(index / 300 % 200) - 100) - 50 + between(0, 3));
      case Sample::window_edge:
        return with_exponent(scale_ - spread_ * between(0, 1));
      case Sample::sparse:
        return with_exponent(scale_) * static_cast<Real>(between(0, 1500) == 0);
      case Sample::saturating:
        return std::ldexp(std::nextafter(Real(spread_ % 2 == 0 ? 1 : -1), Real(0)), scale_);
      default:
        return static_cast<Real>(static_cast<double>(static_cast<std::int64_t>(engine_())) * 0x1p-63);
    }
  }

  std::mt19937_64 engine_;
  int scale_;
  int spread_;
};

}  // namespace

template <class T>
std::vector<T> draw(Sample kind, std::size_t length, std::uint64_t seed) {
  if constexpr (std::is_floating_point_v<T>) {
    return Source<T>(seed).draw(kind, length);
  } else {
    const auto real = draw<typename T::value_type>(kind, length, seed);
    const auto imag = draw<typename T::value_type>(kind, length, ~seed);
    std::vector<T> values(length);
    for (std::size_t i = 0; i < length; ++i) values[i] = {real[i], imag[i]};
    return values;
  }
}

template std::vector<float> draw(Sample, std::size_t, std::uint64_t);
template std::vector<double> draw(Sample, std::size_t, std::uint64_t);
template std::vector<std::complex<float>> draw(Sample, std::size_t, std::uint64_t);
template std::vector<std::complex<double>> draw(Sample, std::size_t, std::uint64_t);

}  // namespace lockstep::reduce::test
