#pragma once

// Spherical harmonics and their third-order invariants, from + * / and square roots alone.

#include <cstddef>
#include <span>
#include <vector>

#include "lockstep/numerics/vec3.hpp"

namespace lockstep::script {

/// The product of std::complex is a library call that may round otherwise.
struct Complex {
  double re = 0;
  double im = 0;

  Complex operator*(const Complex& other) const {
    return {re * other.re - im * other.im, re * other.im + im * other.re};
  }
  Complex operator*(double factor) const { return {re * factor, im * factor}; }
  void operator+=(const Complex& other) {
    re += other.re;
    im += other.im;
  }
};

/// Y(l, m) for 0 <= m <= l up to some degree, with the phase of Condon and Shortley.
class Harmonics {
 public:
  explicit Harmonics(int highest_degree);

  std::size_t size() const { return steps_.size(); }

  /// Adds their values for a unit vector to size() sums.
  void add(const Vec3<double>& direction, std::span<Complex> sums) const;

  /// The sums of one degree, from m = -l to l, times a factor.
  static void extract(std::span<const Complex> sums, int degree, double factor, std::vector<Complex>& components);

 private:
  /// Y(l, m) = rise * (z Y(l - 1, m) - fall * Y(l - 2, m)), and Y(m, m) = rise * (x + i y)^m.
  struct Step {
    double rise;
    double fall;
  };

  static std::size_t place(int degree, int order) { return degree * (degree + 1) / 2 + order; }

  int highest_degree_;
  std::vector<Step> steps_;
};

/// W(l) of Steinhardt, Nelson and Ronchetti, Phys. Rev. B 28, 784 (1983).
class ThirdOrderInvariant {
 public:
  /// Up to here, Racah's sum is exact in 128 bits.
  static constexpr int kHighestDegree = 40;

  explicit ThirdOrderInvariant(int degree);

  /// Of the components from m = -l to l.
  double operator()(std::span<const Complex> components) const;

 private:
  struct Term {
    int places[3];
    double weight;
  };

  std::vector<Term> terms_;
};

}  // namespace lockstep::script
