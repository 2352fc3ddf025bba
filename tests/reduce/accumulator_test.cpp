#include "lockstep/reduce/accumulator.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <string>
#include <utility>

#include "lockstep/reduce/reduce.hpp"
#include "lockstep/reduce/serialise.hpp"
#include "support/oracle.hpp"
#include "support/samples.hpp"

namespace lockstep::reduce::test {
namespace {

static_assert(std::is_trivial_v<Accumulator> && sizeof(Accumulator) == 560);
static_assert(std::is_trivial_v<ProductAccumulator> && sizeof(ProductAccumulator) == 1088);
static_assert(sizeof(Serialised<1>) == 284 && sizeof(Serialised<2>) == 548);

template <class Real, class Sum>
void expect_roundings(const Sum& sum, const ExactSum& exact, std::uint64_t count) {
  EXPECT_TRUE(same_bits(sum.template round<Real>(), exact.round<Real>()));
  EXPECT_TRUE(same_bits(sum.template round_mean<Real>(count), exact.mean<Real>(count))) << "count " << count;
  EXPECT_TRUE(same_bits(sum.template round_sqrt<Real>(), exact.root<Real>()));
}

TEST(Accumulator, RoundsAsMpfrDoes) {
  std::mt19937_64 engine(1);
  for (int trial = 0; trial < 3000 && !HasFailure(); ++trial) {
    const Sample kind = kSamples[trial % kSamples.size()];
    const std::size_t length = engine() % 12;
    const auto x = draw<double>(kind, length, engine());
    const auto y = draw<double>(kind, length, engine());
    Accumulator values{};
    ProductAccumulator products{};
    ExactSum exact_values;
    ExactSum exact_products;
    for (std::size_t i = 0; i < length; ++i) {
      values.add(x[i]);
      exact_values.add(x[i]);
      products.add_product(x[i], y[i]);
      exact_products.add_product(x[i], y[i]);
    }
    const std::uint64_t count = engine() >> (trial % 64) | 1;
    expect_roundings<double>(values, exact_values, count);
    expect_roundings<float>(values, exact_values, count);
    expect_roundings<double>(products, exact_products, count);
    expect_roundings<float>(products, exact_products, count);
  }
}

// Rounding reads a fixed number of digits, so a tie and what breaks it must be tried at every place in a digit.
TEST(Accumulator, BreaksTiesOfSumsMeansAndRootsAtEveryAlignment) {
  for (int place = 0; place < 32; ++place) {
    for (int gap = 54; gap < 200; ++gap) {
      for (const double nudge : {-1.0, 0.0, 1.0}) {
        const double big = std::ldexp(gap % 2 == 0 ? 1 : 1 + 0x1p-52, place);
        const double half = std::ldexp(1, place - 53);
        const double tiny = std::ldexp(nudge, place - gap);
        const std::vector<std::array<double, 2>> ties[] = {
            {{big, 1}, {half, 1}, {tiny, 1}},
            {{big, -3}, {half, -3}, {tiny, 1}},
            {{big, big}, {big, 2 * half}, {half, half}, {tiny, big}},
        };
        for (const auto& terms : ties) {
          ProductAccumulator sum{};
          ExactSum exact;
          for (const auto& [x, y] : terms) {
            sum.add_product(x, y);
            exact.add_product(x, y);
          }
          expect_roundings<double>(sum, exact, 3);
        }
        ASSERT_FALSE(HasFailure()) << "place " << place << ", gap " << gap;
      }
    }
  }
}

TEST(Accumulator, ZeroBytesAreTheEmptySum) {
  const auto sum = detail::reinterpret_bits<Accumulator>(std::array<std::byte, sizeof(Accumulator)>{});
  EXPECT_TRUE(same_bits(sum.round(), 0.0));
  EXPECT_TRUE(std::isnan(sum.round_mean(0)));
  EXPECT_TRUE(serialise(sum) == serialise(Accumulator{}));
}

TEST(Accumulator, HoldsTwoToThe64OfTheLargestTerms) {
  constexpr double kLargest = std::numeric_limits<double>::max();
  Accumulator values{};
  ProductAccumulator products{};
  values.add(-kLargest);
  products.add_product(kLargest, kLargest);
  for (int doubling = 0; doubling < 64; ++doubling) {
    values.merge(values);
    products.merge(products);
  }
  EXPECT_TRUE(same_bits(products.round_sqrt(), std::numeric_limits<double>::infinity()));
  deserialise(serialise(products), products);
  deserialise(serialise(values), values);
  // The sum is exact, so the quotient passes the largest double by too little to overflow.
  EXPECT_TRUE(same_bits(values.round_mean(~std::uint64_t{0}), -kLargest));
}

TEST(Accumulator, CarriesBeforeALimbOverflows) {
  // Each term adds nearly 2^32 to one limb. Starting near the limit saves making 2^29 of them.
  constexpr double kTerm = 0x1p32 - 1;
  constexpr std::int64_t kNearlyFull = (std::int64_t{1} << 61) - 1024;
  Accumulator sum{};
  std::int64_t& units = detail::Access::limbs(sum).limb[34];
  for (const bool by_merging : {false, true}) {
    sum = {};
    units = kNearlyFull;
    Accumulator part{};
    part.add(0x1p30);
    by_merging ? sum.merge(part) : sum.add(kTerm);
    EXPECT_LT(std::abs(units), std::int64_t{1} << 32);
    sum.add(-0x1p61);
    EXPECT_EQ(sum.round(), (by_merging ? 0x1p30 : kTerm) - 1024);
  }
}

TEST(Accumulator, SerialisesAlikeHoweverTheSumWasMade) {
  for (const Sample kind : kSamples) {
    std::vector<double> values = draw<double>(kind, 3000, 5);
    Accumulator one_by_one{};
    for (const double value : values) one_by_one.add(value);

    std::reverse(values.begin(), values.end());
    Accumulator merged{};
    for (std::size_t first = 0; first < values.size(); first += 250) {
      Accumulator part{};
      accumulate(part, std::span<const double>(values).subspan(first, 250));
      Accumulator received{};
      deserialise(serialise(part), received);
      merged.merge(received);
    }
    EXPECT_TRUE(serialise(merged) == serialise(one_by_one));
    EXPECT_TRUE(same_bits(merged.round(), one_by_one.round()));
  }
}

TEST(Accumulator, SerialisedFormIsFixed) {
  Accumulator sum{};
  sum.add(-2);
  Serialised<1> expected{std::byte{'L'}, std::byte{'R'}, std::byte{1}, std::byte{1}, std::byte{24}};
  std::fill_n(expected.begin() + 144, 4, std::byte{0xff});  // digit 34 counts units
  expected[144] = std::byte{0xfe};
  EXPECT_TRUE(serialise(sum) == expected);

  sum = {};
  sum.add(-0.0);
  deserialise(serialise(sum), sum);
  EXPECT_TRUE(same_bits(sum.round(), -0.0));
}

/// Runs of bytes in hexadecimal, each at its offset. All other bytes are zero.
using StoredBytes = std::vector<std::pair<std::size_t, std::string>>;

template <int Factors>
void expect_stored_as(const BasicAccumulator<Factors>& sum, const StoredBytes& runs) {
  Serialised<Factors> bytes{};
  for (const auto& [offset, hex] : runs) {
    for (std::size_t i = 0; i < hex.size() / 2; ++i) {
      bytes.at(offset + i) = static_cast<std::byte>(std::stoi(hex.substr(2 * i, 2), nullptr, 16));
    }
  }
  BasicAccumulator<Factors> opened{};
  deserialise(bytes, opened);
  EXPECT_TRUE(same_bits(opened.round(), sum.round())) << runs[0].second;
  EXPECT_TRUE(serialise(opened) == serialise(sum)) << runs[0].second;
  EXPECT_TRUE(serialise(sum) == bytes) << runs[0].second;
}

// These bytes were worked out from the format in docs/reduce.md. Every later release must still open them.
TEST(Accumulator, OpensVersion1) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  Accumulator values{};
  ProductAccumulator products{};
  expect_stored_as(values, {{0, "4c52010100000000"}});
  expect_stored_as(products, {{0, "4c52010200000000"}});

  for (const double term : {0x1p-1074, -0.1, 1e300}) values.add(term);
  expect_stored_as(
      values, {{0, "4c52010118000000"}, {8, "00400000"}, {136, "00666666666666e6"}, {260, "00009c7500883ce418000000"}});
  products.add_product(0x1p-1074, 0x1p-1074);
  products.add_product(-0.1, 3);
  products.add_product(1e300, 1e300);
  expect_stored_as(
      products,
      {{0, "4c52010218000000"}, {8, "00000010"}, {272, "00323333333333b3"}, {516, "10f707f6167efdfba6505cce3b020000"}});

  const std::pair<double, std::string> without_digits[] = {{std::numeric_limits<double>::quiet_NaN(), "01"},
                                                           {kInfinity, "02"},
                                                           {-kInfinity, "04"},
                                                           {-0.0, "08"},
                                                           {0.0, "18"}};
  for (const auto& [term, state] : without_digits) {
    values = {};
    products = {};
    values.add(term);
    products.add(term);
    expect_stored_as(values, {{0, "4c520101" + state}});
    expect_stored_as(products, {{0, "4c520102" + state}});
  }
}

TEST(Accumulator, RefusesNullAndMisalignedArrays) {
  const double storage[3] = {};
  const auto* misaligned = reinterpret_cast<const double*>(reinterpret_cast<const char*>(storage) + 4);
  const double* no_values = nullptr;
  const std::byte* no_bytes = nullptr;
  Accumulator sum{};
  EXPECT_THROW(accumulate(sum, std::span(misaligned, 2)), std::invalid_argument);
  EXPECT_THROW(accumulate(sum, std::span(no_values, 2)), std::invalid_argument);
  EXPECT_THROW(deserialise(std::span(no_bytes, sizeof(Serialised<1>)), sum), std::invalid_argument);
  accumulate(sum, std::span<const double>());
  EXPECT_TRUE(serialise(sum) == serialise(Accumulator{}));
}

TEST(Accumulator, RefusesBytesItCouldNotHaveWritten) {
  Accumulator sum{};
  sum.add(3);
  const Serialised<1> good = serialise(sum);
  EXPECT_THROW(deserialise(std::span(good).first(283), sum), std::invalid_argument);
  EXPECT_THROW(deserialise(serialise(ProductAccumulator{}), sum), std::invalid_argument);
  for (const std::size_t damaged : {0, 2, 4, 7, 283}) {
    Serialised<1> bytes = good;
    bytes[damaged] ^= std::byte{0x41};
    EXPECT_THROW(deserialise(bytes, sum), std::invalid_argument) << "byte " << damaged;
  }
  EXPECT_EQ(sum.round(), 3);
}

}  // namespace
}  // namespace lockstep::reduce::test
