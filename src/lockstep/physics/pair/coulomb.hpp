#pragma once

#include "lockstep/physics/pair/lj_cut.hpp"
#include "lockstep/physics/pair/yukawa.hpp"

namespace lockstep {

/// u = qi qj / r. The charges hold the constant and the dielectric.
struct CoulombCut {
  static constexpr std::string_view kName = "coul/cut";
  static constexpr PairForm kForm = PairForm::coulomb;
  static constexpr std::array<Coefficient, 0> kCoefficients{};

  template <class T>
  struct Potential {
    template <class Pair>
    LOCKSTEP_INLINE Interaction<T> operator()(T distance_squared, const Pair& pair) const {
      const T inverse = math::reciprocal(math::sqrt(distance_squared));
      const T product = pair.here * pair.there;
      const T energy = product == T{} ? T{} : product * inverse;
      return {product == T{} ? T{} : energy * (inverse * inverse), energy};
    }
  };

  static Potential<double> make(Coefficients /*c*/, double /*cutoff*/) { return {}; }
};

/// u = qi qj exp(-kappa r) / r
struct CoulombDebye {
  static constexpr std::string_view kName = "coul/debye";
  static constexpr PairForm kForm = PairForm::coulomb;
  static constexpr std::array<Coefficient, 0> kCoefficients{};
  static constexpr auto kSettings = Yukawa::kSettings;

  template <class T>
  struct Potential {
    T kappa;

    template <class Pair>
    LOCKSTEP_INLINE Interaction<T> operator()(T distance_squared, const Pair& pair) const {
      const T product = pair.here * pair.there;
      return Yukawa::Potential<T>{product, kappa}(product == T{} ? math::splat<T>(1) : distance_squared);
    }
  };

  static Potential<double> make(Coefficients c, double /*cutoff*/) { return {c[0]}; }
};

/// This and the next are lj/cut with one of the above laid over it.
struct LjAndCoulombCut {
  static constexpr std::string_view kName = "lj/cut/coul/cut";
  static constexpr PairForm kForm = PairForm::lj_and_coulomb;
  static constexpr std::array<Coefficient, 3> kCoefficients{{
      LjCut::kCoefficients[0],
      LjCut::kCoefficients[1],
      {.name = "coulomb_cutoff", .length_power = 1, .mixes_as = MixesAs::length, .role = Role::coulomb_cutoff},
  }};
  static constexpr std::array<Coefficient, 1> kSettings{kCoefficients[2]};
};

struct LjAndCoulombDebye {
  static constexpr std::string_view kName = "lj/cut/coul/debye";
  static constexpr PairForm kForm = PairForm::lj_and_coulomb;
  static constexpr auto kCoefficients = LjAndCoulombCut::kCoefficients;
  static constexpr std::array<Coefficient, 2> kSettings{Yukawa::kSettings[0], kCoefficients[2]};
};

}  // namespace lockstep
