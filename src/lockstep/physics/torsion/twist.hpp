#pragma once

// The force of a dihedral or an improper, in any style.

#include "lockstep/numerics/kernel_functions.hpp"
#include "lockstep/physics/pull.hpp"

namespace lockstep {

template <class T>
struct Twisting {
  T slope;  ///< of the energy against the angle
  T energy;
};

/// u = K (|phi| - phi0)^2 + mean + the sum over n of a_n cos(n phi) + b_n sin(n phi). The last have a field each.
struct TorsionForm {
  enum Field : int { kStiffness, kRestAngle, kMean, kFirstHarmonic };  // NOLINT(performance-enum-size): row numbers

  int harmonics;  ///< the highest n of any type
  bool has_well;  ///< some type has a K

  template <class T, class Fetch>
  LOCKSTEP_INLINE Twisting<T> operator()(const Fetch& fetch, T cosine, T sine) const {
    Twisting<T> sum{T{}, fetch(kMean)};
    const T twice_cosine = cosine + cosine;
    T now[2] = {cosine, sine};
    T before[2] = {math::splat<T>(1), T{}};
    T order = math::splat<T>(1);
    for (int field = kFirstHarmonic; field < kFirstHarmonic + 2 * harmonics; field += 2) {
      const T even = fetch(field);
      const T odd = fetch(field + 1);
      sum.energy = math::fma(even, now[0], math::fma(odd, now[1], sum.energy));
      sum.slope = math::fma(order, math::fma(odd, now[0], -(even * now[1])), sum.slope);
      LOCKSTEP_UNROLL
      for (int k = 0; k < 2; ++k) {
        const T next = math::fma(twice_cosine, now[k], -before[k]);
        before[k] = now[k];
        now[k] = next;
      }
      order += math::splat<T>(1);
    }
    if (!has_well) return sum;

    const T one = math::splat<T>(1);
    const T bend =
        math::kernel_acos(cosine, sine * sine * math::reciprocal(one + math::abs(cosine))) - fetch(kRestAngle);
    const T torque = fetch(kStiffness) * bend;
    // |phi| has a kink where the atoms lie in a plane. As in LAMMPS, the force passes through zero there.
    const T steep = sine * math::splat<T>(1 / kLeastSine);
    const T side = steep > one ? one : (steep < -one ? -one : steep);
    return {math::fma(torque + torque, side, sum.slope), math::fma(torque, bend, sum.energy)};
  }
};

/// The angle between the planes of atoms 1 2 3 and 2 3 4, which is 0 when 1 and 4 are on one side, and its gradient in
/// the form of Blondel and Karplus. It acts through three pulls: on 1 from 2, on 2 from 3, and on 4 from 3.
template <class T>
class Twist {
 public:
  /// The separations of the three pulls.
  LOCKSTEP_INLINE Twist(const Vec3<T>& first, const Vec3<T>& axis, const Vec3<T>& last)
      : arms_{first, last}, axis_(axis), normals_{cross(first, axis), cross(last, axis)} {
    const T axis_squared = math::norm_squared(axis);
    inverse_length_ = math::reciprocal(math::sqrt(axis_squared));
    length_ = axis_squared * inverse_length_;
    LOCKSTEP_UNROLL
    for (int side = 0; side < 2; ++side) {
      // Three atoms in a line span no plane, so near that the forces fade.
      const T least = math::norm_squared(arms_[side]) * axis_squared * math::splat<T>(kLeastSine * kLeastSine);
      const T area_squared = math::norm_squared(normals_[side]);
      inverse_areas_[side] = math::reciprocal(math::sqrt(area_squared < least ? least : area_squared));
    }
  }

  LOCKSTEP_INLINE T cosine() const { return dot(normals_[0], normals_[1]) * (inverse_areas_[0] * inverse_areas_[1]); }
  LOCKSTEP_INLINE T sine() const {
    return length_ * dot(normals_[0], arms_[1]) * (inverse_areas_[0] * inverse_areas_[1]);
  }

  /// On the first atom, or on the last.
  LOCKSTEP_INLINE Pull<T> outer_pull(bool is_last, const Twisting<T>& twisting) const {
    const T factor = (is_last ? -lever(1, twisting) : lever(0, twisting)) * length_;
    return {is_last ? arms_[1] : arms_[0], scaled(factor, is_last ? normals_[1] : normals_[0]), T{}};
  }

  /// It carries the energy.
  LOCKSTEP_INLINE Pull<T> middle_pull(const Twisting<T>& twisting) const {
    const T first = -lever(0, twisting) * (dot(arms_[0], axis_) * inverse_length_);
    const T last = lever(1, twisting) * (dot(arms_[1], axis_) * inverse_length_);
    const auto along = [&](int k) LOCKSTEP_LAMBDA { return math::fma(first, normals_[0][k], last * normals_[1][k]); };
    return {axis_, {along(0), along(1), along(2)}, twisting.energy};
  }

 private:
  static LOCKSTEP_INLINE T dot(const Vec3<T>& a, const Vec3<T>& b) {
    return math::fma(a[2], b[2], math::fma(a[1], b[1], a[0] * b[0]));
  }

  static LOCKSTEP_INLINE Vec3<T> cross(const Vec3<T>& a, const Vec3<T>& b) {
    return {math::fma(a[1], b[2], -(a[2] * b[1])), math::fma(a[2], b[0], -(a[0] * b[2])),
            math::fma(a[0], b[1], -(a[1] * b[0]))};
  }

  LOCKSTEP_INLINE T lever(int side, const Twisting<T>& twisting) const {
    return twisting.slope * (inverse_areas_[side] * inverse_areas_[side]);
  }

  Vec3<T> arms_[2];
  Vec3<T> axis_;
  Vec3<T> normals_[2];
  T inverse_areas_[2];
  T length_;
  T inverse_length_;
};

}  // namespace lockstep
