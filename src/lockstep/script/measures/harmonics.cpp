#include "lockstep/script/measures/harmonics.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace lockstep::script {
namespace {

double factorial(int n) {
  double product = 1;
  for (int k = 2; k <= n; ++k) product *= k;
  return product;
}

std::int64_t binomial(int n, int k) {
  std::int64_t count = k >= 0 && k <= n ? 1 : 0;
  for (int taken = 0; taken < k; ++taken) count = count * (n - taken) / (taken + 1);
  return count;
}

/// Wigner's 3j symbol for three equal degrees, by Racah's formula. Its terms cancel, so they are added as integers.
double wigner_3j(int l, int m1, int m2) {
  __extension__ using Wide = __int128;
  Wide sum = 0;
  for (int k = 0; k <= l; ++k)
    sum += Wide{k % 2 == 0 ? 1 : -1} * binomial(l, k) * binomial(l, k + m1) * binomial(l, k - m2);
  double square = 1 / factorial(3 * l + 1);
  for (const int m : {m1, m2, m1 + m2}) square *= factorial(l + m) * factorial(l - m) / factorial(l);
  return ((m1 + m2) % 2 == 0 ? 1 : -1) * static_cast<double>(sum) * std::sqrt(square);
}

}  // namespace

Harmonics::Harmonics(int highest_degree) : highest_degree_(highest_degree), steps_(place(highest_degree + 1, 0)) {
  double diagonal = 0.5 * std::numbers::inv_sqrtpi;
  for (int m = 0; m <= highest_degree; ++m) {
    if (m > 0) diagonal *= -std::sqrt((2.0 * m + 1) / (2 * m));
    steps_[place(m, m)] = {diagonal, 0};
    double rise = 0;
    for (int l = m + 1; l <= highest_degree; ++l) {
      const double fall = l == m + 1 ? 0 : 1 / rise;
      rise = std::sqrt((4.0 * l * l - 1) / (l * l - m * m));
      steps_[place(l, m)] = {rise, fall};
    }
  }
}

void Harmonics::add(const Vec3<double>& direction, std::span<Complex> sums) const {
  Complex power{1, 0};
  for (int m = 0; m <= highest_degree_; ++m) {
    std::size_t at = place(m, m);
    double before = 0;
    double value = steps_[at].rise;
    sums[at] += power * value;
    for (int l = m + 1; l <= highest_degree_; ++l) {
      at += l;
      const double next = steps_[at].rise * (direction[2] * value - steps_[at].fall * before);
      before = value;
      value = next;
      sums[at] += power * value;
    }
    power = power * Complex{direction[0], direction[1]};
  }
}

void Harmonics::extract(std::span<const Complex> sums, int degree, double factor, std::vector<Complex>& components) {
  components.resize(2 * degree + 1);
  for (int m = 0; m <= degree; ++m) {
    const Complex value = sums[place(degree, m)] * factor;
    components[degree - m] = m % 2 == 0 ? Complex{value.re, -value.im} : Complex{-value.re, value.im};
    components[degree + m] = value;
  }
}

ThirdOrderInvariant::ThirdOrderInvariant(int degree) {
  // For an odd degree the orderings of a term cancel. For an even one they are equal, so one stands for all.
  if (degree % 2 != 0) return;
  for (int m1 = -degree; m1 <= 0; ++m1) {
    for (int m2 = std::max(m1, -degree - m1); m2 <= -m1 - m2; ++m2) {
      const int m3 = -m1 - m2;
      const int orderings = m1 == m3 ? 1 : m1 == m2 || m2 == m3 ? 3 : 6;
      terms_.push_back({{degree + m1, degree + m2, degree + m3}, orderings * wigner_3j(degree, m1, m2)});
    }
  }
}

double ThirdOrderInvariant::operator()(std::span<const Complex> components) const {
  double sum = 0;
  for (const Term& term : terms_)
    sum += term.weight * (components[term.places[0]] * components[term.places[1]] * components[term.places[2]]).re;
  return sum;
}

}  // namespace lockstep::script
