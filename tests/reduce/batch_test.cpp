// Column sums and batched norms, against MPFR.
#include "support/oracle.hpp"
#include "support/samples.hpp"
#include "support/site.hpp"

namespace lockstep::reduce::test {
namespace {

struct Shape {
  std::size_t length;
  std::size_t count;
  std::size_t pitch;
};

class Batches : public SiteTest {
 protected:
  template <class T>
  void check(Sample kind, Shape shape) {
    using Real = RealOf<T>;
    const auto [length, count, pitch] = shape;
    SCOPED_TRACE(::testing::Message() << "sample " << static_cast<int>(kind) << ", " << length << " by " << count);
    const std::vector<T> values = draw<T>(kind, count == 0 ? 0 : (count - 1) * pitch + length, length);
    const std::vector<T> before = draw<T>(kind, count, count);
    const Buffer<T> matrix = put(values);
    const Buffer<T> totals = put(before);
    const Buffer<Real> norms = put(std::vector<Real>(count, -1));
    add_column_sums(Batch{matrix.data(), length, count, pitch}, totals.span());
    batched_nrm2(Batch{matrix.data(), length, count, pitch}, norms.span());

    const std::vector<T> after = totals.read();
    const std::vector<Real> actual_norms = norms.read();
    for (std::size_t column = 0; column < count; ++column) {
      ExactSum real;
      ExactSum imag;
      ExactSum squares;
      real.add(std::real(before[column]));
      imag.add(std::imag(before[column]));
      for (std::size_t row = 0; row < length; ++row) {
        const std::complex<double> value = values[column * pitch + row];
        real.add(value.real());
        squares.add_product(value.real(), value.real());
        if (std::is_floating_point_v<T>) continue;
        imag.add(value.imag());
        squares.add_product(value.imag(), value.imag());
      }
      ASSERT_TRUE(same_bits(after[column], {real.round<Real>(), imag.round<Real>()})) << "column " << column;
      ASSERT_TRUE(same_bits(actual_norms[column], squares.root<Real>())) << "column " << column;
    }
  }

  void check_every_type(Sample kind, Shape shape) {
    check<float>(kind, shape);
    check<double>(kind, shape);
    check<std::complex<float>>(kind, shape);
    check<std::complex<double>>(kind, shape);
  }
};

TEST_P(Batches, MatchMpfrOnEveryKindOfData) {
  for (const Sample kind : kSamples) check_every_type(kind, {2300, 3, 2304});
}

TEST_P(Batches, ManyShapes) {
  for (const Shape shape : {Shape{0, 0, 0}, {0, 5, 0}, {5, 0, 5}, {1, 1100, 1}, {3, 900, 4}, {9001, 4, 9001}}) {
    check_every_type(Sample::uniform, shape);
  }
}

TEST_P(Batches, SharedOutBetweenThreadsOrBlocks) {
  check<float>(Sample::uniform, {1000, 400, 1000});
  check<float>(Sample::uniform, {400'000, 2, 400'004});
  if (!GetParam().gpu) return;
  // Blocks that hold the end of one vector, whole ones and the start of another.
  check<std::complex<double>>(Sample::mean_removed, {2300, 1100, 2301});
}

TEST_P(Batches, ColumnSumsRoundOnce) {
  // Rounding the column first would make a tie, which would then go down.
  const Buffer<double> column = put(std::vector{0x1p-53, 0x1p-200});
  const Buffer<double> total = put(std::vector{1.0});
  add_column_sums(Batch{column.data(), 2, 1, 2}, total.span());
  EXPECT_TRUE(same_bits(total.read()[0], 1 + 0x1p-52));
}

TEST_P(Batches, RefuseBadArgumentsAndWriteNothing) {
  const Buffer<double> matrix = put(std::vector(6, 1.0));
  const Buffer<double> results = put(std::vector(2, 7.0));
  EXPECT_THROW(add_column_sums(Batch{matrix.data(), 3, 2, 2}, results.span()), std::invalid_argument);
  EXPECT_THROW(batched_nrm2(Batch{matrix.data(), 2, 3, 2}, results.span()), std::invalid_argument);
  EXPECT_THROW(batched_nrm2(Batch<double>{nullptr, 3, 2, 3}, results.span()), std::invalid_argument);
  EXPECT_EQ(results.read(), std::vector(2, 7.0));
}

LOCKSTEP_TEST_AT_EVERY_SITE(Batches);

}  // namespace
}  // namespace lockstep::reduce::test
