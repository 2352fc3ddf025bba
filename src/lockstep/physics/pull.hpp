#pragma once

#include "lockstep/physics/potential.hpp"

namespace lockstep {

/// As in LAMMPS, the force of an angle fades within this of a straight line, where it has no direction.
inline constexpr double kLeastSine = 0.001;

/// The slope of an energy against an angle's cosine, from that against the angle. For the gap, see Bending.
template <class T>
LOCKSTEP_INLINE T slope_against_cosine(T slope, T gap) {
  const T least = math::splat<T>(kLeastSine);
  const T sine = math::sqrt(gap * (math::splat<T>(2) - gap));
  return -slope * math::reciprocal(sine < least ? least : sine);
}

template <class T>
LOCKSTEP_INLINE Vec3<T> scaled(T factor, const Vec3<T>& v) {
  return {factor * v[0], factor * v[1], factor * v[2]};
}

/// A force between two atoms that need not lie along the line between them. The second atom gets its opposite.
template <class T>
struct Pull {
  Vec3<T> separation;  ///< of the first atom from the second
  Vec3<T> force;
  T energy;  ///< its share of the interaction's

  /// At least each component, and not finite if one of them is not.
  LOCKSTEP_INLINE T force_bound() const { return math::abs(force[0]) + math::abs(force[1]) + math::abs(force[2]); }

  /// As the second atom sees it, if `is_second`.
  LOCKSTEP_INLINE Pull seen_by(bool is_second) const {
    const T sign = math::splat<T>(is_second ? -1 : 1);
    return {scaled(sign, separation), scaled(sign, force), energy};
  }
};

/// The geometry of an angle, from the vectors between its vertex and its ends. Swapping the two changes no bit, and
/// negating both negates the pulls.
template <class T>
class Corner {
 public:
  LOCKSTEP_INLINE Corner(const Vec3<T>& first, const Vec3<T>& last)
      : arms_{first, last},
        inverse_{math::reciprocal(math::sqrt(math::norm_squared(first))),
                 math::reciprocal(math::sqrt(math::norm_squared(last)))} {
    const T dot = math::fma(first[2], last[2], math::fma(first[1], last[1], first[0] * last[0]));
    const T rough = dot * (inverse_[0] * inverse_[1]);
    const T one = math::splat<T>(1);
    cosine_ = rough > one ? one : (rough < -one ? -one : rough);
  }

  LOCKSTEP_INLINE T cosine() const { return cosine_; }

  /// 1 - |cosine|, from the chord between the arms' directions, or between one and the other's opposite.
  LOCKSTEP_INLINE T gap() const {
    const T turned = cosine_ < T{} ? -inverse_[1] : inverse_[1];
    Vec3<T> chord;
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) chord[axis] = arms_[0][axis] * inverse_[0] - arms_[1][axis] * turned;
    return math::norm_squared(chord) * math::splat<T>(0.5);
  }

  /// On the end of one arm, 0 or 1.
  LOCKSTEP_INLINE Pull<T> pull(int arm, const Bending<T>& bending) const {
    const Vec3<T>& own = arms_[arm];
    const Vec3<T>& other = arms_[1 - arm];
    const T along = bending.slope * cosine_ * (inverse_[arm] * inverse_[arm]);
    const T across = -bending.slope * (inverse_[0] * inverse_[1]);
    return {own,
            {math::fma(along, own[0], across * other[0]), math::fma(along, own[1], across * other[1]),
             math::fma(along, own[2], across * other[2])},
            bending.energy * math::splat<T>(0.5)};
  }

 private:
  Vec3<T> arms_[2];
  T inverse_[2];
  T cosine_;
};

}  // namespace lockstep
