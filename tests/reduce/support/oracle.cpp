#include "support/oracle.hpp"

#include <cmath>
#include <sstream>

namespace lockstep::reduce::test {
namespace {

// Every bit of any sum of products of doubles.
constexpr mpfr_prec_t kExactBits = 4352;

template <class Real>
Real nearest(mpfr_srcptr value) {
  if constexpr (sizeof(Real) == sizeof(float)) return mpfr_get_flt(value, MPFR_RNDN);
  return static_cast<Real>(mpfr_get_d(value, MPFR_RNDN));
}

/// With this many bits, an inexact quotient or root of an exact sum cannot land on a tie.
template <class Real, class Operation>
Real nearest_result_of(Operation operation) {
  mpfr_t result;
  mpfr_init2(result, kExactBits + 256);
  operation(result);
  const Real rounded = nearest<Real>(result);
  mpfr_clear(result);
  return rounded;
}

bool same(double a, double b) { return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b); }

}  // namespace

ExactSum::ExactSum() {
  mpfr_init2(sum_, kExactBits);
  mpfr_init2(term_, 106);
  mpfr_set_zero(sum_, 1);
}

ExactSum::~ExactSum() {
  mpfr_clear(sum_);
  mpfr_clear(term_);
}

void ExactSum::add_product(double x, double y) {
  if (empty_) mpfr_set_zero(sum_, -1);  // so that the first term keeps its sign
  empty_ = false;
  mpfr_set_d(term_, x, MPFR_RNDN);
  if (y != 1) mpfr_mul_d(term_, term_, y, MPFR_RNDN);
  mpfr_add(sum_, sum_, term_, MPFR_RNDN);
}

template <class Real>
Real ExactSum::round() const {
  return nearest<Real>(sum_);
}

template <class Real>
Real ExactSum::mean(std::uint64_t count) const {
  return nearest_result_of<Real>([&](mpfr_ptr result) { mpfr_div_ui(result, sum_, count, MPFR_RNDN); });
}

template <class Real>
Real ExactSum::root() const {
  return nearest_result_of<Real>([&](mpfr_ptr result) { mpfr_sqrt(result, sum_, MPFR_RNDN); });
}

template float ExactSum::round() const;
template double ExactSum::round() const;
template float ExactSum::mean(std::uint64_t) const;
template double ExactSum::mean(std::uint64_t) const;
template float ExactSum::root() const;
template double ExactSum::root() const;

::testing::AssertionResult same_bits(std::complex<double> actual, std::complex<double> expected) {
  if (same(actual.real(), expected.real()) && same(actual.imag(), expected.imag())) {
    return ::testing::AssertionSuccess();
  }
  std::ostringstream text;
  text << std::hexfloat << "got " << actual << ", expected " << expected;
  return ::testing::AssertionFailure() << text.str();
}

}  // namespace lockstep::reduce::test
