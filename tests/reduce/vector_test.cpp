// Reductions of one vector or two, against MPFR.
#include <cfenv>
#include <limits>
#include <thread>

#include "lockstep/reduce/serialise.hpp"
#include "support/oracle.hpp"
#include "support/samples.hpp"
#include "support/site.hpp"

namespace lockstep::reduce::test {
namespace {

struct Layout {
  std::size_t length;
  std::size_t x_offset = 0;
  std::ptrdiff_t x_stride = 1;
  std::size_t y_offset = 0;
  std::ptrdiff_t y_stride = 1;
};

template <class T>
Strided<const T> view(const T* data, std::size_t length, std::size_t offset, std::ptrdiff_t stride) {
  return {data + offset + (stride < 0 && length > 0 ? (length - 1) * -stride : 0), length, stride};
}

std::size_t room_for(std::size_t length, std::size_t offset, std::ptrdiff_t stride) {
  return offset + (length == 0 ? 0 : (length - 1) * std::abs(stride) + 1);
}

/// Every exact sum that the operations round. Index 1 is the imaginary part.
struct Expected {
  template <class T>
  Expected(Strided<const T> xs, Strided<const T> ys) {
    for (std::ptrdiff_t i = 0; i < static_cast<std::ptrdiff_t>(xs.size); ++i) {
      const std::complex<double> x = xs.data[i * xs.stride];
      const std::complex<double> y = ys.data[i * ys.stride];
      sum[0].add(x.real());
      squares.add_product(x.real(), x.real());
      dot[0].add_product(x.real(), y.real());
      dotc[0].add_product(x.real(), y.real());
      if (std::is_floating_point_v<T>) continue;
      sum[1].add(x.imag());
      squares.add_product(x.imag(), x.imag());
      dot[0].add_product(-x.imag(), y.imag());
      dot[1].add_product(x.real(), y.imag());
      dot[1].add_product(x.imag(), y.real());
      dotc[0].add_product(x.imag(), y.imag());
      dotc[1].add_product(x.real(), y.imag());
      dotc[1].add_product(-x.imag(), y.real());
    }
  }

  template <class Real>
  static std::complex<double> round(const ExactSum (&parts)[2]) {
    return {parts[0].round<Real>(), parts[1].round<Real>()};
  }

  ExactSum sum[2];
  ExactSum dot[2];
  ExactSum dotc[2];
  ExactSum squares;
};

class Vectors : public SiteTest {
 protected:
  template <class T>
  void check(const std::vector<T>& x_values, const std::vector<T>& y_values, const Layout& layout) {
    using Real = RealOf<T>;
    const auto [n, x_offset, x_stride, y_offset, y_stride] = layout;
    const Expected exact(view(x_values.data(), n, x_offset, x_stride), view(y_values.data(), n, y_offset, y_stride));
    const Buffer<T> x_buffer = put(x_values);
    const Buffer<T> y_buffer = put(y_values);
    const auto x = view<T>(x_buffer.data(), n, x_offset, x_stride);
    const auto y = view<T>(y_buffer.data(), n, y_offset, y_stride);

    const double mean_imag = std::is_floating_point_v<T> ? 0 : exact.sum[1].mean<Real>(n);
    EXPECT_TRUE(same_bits(sum(x), Expected::round<Real>(exact.sum)));
    EXPECT_TRUE(same_bits(mean(x), {exact.sum[0].mean<Real>(n), mean_imag}));
    EXPECT_TRUE(same_bits(dot(x, y), Expected::round<Real>(exact.dot)));
    EXPECT_TRUE(same_bits(dotc(x, y), Expected::round<Real>(exact.dotc)));
    EXPECT_TRUE(same_bits(sum_squares(x), exact.squares.round<Real>()));
    EXPECT_TRUE(same_bits(nrm2(x), exact.squares.root<Real>()));
  }

  template <class T>
  void check_sample(Sample kind, const Layout& layout) {
    ++seed_;
    SCOPED_TRACE(::testing::Message() << "sample " << static_cast<int>(kind) << ", length " << layout.length << ", "
                                      << sizeof(T) << "-byte elements, seed " << seed_);
    check(draw<T>(kind, room_for(layout.length, layout.x_offset, layout.x_stride), seed_),
          draw<T>(kind, room_for(layout.length, layout.y_offset, layout.y_stride), seed_ << 32), layout);
  }

  void check_every_type(Sample kind, const Layout& layout) {
    check_sample<float>(kind, layout);
    check_sample<double>(kind, layout);
    check_sample<std::complex<float>>(kind, layout);
    check_sample<std::complex<double>>(kind, layout);
  }

  /// Compares every bit of the exact sums, which a rounded result would hide.
  template <class Real>
  void check_accumulators(Sample kind, std::size_t length) {
    ++seed_;
    SCOPED_TRACE(::testing::Message() << "sample " << static_cast<int>(kind) << ", seed " << seed_);
    const std::vector<Real> x = draw<Real>(kind, length, seed_);
    const std::vector<Real> y = draw<Real>(kind, length, seed_ << 32);
    Accumulator values[2] = {};
    ProductAccumulator products[2] = {};
    ProductAccumulator squares[2] = {};
    for (std::size_t i = 0; i < length; ++i) {
      values[0].add(x[i]);
      products[0].add_product(x[i], y[i]);
      squares[0].add_product(x[i], x[i]);
    }
    const Buffer<Real> xs = put(x);
    accumulate(values[1], xs);
    accumulate_products(products[1], xs, put(y));
    accumulate_squares(squares[1], xs);
    EXPECT_TRUE(serialise(values[0]) == serialise(values[1]));
    EXPECT_TRUE(serialise(products[0]) == serialise(products[1]));
    EXPECT_TRUE(serialise(squares[0]) == serialise(squares[1]));
  }

 private:
  std::uint64_t seed_ = 0;
};

TEST_P(Vectors, MatchMpfrOnEveryKindOfData) {
  for (const Sample kind : kSamples) {
    for (const std::size_t length : {1, 2, 3, 7, 30, 333, 5001}) check_every_type(kind, {length});
  }
}

TEST_P(Vectors, EveryLengthAroundTheVectorAndBlockSizes) {
  for (std::size_t length = 0; length <= 70; ++length) check_every_type(Sample::mean_removed, {length});
  for (std::size_t size = 256; size <= 8192; size *= 2) {
    for (std::size_t length = size - 2; length <= size + 2; ++length) check_every_type(Sample::uniform, {length});
  }
}

TEST_P(Vectors, UnalignedStarts) {
  for (std::size_t offset = 0; offset < 16; ++offset) {
    const std::size_t length = offset < 4 ? 4200 : 100;
    check_every_type(Sample::uniform, {length, offset, 1, 1 - offset % 2, 1});
  }
}

TEST_P(Vectors, Strides) {
  for (const std::ptrdiff_t stride : {-3, -1, 0, 2, 5}) {
    check_every_type(Sample::uniform, {4100, 0, stride, 0, 1});
    check_every_type(Sample::wide, {300, 1, 1, 0, stride});
  }
}

TEST_P(Vectors, LongEnoughForSeveralThreads) {
  check_sample<double>(Sample::cancelling, {400'001});
  check_sample<float>(Sample::mean_removed, {400'001});
}

TEST_P(Vectors, AccumulatorsGetEveryBit) {
  // A GPU thread fills its window only on tens of millions of values.
  const std::size_t longest = GetParam().gpu ? 20'000'000 : 400'000;
  for (const Sample kind : kSamples) {
    for (int repeat = 0; repeat < (kind == Sample::window_edge ? 100 : 4); ++repeat) {
      check_accumulators<double>(kind, 9000);
      check_accumulators<float>(kind, 9000);
    }
  }
  for (const Sample kind : {Sample::saturating, Sample::drifting}) {
    check_accumulators<double>(kind, longest);
    check_accumulators<float>(kind, longest);
  }
}

TEST_P(Vectors, SignedZeros) {
  using Complex = std::complex<double>;
  const double zeros[] = {0.0, -0.0};
  for (int signs = 0; signs < 16; ++signs) {
    const std::vector x(5, Complex(zeros[signs & 1], zeros[signs >> 1 & 1]));
    const std::vector y(5, Complex(zeros[signs >> 2 & 1], zeros[signs >> 3]));
    check(x, y, {5});
  }
}

TEST_P(Vectors, ProductsThatUnderflowAmongOrdinaryOnesStillBreakATie) {
  std::vector<double> x(3000, 0.0);
  std::vector<double> y(3000, 1.0);
  x[0] = 1 + 0x1p-27;
  y[0] = 1 + 0x1p-26;
  x[1] = y[1] = 0x1p-600;
  EXPECT_TRUE(same_bits(dot(put(x), put(y)), 1 + 0x1p-26 + 0x1p-27 + 0x1p-52));
}

TEST_P(Vectors, IgnoreAndKeepTheCallersRoundingMode) {
  const std::vector<double> values = draw<double>(Sample::uniform, 5000, 1);
  const Buffer<double> x = put(values);
  const double expected[] = {sum(x), dot(x, x), nrm2(x)};
  for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    std::fesetround(mode);
    const double actual[] = {sum(x), dot(x, x), nrm2(x)};
    const volatile double tiny = 0x1p-80;
    const volatile bool still_directed = 1 + tiny != 1 || 1 - tiny != 1;
    std::fesetround(FE_TONEAREST);
    EXPECT_TRUE(still_directed);
    for (int i = 0; i < 3; ++i) EXPECT_TRUE(same_bits(actual[i], expected[i]));
  }
}

#ifdef __x86_64__
TEST_P(Vectors, KeepSubnormalsWhenTheCallerFlushesThem) {
  constexpr unsigned kFlushInputsAndResults = 0x8040;
  const Buffer<float> x = put(std::vector(3000, std::numeric_limits<float>::denorm_min()));
  const unsigned mode = __builtin_ia32_stmxcsr();
  __builtin_ia32_ldmxcsr(mode | kFlushInputsAndResults);
  const volatile float total = sum(x);
  __builtin_ia32_ldmxcsr(mode);
  EXPECT_TRUE(same_bits(total, 3000 * 0x1p-149));
}
#endif

TEST_P(Vectors, RefuseBadArguments) {
  const Buffer<double> x = put(std::vector(4, 1.0));
  EXPECT_THROW(sum(Strided<double>{nullptr, 1}), std::invalid_argument);
  EXPECT_THROW(dot(x, x.span().first(3)), std::invalid_argument);
  EXPECT_THROW(dot(x, Strided<double>{nullptr, 4}), std::invalid_argument);
  EXPECT_THROW(nrm2(Strided{x.data(), static_cast<std::size_t>(-1)}), std::invalid_argument);
  EXPECT_THROW(nrm2(Strided{x.data(), 4, std::numeric_limits<std::ptrdiff_t>::min()}), std::invalid_argument);
  EXPECT_TRUE(same_bits(sum(Strided<double>{nullptr, 0}), 0.0));
}

LOCKSTEP_TEST_AT_EVERY_SITE(Vectors);

TEST(HostOptions, AreChecked) {
  const std::vector x{1.0};
  EXPECT_THROW((void)sum(x, {0}), std::invalid_argument);
  EXPECT_THROW((void)sum(x, {1, static_cast<InstructionSet>(7)}), std::invalid_argument);
  EXPECT_TRUE(is_supported(best_instruction_set()));
}

TEST(HostCalls, MayRunAtOnce) {
  const std::vector<double> x = draw<double>(Sample::cancelling, 300'000, 1);
  const double expected_sum = sum(x);
  const double expected_norm = nrm2(x);
  std::array<std::jthread, 4> callers;
  for (std::jthread& caller : callers) {
    caller = std::jthread([&] {
      EXPECT_TRUE(same_bits(sum(x, {2}), expected_sum));
      EXPECT_TRUE(same_bits(nrm2(x, {2}), expected_norm));
    });
  }
}

TEST(HostLengths, PassTwoToThe32) {
  const float one = 1;
  const std::size_t length = (std::size_t{1} << 32) + 513;
  EXPECT_TRUE(same_bits(sum(Strided{&one, length, 0}, {2}), 0x1p32 + 512));
}

}  // namespace
}  // namespace lockstep::reduce::test
