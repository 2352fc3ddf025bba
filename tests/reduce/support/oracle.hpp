// Exact answers from MPFR, and comparison of bits.
#pragma once

#include <gtest/gtest.h>
#include <mpfr.h>

#include <complex>
#include <cstdint>

namespace lockstep::reduce::test {

class ExactSum {
 public:
  ExactSum();
  ~ExactSum();
  ExactSum(const ExactSum&) = delete;
  ExactSum& operator=(const ExactSum&) = delete;

  void add(double value) { add_product(value, 1); }
  void add_product(double x, double y);

  template <class Real>
  [[nodiscard]] Real round() const;
  template <class Real>
  [[nodiscard]] Real mean(std::uint64_t count) const;
  template <class Real>
  [[nodiscard]] Real root() const;

 private:
  mpfr_t sum_;
  mpfr_t term_;
  bool empty_ = true;
};

/// Any two NaNs count as equal. A float widens to a double without loss.
::testing::AssertionResult same_bits(std::complex<double> actual, std::complex<double> expected);

}  // namespace lockstep::reduce::test
