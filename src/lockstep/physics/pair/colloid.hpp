#pragma once

#include "lockstep/physics/potential.hpp"

namespace lockstep {

/// Lennard-Jones integrated over two spheres, either of which may be a point (Everaers and Ejtehadi, 2003).
/// Spheres that overlap give NaN.
struct Colloid {
  static constexpr std::string_view kName = "colloid";
  static constexpr std::array<Coefficient, 4> kCoefficients{{
      {.name = "A", .energy_power = 1, .mixes_as = MixesAs::energy},
      {.name = "sigma", .length_power = 1, .mixes_as = MixesAs::length},
      {.name = "d1", .length_power = 1, .mixes_as = MixesAs::length},
      {.name = "d2", .length_power = 1, .mixes_as = MixesAs::length},
  }};

  template <class T>
  struct Potential {
    T hamaker;
    T sigma_6;
    T large;  ///< the radii
    T small;

    LOCKSTEP_INLINE Interaction<T> operator()(T distance_squared) const {
      Interaction<T> result = between_points(distance_squared);
      const auto take = [&](auto chosen, const Interaction<T>& other) LOCKSTEP_LAMBDA {
        result = {chosen ? other.force_over_distance : result.force_over_distance,
                  chosen ? other.energy : result.energy};
      };
      if (!math::any(large > T{})) return result;
      take(large > T{}, with_a_point(distance_squared));
      if (math::any(small > T{})) take(small > T{}, between_spheres(distance_squared));
      take(distance_squared <= (large + small) * (large + small), {math::splat<T>(NAN), math::splat<T>(NAN)});
      return result;
    }

    LOCKSTEP_INLINE Interaction<T> between_points(T square) const {
      using Real = ElementOf<T>;
      const T inverse_2 = math::reciprocal(square);
      const T ratio = sigma_6 * (inverse_2 * inverse_2 * inverse_2);
      const T scale = hamaker * ratio * static_cast<Real>(1.0 / 36);
      return {scale * (ratio * Real{12} - Real{6}) * inverse_2, scale * (ratio - Real{1})};
    }

    LOCKSTEP_INLINE Interaction<T> with_a_point(T square) const {
      using Real = ElementOf<T>;
      const T a2 = large * large;
      const T inverse = math::reciprocal(square - a2);
      const T x = square * inverse;
      const T y = a2 * inverse;
      const T cube = inverse * inverse * inverse;
      const T scale = hamaker * (a2 * large) * math::sqrt(sigma_6) * cube * static_cast<Real>(2.0 / 9);
      const T core = sigma_6 * cube * static_cast<Real>(1.0 / 15);
      const T shape = y * y * (y * Real{5} + x * Real{45}) + x * x * (y * Real{63} + x * Real{15});
      const T growth = y * (y * Real{45} + x * Real{126}) + x * x * Real{45};
      return {scale * inverse * (core * (shape * Real{18} - growth * Real{2}) - Real{6}),
              scale * (core * shape - Real{1})};
    }

    LOCKSTEP_INLINE Interaction<T> between_spheres(T square) const {
      using Real = ElementOf<T>;
      const T distance = math::sqrt(square);
      const T inverse = math::reciprocal(distance);
      const T product = large * small;
      T repulsion{};
      T slope{};
      // One of the four terms of the repulsion, with `offset` and `cross` of the signs that it needs.
      const auto add = [&](T offset, T cross) LOCKSTEP_LAMBDA {
        const T near = math::reciprocal(distance + offset);
        const T near_2 = near * near;
        const T near_5 = (cross > T{} ? near : -near) * (near_2 * near_2);
        repulsion += near_5 * (Real{1} + near * (offset * Real{5} + near * cross * Real{30}));
        slope -= near_5 * near * (Real{5} + near * (offset * Real{30} + near * cross * Real{210}));
      };
      add(-(large + small), product);
      add(large + small, product);
      add(large - small, -product);
      add(small - large, -product);
      const T scale = sigma_6 * inverse * static_cast<Real>(1.0 / 37800);

      const T outer = math::reciprocal(square - (large + small) * (large + small));
      const T inner = math::reciprocal(square - (large - small) * (large - small));
      const T both = product * outer * inner;
      const T attraction = product * Real{2} * (outer + inner) + math::kernel_log(inner / outer);
      return {hamaker * (scale * (repulsion * inverse - slope) * inverse -
                         both * both * product * static_cast<Real>(32.0 / 3)),
              hamaker * (scale * repulsion - attraction * static_cast<Real>(1.0 / 6))};
    }
  };

  static Potential<double> make(Coefficients c, double /*cutoff*/) {
    const double cube = c[1] * c[1] * c[1];
    return {c[0], cube * cube, (c[2] > c[3] ? c[2] : c[3]) / 2, (c[2] > c[3] ? c[3] : c[2]) / 2};
  }

  /// Between points the well is A / 144 deep, and between spheres far deeper.
  static Magnitudes magnitudes(Coefficients c, double /*cutoff*/) {
    if (c[0] == 0 || c[1] == 0) return {};
    const double force = math::abs(c[0] / c[1]);
    return {math::abs(c[1]), force / 144, force};
  }

  static std::string_view fault(Coefficients c, double /*cutoff*/) {
    return c[2] < 0 || c[3] < 0 ? "the diameters must not be negative" : "";
  }
};

}  // namespace lockstep
