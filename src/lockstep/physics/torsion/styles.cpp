#include "lockstep/physics/torsion/styles.hpp"

#include <cmath>

#include "lockstep/physics/describe.hpp"
#include "lockstep/physics/torsion/twist.hpp"
#include "lockstep/physics/zero.hpp"

namespace lockstep {
namespace {

constexpr int kMostHarmonics = 64;

class TorsionSum {
 public:
  /// amplitude cos(n phi - phase), with the phase in degrees
  void add_cosine(double amplitude, double n, double phase = 0) {
    if (amplitude == 0) return;
    const double angle = std::fmod(phase, 360) / 180 * kHalfTurn;
    if (n == 0) {
      fields[TorsionForm::kMean] += amplitude * math::kernel_cos(angle);
      return;
    }
    const auto field = TorsionForm::kFirstHarmonic + 2 * (static_cast<std::size_t>(n) - 1);
    if (fields.size() < field + 2) fields.resize(field + 2);
    fields[field] += amplitude * math::kernel_cos(angle);
    fields[field + 1] += amplitude * math::kernel_sin(angle);
  }

  /// height (1 + cos(n phi - phase))
  void add_barrier(double height, double n, double phase) {
    add_cosine(height, 0);
    add_cosine(height, n, phase);
  }

  /// The sum over p of factors[p] cos^p phi
  void add_powers(Coefficients factors) {
    for (int power = 0; power < static_cast<int>(factors.size()); ++power) {
      double binomial = 1;
      for (int k = 0; k <= power; ++k) {
        add_cosine(std::ldexp(factors[power] * binomial, -power), std::abs(power - 2 * k));
        binomial = binomial * (power - k) / (k + 1);
      }
    }
  }

  std::vector<double> fields = std::vector<double>(TorsionForm::kFirstHarmonic);
};

constexpr std::string_view kBadMultiplicity = "the multiplicity n must be a whole number from 0 to 64";

bool is_multiplicity(double n) { return n >= 0 && n <= kMostHarmonics && n == std::floor(n); }

/// u = K (1 + d cos(n phi))
struct HarmonicDihedral {
  static constexpr std::string_view kName = "harmonic";
  static constexpr std::array<Coefficient, 3> kCoefficients{{{"K"}, {"d"}, {"n"}}};

  static std::string_view fault(Coefficients c, double /*cutoff*/) {
    if (std::abs(c[1]) != 1) return "the sign d must be 1 or -1";
    return is_multiplicity(c[2]) ? "" : kBadMultiplicity;
  }

  static void add(Coefficients c, TorsionSum& sum) {
    sum.add_cosine(c[0], 0);
    sum.add_cosine(c[0] * c[1], c[2]);
  }
};

struct CvffImproper : HarmonicDihedral {
  static constexpr std::string_view kName = "cvff";
};

/// u = K1 / 2 (1 + cos phi) + K2 / 2 (1 - cos 2 phi) + K3 / 2 (1 + cos 3 phi) + K4 / 2 (1 - cos 4 phi)
struct OplsDihedral {
  static constexpr std::string_view kName = "opls";
  static constexpr std::array<Coefficient, 4> kCoefficients{{{"K1"}, {"K2"}, {"K3"}, {"K4"}}};

  static void add(Coefficients c, TorsionSum& sum) {
    for (int n = 1; n <= 4; ++n) {
      sum.add_cosine(c[n - 1] / 2, 0);
      sum.add_cosine(c[n - 1] / (n % 2 == 1 ? 2 : -2), n);
    }
  }
};

/// u = A1 + A2 cos phi + ... + A5 cos^4 phi
struct MultiHarmonicDihedral {
  static constexpr std::string_view kName = "multi/harmonic";
  static constexpr std::array<Coefficient, 5> kCoefficients{{{"A1"}, {"A2"}, {"A3"}, {"A4"}, {"A5"}}};

  static void add(Coefficients c, TorsionSum& sum) { sum.add_powers(c); }
};

/// The same with n terms.
struct NHarmonicDihedral {
  static constexpr std::string_view kName = "nharmonic";
  static constexpr std::array<Coefficient, 3> kCoefficients{{{"n"}, {"A"}, {kRepeats}}};

  static std::string_view fault(Coefficients c, double /*cutoff*/) {
    return c[0] <= kMostHarmonics ? "" : "there can be at most 64 terms";
  }

  static void add(Coefficients c, TorsionSum& sum) { sum.add_powers(c.subspan(1)); }
};

/// u = the sum of m terms K (1 + cos(n phi - d))
struct FourierDihedral {
  static constexpr std::string_view kName = "fourier";
  static constexpr std::array<Coefficient, 5> kCoefficients{{{"m"}, {"K"}, {"n"}, {"d"}, {kRepeats}}};

  static std::string_view fault(Coefficients c, double /*cutoff*/) {
    for (std::size_t term = 1; term < c.size(); term += 3) {
      if (!is_multiplicity(c[term + 1])) return kBadMultiplicity;
    }
    return "";
  }

  static void add(Coefficients c, TorsionSum& sum) {
    for (std::size_t term = 1; term < c.size(); term += 3) sum.add_barrier(c[term], c[term + 1], c[term + 2]);
  }
};

/// One such term.
struct CharmmDihedral {
  static constexpr std::string_view kName = "charmm";
  static constexpr std::array<Coefficient, 4> kCoefficients{{{"K"}, {"n"}, {"d"}, {"weight"}}};

  static std::string_view fault(Coefficients c, double /*cutoff*/) {
    if (c[3] != 0) return "only the weight 0 is supported; give the weight of the two ends with `special_bonds`";
    return is_multiplicity(c[1]) ? "" : kBadMultiplicity;
  }

  static void add(Coefficients c, TorsionSum& sum) { sum.add_barrier(c[0], c[1], c[2]); }
};

/// u = K (|phi| - chi0)^2, with chi0 given in degrees
struct HarmonicImproper {
  static constexpr std::string_view kName = "harmonic";
  static constexpr std::array<Coefficient, 2> kCoefficients{{{"K"}, {"chi0"}}};

  static void add(Coefficients c, TorsionSum& sum) {
    sum.fields[TorsionForm::kStiffness] = c[0];
    sum.fields[TorsionForm::kRestAngle] = c[1] / 180 * kHalfTurn;
  }
};

struct ZeroTorsion : Zero {
  static void add(Coefficients /*c*/, TorsionSum& /*sum*/) {}
};

using DihedralStyles = TypeList<HarmonicDihedral, OplsDihedral, MultiHarmonicDihedral, NHarmonicDihedral,
                                FourierDihedral, CharmmDihedral, ZeroTorsion>;
using ImproperStyles = TypeList<HarmonicImproper, CvffImproper, ZeroTorsion>;

constexpr auto kDihedralStyles = describe(DihedralStyles{});
constexpr auto kImproperStyles = describe(ImproperStyles{});

}  // namespace

std::span<const StyleInfo> dihedral_styles() { return kDihedralStyles; }

std::span<const StyleInfo> improper_styles() { return kImproperStyles; }

std::vector<double> torsion_fields(const StyleInfo& style, Coefficients values) {
  TorsionSum sum;
  const auto add = [&](auto tag) { decltype(tag)::Type::add(values, sum); };
  for (int index = 0; index < std::ssize(kDihedralStyles); ++index) {
    if (&kDihedralStyles[index] == &style) DihedralStyles::visit_on_host(index, add);
  }
  for (int index = 0; index < std::ssize(kImproperStyles); ++index) {
    if (&kImproperStyles[index] == &style) ImproperStyles::visit_on_host(index, add);
  }
  return sum.fields;
}

}  // namespace lockstep
