#pragma once

// The loops over a part's atoms.

#include "lockstep/backend/cpu/kernels.hpp"
#include "lockstep/backend/cpu/registers.hpp"

namespace lockstep::cpu {
namespace {

inline constexpr std::uint32_t kAtomsAtOnce = kLanes<Doubles>;
using AtomWords = LanesOf<std::uint32_t, Doubles>;

template <class V, class T>
LOCKSTEP_INLINE Vec3<V> load_axes(const Vec3<T*>& arrays, std::uint32_t slot) {
  return {load<V>(arrays[0] + slot), load<V>(arrays[1] + slot), load<V>(arrays[2] + slot)};
}

template <class V, class T>
LOCKSTEP_INLINE void store_axes(const Vec3<T*>& arrays, std::uint32_t slot, const Vec3<V>& values) {
  LOCKSTEP_UNROLL
  for (int axis = 0; axis < 3; ++axis) store(arrays[axis] + slot, values[axis]);
}

/// Writes the points for new positions, and returns their anchors.
template <class Real>
LOCKSTEP_INLINE Vec3<AtomWords> store_points(const Arrays<Real>& arrays, std::uint32_t slot, const Vec3<Doubles>& position) {
  using Coordinates = LanesOf<BitsOf<Real>, Doubles>;
  const Space<Real>& space = arrays.tables.space;
  const auto fraction = space.fractions(position);
  Coordinates components[4] = {space.coordinate(0, fraction[0]), space.coordinate(1, fraction[1]),
                               space.coordinate(2, fraction[2]),
                               -math::convert<Coordinates>(load<AtomWords>(arrays.type + slot))};
  store_components(arrays.point + slot, components);
  return space.anchors(fraction);
}

template <class Real>
void find_cells(const Arrays<Real>& arrays, const Part<Real>& part, std::uint32_t* cell) {
  const Space<Real> space = arrays.tables.space;
  const CellGrid grid = arrays.grid;
  for (std::uint32_t slot = part.first; slot < part.end; slot += kAtomsAtOnce) {
    store(cell + slot, grid.cell_of(space.anchors(space.fractions(load_axes<Doubles>(arrays.position, slot)))));
  }
}

template <class Real>
void place(const Arrays<Real>& shared, const Part<Real>& part) {
  const Arrays<Real> arrays = shared;
  for (std::uint32_t slot = part.first; slot < part.end; slot += kAtomsAtOnce) {
    store_axes(arrays.anchor, slot, store_points(arrays, slot, load_axes<Doubles>(arrays.position, slot)));
  }
}

template <class Real>
LOCKSTEP_INLINE Doubles mass_field(const Arrays<Real>& arrays, std::uint32_t slot, double TypeMass::*field) {
  const TypeMass* masses = arrays.tables.masses;
  if (arrays.tables.atom_types == 1) return math::splat<Doubles>(masses->*field);
  return generate<Doubles>([&](int lane) LOCKSTEP_LAMBDA { return masses[arrays.type[slot + lane]].*field; });
}

/// One pass over one part.
template <class Real>
class PassRunner {
 public:
  PassRunner(const Arrays<Real>& arrays, const Operation* operations, const Pass& pass)
      : arrays_(arrays), operations_(operations), pass_(pass) {}

  PassReport run(const Part<Real>* parts, int part_count, int own, reduce::Accumulator* sums) {
    const Part<Real>& part = parts[own];
    for (std::uint32_t page = part.first; page < part.end; page += kPage) {
      if (pass_.computes_forces) {
        for (int other = 0; other < part_count; ++other) {
          if (other != own && parts[other].touches[page / kPage] != 0) take_sums(part.sums + page, parts[other].sums + page);
        }
      }
      for (std::uint32_t slot = page; slot < page + kPage; slot += kAtomsAtOnce) visit(slot, part.sums);
      if (pass_.gathers) {
        for (int sum = 0; sum < sum_count(operations_[pass_.stop]); ++sum) accumulate(sums[sum], terms_[sum], kPage);
      }
    }
    report_.is_stale = math::any(is_stale_);
    return report_;
  }

 private:
  using Sums = LanesOf<BitsOf<Real>, Doubles>;

  static LOCKSTEP_INLINE void take_sums(Quad<Real>* to, Quad<Real>* from) {
    using Bits = Register<BitsOf<Real>>;
    for (std::uint32_t at = 0; at < kPage; at += kQuads<Bits>) {
      store(to + at, load<Bits>(to + at) + load<Bits>(from + at));
      store(from + at, Bits{});
    }
  }

  LOCKSTEP_INLINE void visit(std::uint32_t slot, Quad<Real>* sums) {
    AtomState<Doubles> atom;
    atom.force = pass_.computes_forces ? take_force(slot, sums + slot) : load_axes<Doubles>(arrays_.force, slot);
    atom.position = load_axes<Doubles>(arrays_.position, slot);
    atom.velocity = load_axes<Doubles>(arrays_.velocity, slot);
    atom.mass = mass_field(arrays_, slot, &TypeMass::mass);
    atom.inverse_mass = mass_field(arrays_, slot, &TypeMass::inverse);
    atom.root_mass = mass_field(arrays_, slot, &TypeMass::root);
    atom.id = math::widen(load<AtomWords>(arrays_.id + slot));
    atom.groups = math::widen(load<AtomWords>(arrays_.groups + slot));

    apply_operations(operations_, pass_, atom);

    store_axes(arrays_.velocity, slot, atom.velocity);
    if (pass_.moves) {
      move(slot, atom.position);
      return;
    }
    store_axes(arrays_.force, slot, atom.force);
    if (pass_.gathers) {
      Doubles terms[kMostSums];
      gather_terms(operations_[pass_.stop], atom, terms);
      for (int sum = 0; sum < kMostSums; ++sum) store(terms_[sum] + slot % kPage, terms[sum]);
    }
  }

  LOCKSTEP_INLINE Vec3<Doubles> take_force(std::uint32_t slot, Quad<Real>* sums) {
    Sums components[4];
    load_components(sums, components);
    __builtin_memset(sums, 0, kAtomsAtOnce * sizeof *sums);
    Vec3<Doubles> force;
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      force[axis] = math::to_double(math::bit_cast<SignedOf<Sums>>(components[axis])) * arrays_.tables.force_quantum;
    }
    const Sums overflow = components[3] / kGuardRange;
    if (__builtin_expect(arrays_.is_wide_only || math::any(overflow != 0), 0)) return take_wide_forces(slot, force, overflow);
    return force;
  }

  __attribute__((noinline)) Vec3<Doubles> take_wide_forces(std::uint32_t slot, Vec3<Doubles> force, Sums overflow) {
    for (std::uint32_t lane = 0; lane < kAtomsAtOnce && slot + lane < arrays_.count; ++lane) {
      if (!arrays_.is_wide_only && overflow[lane] == 0) continue;
      Vec3<double> wide;
      const Outcome outcome = wide_force_at(arrays_, slot + lane, wide);
      report_.outcome.fault.keep_least(outcome.fault);
      report_.outcome.is_strained |= outcome.is_strained;
      for (int axis = 0; axis < 3; ++axis) force[axis][lane] = wide[axis];
    }
    return force;
  }

  LOCKSTEP_INLINE void move(std::uint32_t slot, Vec3<Doubles> position) {
    const Space<Real>& space = arrays_.tables.space;
    const Vec3<Doubles> before = load_axes<Doubles>(arrays_.position, slot);
    SignedOf<Doubles> is_unusual{};
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      is_unusual |= space.is_outside(axis, position[axis]) | space.is_jump(axis, before[axis], position[axis]);
    }
    store_axes(arrays_.next_position, slot, position);
    if (__builtin_expect(math::any(is_unusual), 0)) {
      wrap(slot);
      position = load_axes<Doubles>(arrays_.next_position, slot);
    }
    const Vec3<AtomWords> anchor = store_points(arrays_, slot, position);
    is_stale_ |= arrays_.grid.is_runner(anchor, load_axes<AtomWords>(arrays_.anchor, slot));
  }

  __attribute__((noinline)) void wrap(std::uint32_t first) {
    const Space<Real>& space = arrays_.tables.space;
    for (std::uint32_t slot = first; slot < first + kAtomsAtOnce; ++slot) {
      for (int axis = 0; axis < 3; ++axis) {
        double& position = arrays_.next_position[axis][slot];
        if (space.is_jump(axis, arrays_.position[axis][slot], position)) {
          report_.outcome.fault.keep_least(Fault(Fault::Kind::jump, arrays_.id[slot]));
        }
        arrays_.record[slot].image[axis] += space.wrap(axis, position);
      }
    }
  }

  const Arrays<Real> arrays_;
  const Operation* const operations_;
  const Pass pass_;
  PassReport report_;
  SignedOf<AtomWords> is_stale_{};
  double terms_[kMostSums][kPage];
};

template <class Real>
PassReport run_pass(const Arrays<Real>& arrays, const Part<Real>* parts, int part_count, int part,
                    const Operation* operations, const Pass& pass, reduce::Accumulator* sums) {
  return PassRunner<Real>(arrays, operations, pass).run(parts, part_count, part, sums);
}

template <class Real>
void tally_kinetic(const Arrays<Real>& arrays, const Part<Real>& part, reduce::Accumulator* sums) {
  double terms[6][kPage];
  for (std::uint32_t page = part.first; page < part.end; page += kPage) {
    for (std::uint32_t at = 0; at < kPage; at += kAtomsAtOnce) {
      const Vec3<Doubles> velocity = load_axes<Doubles>(arrays.velocity, page + at);
      for_each_product(scaled(mass_field(arrays, page + at, &TypeMass::mass), velocity), velocity,
                       [&](int component, Doubles term) LOCKSTEP_LAMBDA { store(terms[component] + at, term); });
    }
    for (int component = 0; component < 6; ++component) accumulate(sums[component], terms[component], kPage);
  }
}

}  // namespace
}  // namespace lockstep::cpu
