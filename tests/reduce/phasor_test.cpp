// Phasor sums: the stated error bound against MPFR, and the same bits at every site and in every order.
#include <algorithm>
#include <cmath>
#include <limits>

#include "support/oracle.hpp"
#include "support/samples.hpp"
#include "support/site.hpp"

namespace lockstep::reduce::test {
namespace {

template <class Real>
struct Problem {
  Problem(std::size_t elements, std::size_t direction_count, double reach)
      : positions(draw<Real>(Sample::uniform, 3 * elements, 1)),
        directions(draw<Real>(Sample::uniform, 3 * direction_count, 2)) {
    for (Real& each : positions) each *= static_cast<Real>(reach);
  }

  [[nodiscard]] std::size_t groups() const { return offsets.empty() ? 1 : offsets.size() - 1; }
  [[nodiscard]] std::size_t sums() const { return groups() * directions.size() / 3; }

  std::vector<Real> positions;
  std::vector<Real> directions;
  std::vector<std::uint64_t> offsets;
  std::vector<Real> weights;
};

/// The sine and cosine of the exact phase, to the precision of a long double.
Phasor<long double> exact_phasor(const double (&r)[3], const double (&x)[3]) {
  MPFR_DECL_INIT(phase, 256);
  MPFR_DECL_INIT(term, 106);
  MPFR_DECL_INIT(sin, 64);
  MPFR_DECL_INIT(cos, 64);
  mpfr_set_zero(phase, 1);
  for (int k = 0; k < 3; ++k) {
    mpfr_set_d(term, r[k], MPFR_RNDN);
    mpfr_mul_d(term, term, x[k], MPFR_RNDN);
    mpfr_add(phase, phase, term, MPFR_RNDN);
  }
  mpfr_sin_cos(sin, cos, phase, MPFR_RNDN);
  return {mpfr_get_ld(sin, MPFR_RNDN), mpfr_get_ld(cos, MPFR_RNDN)};
}

template <class Real>
void expect_within_bound(const Problem<Real>& problem, const std::vector<Phasor<Real>>& results) {
  constexpr double kPerTerm = sizeof(Real) == sizeof(float) ? 6e-7 : 1.2e-15;
  for (std::size_t index = 0; index < results.size(); ++index) {
    const std::size_t group = index % problem.groups();
    const Real* direction = &problem.directions[index / problem.groups() * 3];
    const double r[] = {direction[0], direction[1], direction[2]};
    const std::size_t begin = problem.offsets.empty() ? 0 : problem.offsets[group];
    const std::size_t end = problem.offsets.empty() ? problem.positions.size() / 3 : problem.offsets[group + 1];
    Phasor<long double> exact{};
    double heaviest = 0;
    double reach = 0;
    for (std::size_t i = begin; i < end; ++i) {
      const double x[] = {problem.positions[3 * i], problem.positions[3 * i + 1], problem.positions[3 * i + 2]};
      const double weight = problem.weights.empty() ? 1 : problem.weights[i];
      const Phasor<long double> term = exact_phasor(r, x);
      exact = {exact.sin + weight * term.sin, exact.cos + weight * term.cos};
      heaviest = std::max(heaviest, std::abs(weight));
      reach = std::max(reach, std::abs(r[0] * x[0]) + std::abs(r[1] * x[1]) + std::abs(r[2] * x[2]));
    }
    const double bound = static_cast<double>(end - begin) * heaviest * (kPerTerm + 6e-16 * reach);
    ASSERT_LE(std::max(std::abs(results[index].sin - exact.sin), std::abs(results[index].cos - exact.cos)), bound)
        << "sum " << index;
  }
}

template <class Real>
void expect_same(const std::vector<Phasor<Real>>& actual, const std::vector<Phasor<Real>>& expected) {
  for (std::size_t i = 0; i < expected.size(); ++i) {
    ASSERT_TRUE(same_bits({actual[i].sin, actual[i].cos}, {expected[i].sin, expected[i].cos})) << "sum " << i;
  }
}

class Phasors : public SiteTest {
 protected:
  template <class Real>
  std::vector<Phasor<Real>> solve(const Problem<Real>& problem) {
    const Buffer<Real> positions = put(problem.positions);
    const Buffer<Real> directions = put(problem.directions);
    const Buffer<std::uint64_t> offsets = put(problem.offsets);
    const Buffer<Real> weights = put(problem.weights);
    const Buffer<Phasor<Real>> results = put(std::vector(problem.sums(), Phasor<Real>{-77, -77}));
    phasor_sums(
        PhasorBatch<Real>{interleaved<3>(positions), interleaved<3>(directions), offsets.span(), weights.span()},
        results.span());
    return results.read();
  }

  template <class Real>
  void check_bounds() {
    for (const double reach : {1.0, 1e3, 1e6}) {
      // One term to a sum, so that no error can hide in an average.
      const Problem<Real> single(1, 3000, reach);
      expect_within_bound(single, solve(single));
      Problem<Real> ragged(700, 3, reach);
      ragged.offsets = {3, 3, 4, 260, 261, 700};
      expect_within_bound(ragged, solve(ragged));
      for (const Sample kind : {Sample::uniform, Sample::wide}) {
        ragged.weights = draw<Real>(kind, 700, 3);
        expect_within_bound(ragged, solve(ragged));
      }
    }
  }

  template <class Real>
  void check_bits(std::size_t elements, std::size_t directions, std::size_t groups) {
    Problem<Real> problem(elements, directions, 1e4);
    problem.weights = draw<Real>(Sample::uniform, elements, 3);
    for (std::size_t g = 0; g <= groups; ++g) problem.offsets.push_back(elements * g * g / (groups * groups));
    std::vector<Phasor<Real>> reference(problem.sums());
    reduce::phasor_sums(PhasorBatch<Real>{interleaved<3>(problem.positions), interleaved<3>(problem.directions),
                                          problem.offsets, problem.weights},
                        reference, {1, InstructionSet::portable});
    for (std::size_t g = 0; g < groups; ++g) {
      // Another order within each group.
      const auto begin = static_cast<std::ptrdiff_t>(problem.offsets[g]);
      const auto end = static_cast<std::ptrdiff_t>(problem.offsets[g + 1]);
      const std::ptrdiff_t middle = (begin + end) / 2;
      const auto at = problem.positions.begin();
      std::rotate(at + 3 * begin, at + 3 * middle, at + 3 * end);
      std::rotate(problem.weights.begin() + begin, problem.weights.begin() + middle, problem.weights.begin() + end);
    }
    expect_same(solve(problem), reference);
  }
};

TEST_P(Phasors, StayWithinTheStatedBound) {
  check_bounds<float>();
  check_bounds<double>();
}

TEST_P(Phasors, HaveTheSameBitsEverywhereAndInAnyOrder) {
  for (const auto& [elements, directions, groups] :
       {std::array<std::size_t, 3>{5000, 1, 1}, {700, 37, 5}, {300, 1100, 3}, {400, 2500, 61}}) {
    check_bits<float>(elements, directions, groups);
    check_bits<double>(elements, directions, groups);
  }
}

TEST_P(Phasors, TermsInPhaseAddUpExactly) {
  Problem<float> problem(100'000, 1, 0);
  EXPECT_TRUE(same_bits({solve(problem)[0].sin, solve(problem)[0].cos}, {0, 100'000}));
  problem.weights.assign(100'000, -0x1p100F);
  EXPECT_TRUE(same_bits(solve(problem)[0].cos, -0x1p100 * 100'000));
}

TEST_P(Phasors, NonFiniteInputsSpoilOnlyTheirOwnSums) {
  Problem<double> problem(4, 2, 1);
  problem.offsets = {0, 1, 2, 3, 4};
  problem.weights = {1, 1, std::numeric_limits<double>::quiet_NaN(), 1};
  problem.positions[3] = std::numeric_limits<double>::infinity();
  problem.positions[9] = 1e30;
  problem.directions[5] = std::numeric_limits<double>::quiet_NaN();
  const auto results = solve(problem);
  for (std::size_t i = 0; i < results.size(); ++i) EXPECT_EQ(std::isnan(results[i].sin), i != 0) << "sum " << i;
}

// A GPU's float32 arithmetic makes such NaNs, and so does filling memory with 0xff.
TEST_P(Phasors, NansWithAFullPayloadSpoilTheirSums) {
  const auto check = [&]<class Real>(Real nan) {
    for (std::size_t k = 0; k < 4; ++k) {
      Problem<Real> problem(2, 1, 1);
      problem.weights = {1, 1};
      (k < 3 ? problem.positions[k] : problem.weights[0]) = nan;
      const Phasor<Real> result = solve(problem)[0];
      EXPECT_TRUE(std::isnan(result.sin) && std::isnan(result.cos)) << sizeof(Real) << "-byte reals, input " << k;
    }
  };
  check(detail::reinterpret_bits<float>(std::uint32_t{0x7fffffff}));
  check(detail::reinterpret_bits<double>(~std::uint64_t{0}));
}

TEST_P(Phasors, EmptyAndMalformedBatches) {
  EXPECT_TRUE(same_bits(solve(Problem<double>(0, 1, 1))[0].cos, 0.0));
  EXPECT_TRUE(solve(Problem<double>(5, 0, 1)).empty());
  Problem<double> problem(5, 1, 1);
  problem.offsets = {0, 6};
  if (GetParam().gpu) {
    EXPECT_TRUE(std::isnan(solve(problem)[0].cos));
  } else {
    EXPECT_THROW(solve(problem), std::invalid_argument);
  }
  problem.offsets = {};
  problem.weights = {1};
  EXPECT_THROW(solve(problem), std::invalid_argument);
}

LOCKSTEP_TEST_AT_EVERY_SITE(Phasors);

}  // namespace
}  // namespace lockstep::reduce::test
