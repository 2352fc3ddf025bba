// Component sums, masked sums and the masked set.
#include <limits>
#include <random>

#include "support/oracle.hpp"
#include "support/samples.hpp"
#include "support/site.hpp"

namespace lockstep::reduce::test {
namespace {

constexpr std::int32_t kGroupBit = 4;

std::vector<std::int32_t> mask_words(std::size_t length) {
  std::mt19937 engine(length);
  std::vector<std::int32_t> words(length);
  for (std::int32_t& word : words) word = static_cast<std::int32_t>(engine());
  return words;
}

class ComponentSums : public SiteTest {
 protected:
  /// `x` views a copy of `values` that starts at `base`.
  template <class Real, std::size_t K>
  void check_view(const Components<Real, K>& x, const Real* base, const std::vector<Real>& values) {
    const std::vector<std::int32_t> words = mask_words(x.size);
    const Buffer<std::int32_t> mask = put(words);
    const auto sums = component_sums(x);
    const auto masked = masked_sums(x, Mask{mask.span(), kGroupBit});
    const auto means = masked_means(x, Mask{mask.span(), kGroupBit});
    for (std::size_t k = 0; k < K; ++k) {
      ExactSum all;
      ExactSum selected;
      std::uint64_t count = 0;
      for (std::size_t i = 0; i < x.size; ++i) {
        const Real value = values[x.data[k] - base + i * x.stride];
        all.add(value);
        if ((words[i] & kGroupBit) == 0) continue;
        selected.add(value);
        ++count;
      }
      EXPECT_TRUE(same_bits(sums[k], all.round<Real>()));
      EXPECT_TRUE(same_bits(masked.values[k], selected.round<Real>()));
      EXPECT_TRUE(same_bits(means.values[k], selected.mean<Real>(count)));
      EXPECT_TRUE(masked.count == count && means.count == count) << masked.count << " for " << count;
    }
  }

  template <class Real>
  void check(Sample kind, std::size_t n) {
    SCOPED_TRACE(::testing::Message() << "sample " << static_cast<int>(kind) << ", length " << n);
    const std::vector<Real> values = draw<Real>(kind, 4 * n, n);
    const Buffer<Real> buffer = put(values);
    const std::span<Real> all = buffer.span();
    check_view(interleaved<2>(all.last(2 * n)), all.data(), values);
    check_view(interleaved<3>(all.first(3 * n)), all.data(), values);
    check_view(interleaved<4>(all), all.data(), values);
    check_view(interleaved<3, 4>(all), all.data(), values);
    check_view(separate(all.last(n)), all.data(), values);
    check_view(separate(all.last(n), all.first(n), all.subspan(n, n)), all.data(), values);
  }
};

TEST_P(ComponentSums, MatchMpfrOnEveryKindOfData) {
  for (const Sample kind : kSamples) {
    check<float>(kind, 1100);
    check<double>(kind, 1100);
  }
}

TEST_P(ComponentSums, ManyLengths) {
  for (const std::size_t length : {0, 1, 2, 33, 1023, 1024, 1025, 8200}) {
    check<float>(Sample::mean_removed, length);
    check<double>(Sample::mean_removed, length);
  }
}

TEST_P(ComponentSums, CountAcrossThreads) {
  const std::vector<float> values = draw<float>(Sample::uniform, 400'000, 1);
  const Buffer<float> buffer = put(values);
  check_view(interleaved<2>(buffer), buffer.data(), values);
}

TEST_P(ComponentSums, EntriesOutsideTheMaskDoNotCount) {
  const Buffer<double> x = put(std::vector{std::numeric_limits<double>::quiet_NaN(), -0.0, 1.0});
  const Buffer<std::int32_t> words = put(std::vector<std::int32_t>{1, 2, 1});
  EXPECT_TRUE(same_bits(masked_sums(separate(x), Mask{words.span(), 2}).values[0], -0.0));
  const auto none = masked_sums(separate(x), Mask{words.span(), 8});
  EXPECT_TRUE(same_bits(none.values[0], 0.0));
  EXPECT_EQ(none.count, 0U);
}

TEST_P(ComponentSums, MaskedSetTouchesOnlyChosenComponentsOfSelectedEntries) {
  const auto check_set = [&]<class Real>(std::size_t n, std::array<Real, 3> values) {
    std::vector<Real> expected = draw<Real>(Sample::uniform, 3 * n, 1);
    const std::vector<std::int32_t> words = mask_words(n);
    const Buffer<Real> forces = put(expected);
    const Buffer<std::int32_t> mask = put(words);
    masked_set(interleaved<3>(forces), Mask{mask.span(), kGroupBit}, values, {true, false, true});
    for (std::size_t i = 0; i < n; ++i) {
      if ((words[i] & kGroupBit) == 0) continue;
      expected[3 * i] = values[0];
      expected[3 * i + 2] = values[2];
    }
    EXPECT_TRUE(forces.read() == expected);
  };
  check_set(0, std::array{5.0, 6.0, 7.0});
  check_set(1001, std::array{5.0, 6.0, 7.0});
  check_set(300'001, std::array{5.0F, 6.0F, 7.0F});
}

TEST_P(ComponentSums, RefuseBadArguments) {
  const Buffer<double> x = put(std::vector(4, 1.0));
  const Buffer<std::int32_t> words = put(std::vector<std::int32_t>(3, 1));
  EXPECT_THROW(interleaved<3>(x), std::invalid_argument);
  EXPECT_THROW(separate(x, x.span().first(3)), std::invalid_argument);
  EXPECT_THROW(masked_sums(separate(x), Mask{words.span(), 1}), std::invalid_argument);
  EXPECT_THROW(masked_set(separate(x), Mask{words.span(), 1}, {2.0}, {true}), std::invalid_argument);
}

LOCKSTEP_TEST_AT_EVERY_SITE(ComponentSums);

}  // namespace
}  // namespace lockstep::reduce::test
