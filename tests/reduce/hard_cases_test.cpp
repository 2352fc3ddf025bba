// The files of hard inputs with exact answers.
#include <algorithm>
#include <cstdlib>
#include <random>

#include "support/case_file.hpp"
#include "support/oracle.hpp"
#include "support/site.hpp"

namespace lockstep::reduce::test {
namespace {

enum class Operation { sum, dot, nrm2 };

class HardCases : public SiteTest {
 protected:
  void check_file(const std::string& file, Operation operation) {
    const auto cases = read_cases(file, operation == Operation::dot);
    if (!cases) GTEST_SKIP() << file << " was not found; set LOCKSTEP_SHARED";
    ASSERT_FALSE(cases->empty());
    operation_ = operation;
    for (const Case& each : *cases) {
      SCOPED_TRACE(each.name);
      each.single ? check<float>(each) : check<double>(each);
    }
    RecordProperty("cases", static_cast<int>(cases->size()));
  }

 private:
  template <class Real>
  void check(const Case& hard) {
    const bool huge = hard.name.starts_with("huge_");
    if (huge || hard.name.starts_with("long_")) {
      check_repeats<Real>(hard, huge);
      if (huge || !whole_lengths()) return;
    }
    std::vector<Real> x;
    std::vector<Real> y;
    for (const Repeat& repeat : hard.repeats) {
      x.insert(x.end(), repeat.count, static_cast<Real>(repeat.x));
      if (operation_ == Operation::dot) y.insert(y.end(), repeat.count, static_cast<Real>(repeat.y));
    }
    EXPECT_TRUE(same_bits(apply<Real>(put(x), put(y)), hard.expected));
    if (hard.repeats.size() < 2) return;
    // Equal seeds give x and y the same permutation.
    std::shuffle(x.begin(), x.end(), std::mt19937_64(x.size()));
    std::shuffle(y.begin(), y.end(), std::mt19937_64(x.size()));
    const Buffer<Real> xs = put(x);
    const Buffer<Real> ys = put(y);
    EXPECT_TRUE(same_bits(apply<Real>(xs, ys), hard.expected)) << "shuffled";
    EXPECT_TRUE(same_bits(round<Real>(accumulated(xs, ys)), hard.expected)) << "through an accumulator";
  }

  /// Each repeat is a zero stride. One host thread would take minutes over billions of terms, so unless told otherwise
  /// it adds a part of the repeat and builds up the rest by merging.
  template <class Real>
  void check_repeats(const Case& hard, bool huge) {
    constexpr std::uint64_t kPart = 1 << 19;
    ProductAccumulator total{};
    for (const Repeat& repeat : hard.repeats) {
      const Buffer<Real> pair = put(std::vector{static_cast<Real>(repeat.x), static_cast<Real>(repeat.y)});
      const auto add = [&](std::uint64_t count) {
        return accumulated(Strided{pair.data(), count, 0}, Strided{pair.data() + 1, count, 0});
      };
      if (whole_lengths() || (!huge && GetParam().host.threads > 1)) {
        total.merge(add(repeat.count));
        continue;
      }
      const ProductAccumulator part = add(kPart);
      for (std::uint64_t i = 0; i < repeat.count / kPart; ++i) total.merge(part);
      total.merge(add(repeat.count % kPart));
    }
    EXPECT_TRUE(same_bits(round<Real>(total), hard.expected)) << "by zero strides";
  }

  static bool whole_lengths() { return GetParam().gpu || std::getenv("LOCKSTEP_LONG_TESTS") != nullptr; }

  template <class Real>
  Real apply(const Buffer<Real>& x, const Buffer<Real>& y) {
    if (operation_ == Operation::sum) return sum(x);
    return operation_ == Operation::dot ? dot(x, y) : nrm2(x);
  }

  template <class Vector>
  ProductAccumulator accumulated(const Vector& x, const Vector& y) {
    ProductAccumulator total{};
    if (operation_ == Operation::sum) accumulate(total, x);
    if (operation_ == Operation::dot) accumulate_products(total, x, y);
    if (operation_ == Operation::nrm2) accumulate_squares(total, x);
    return total;
  }

  template <class Real>
  [[nodiscard]] Real round(const ProductAccumulator& total) const {
    return operation_ == Operation::nrm2 ? total.round_sqrt<Real>() : total.round<Real>();
  }

  Operation operation_ = Operation::sum;
};

TEST_P(HardCases, Sum) { check_file("sum_cases.txt", Operation::sum); }
TEST_P(HardCases, Dot) { check_file("dot_cases.txt", Operation::dot); }
TEST_P(HardCases, Nrm2) { check_file("nrm2_cases.txt", Operation::nrm2); }

LOCKSTEP_TEST_AT_EVERY_SITE(HardCases);

}  // namespace
}  // namespace lockstep::reduce::test
