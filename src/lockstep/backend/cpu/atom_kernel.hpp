#pragma once

// The loops over a part's atoms.

#include "lockstep/backend/cpu/kernels.hpp"
#include "lockstep/backend/cpu/registers.hpp"
#include "lockstep/backend/operating.hpp"

namespace lockstep::cpu {
namespace {

inline constexpr std::uint32_t kAtomsAtOnce = kLanes<Doubles>;
using AtomWords = LanesOf<std::uint32_t, Doubles>;

/// Space::upright. Copied as a whole, the vectors would go through the stack in halves.
template <class Real>
LOCKSTEP_INLINE Vec3<Doubles> upright_in(const Space<Real>& space, const Vec3<Doubles>& position) {
  Doubles x = position[0];
  Doubles y = position[1];
  if (__builtin_expect(space.is_tilted(), 0)) {
    const Vec3<Doubles> place = space.slant.upright(position);
    x = place[0];
    y = place[1];
  }
  return {x, y, position[2]};
}

/// Writes the points for new positions, and returns their anchors.
template <class Real>
LOCKSTEP_INLINE Vec3<AtomWords> store_points(const Arrays<Real>& arrays, std::uint32_t slot,
                                             const Vec3<Doubles>& position) {
  using Coordinates = LanesOf<BitsOf<Real>, Doubles>;
  const Space<Real>& space = arrays.next_space;
  const Vec3<Doubles> place = upright_in(space, position);
  const Vec3<BitsOf<Doubles>> fraction{space.fraction(0, place[0]), space.fraction(1, place[1]),
                                       space.fraction(2, place[2])};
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
void place(const Arrays<Real>& shared, const Part<Real>& part, const Vec3<std::uint32_t*>& anchors) {
  const Arrays<Real> arrays = shared;
  const Vec3<std::uint32_t*> to = anchors;
  for (std::uint32_t slot = part.first; slot < part.end; slot += kAtomsAtOnce) {
    const Vec3<AtomWords> now = store_points(arrays, slot, load_axes<Doubles>(arrays.position, slot));
    if (to[0] != nullptr) store_axes(to, slot, now);
  }
}

template <class Real>
LOCKSTEP_INLINE Doubles mass_field(const Arrays<Real>& arrays, std::uint32_t slot, double TypeMass::*field) {
  const TypeMass* masses = arrays.tables.masses;
  if (arrays.tables.atom_types == 1) return math::splat<Doubles>(masses->*field);
  return generate<Doubles>([&](int lane) LOCKSTEP_LAMBDA { return masses[arrays.type[slot + lane]].*field; });
}

inline constexpr int kVectorsPerPage = kPage / kAtomsAtOnce;
static_assert(kPage <= kColumnSlack);

// NOLINTNEXTLINE(misc-definitions-in-headers): each instruction set has its own
__attribute__((noinline)) void run_program(const Operation& operation, Context context, AtomState<Doubles>* atoms,
                                           Doubles (*terms)[kMostSums]) {
  run_machine<Doubles, kVectorsPerPage>(operation, context, atoms, terms);
}

/// One pass over one part. Each stage and each operation is a short loop of its own over a page, which keeps its
/// constants in registers and lets the processor overlap its turns.
template <class Real>
class PassRunner {
 public:
  PassRunner(const Arrays<Real>& arrays, const Part<Real>& part, const PassWork& work)
      : arrays_(arrays),
        part_(part),
        operations_(work.operations),
        cells_(work.cells),
        pass_(work.pass),
        box_(work.box),
        carried_(work.carried),
        exports_(work.exports) {}

  PassReport run(const Part<Real>* parts, int part_count, reduce::Accumulator* sums) {
    for (std::uint32_t page = part_.first; page < part_.end; page += kPage) {
      for (const Part<Real>* other = parts; other != parts + part_count && pass_.computes_forces; ++other) {
        if (other != &part_ && other->touches[page / kPage] != 0) take_sums(part_.sums + page, other->sums + page);
      }
      load_page(page);
      if (pass_.is_general) load_records(page);
      apply_operations<true>(operations_, cells_, pass_, atoms_,
                             [&](const Operation& operation, std::nullptr_t) LOCKSTEP_LAMBDA {
                               if (has_members(operation))
                                 run_program(operation, {pass_.clock, cells_}, atoms_, nullptr);
                             });
      if (!pass_.only_reads()) store_page(page);
      if (pass_.moves) place_page(page);
      if (pass_.gathers) gather_page(sums);
    }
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

  template <class Work>
  LOCKSTEP_INLINE void for_each_vector(std::uint32_t page, Work work) {
    for (std::uint32_t at = 0; at < kPage / kAtomsAtOnce; ++at) work(page + at * kAtomsAtOnce, atoms_[at]);
  }

  LOCKSTEP_INLINE void load_page(std::uint32_t page) {
    if (arrays_.tables.atom_types > 1 || page == part_.first) {
      for_each_vector(page, [&](std::uint32_t slot, AtomState<Doubles>& atom) LOCKSTEP_LAMBDA {
        atom.mass = mass_field(arrays_, slot, &TypeMass::mass);
        atom.inverse_mass = mass_field(arrays_, slot, &TypeMass::inverse);
        atom.root_mass = mass_field(arrays_, slot, &TypeMass::root);
      });
    }
    for_each_vector(page, [&](std::uint32_t slot, AtomState<Doubles>& atom) LOCKSTEP_LAMBDA {
      const Vec3<Doubles> force =
          pass_.computes_forces ? take_force(slot, part_.sums + slot) : load_axes<Doubles>(arrays_.force, slot);
      LOCKSTEP_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        atom.force[axis] = force[axis];
        atom.position[axis] = load<Doubles>(arrays_.position[axis] + slot);
        atom.velocity[axis] = load<Doubles>(arrays_.velocity[axis] + slot);
      }
      atom.id = math::widen(load<AtomWords>(arrays_.id + slot));
      atom.groups = math::widen(load<AtomWords>(arrays_.groups + slot));
    });
  }

  LOCKSTEP_INLINE void load_records(std::uint32_t page) {
    for_each_vector(page, [&](std::uint32_t slot, AtomState<Doubles>& atom) LOCKSTEP_LAMBDA {
      Vector<std::int32_t, kAtomsAtOnce> components[4];
      static_assert(sizeof(Record) == sizeof(Quad<float>));
      load_components(reinterpret_cast<const Quad<float>*>(arrays_.record + slot), components);
      atom.unwrapping = arrays_.tables.space.unwrapping(Vec3<Doubles>{
          math::to_double(components[0]), math::to_double(components[1]), math::to_double(components[2])});
      atom.index = math::widen(math::bit_cast<AtomWords>(components[3]));
      atom.type = math::widen(load<AtomWords>(arrays_.type + slot));
    });
  }

  /// Whether the page has any atom of the operation's group.
  LOCKSTEP_INLINE bool has_members(const Operation& operation) const {
    WordOf<Doubles> groups{};
    for (const AtomState<Doubles>& atom : atoms_) groups |= atom.groups;
    return math::any((groups & operation.group) != 0);
  }

  LOCKSTEP_INLINE void gather_page(reduce::Accumulator* sums) {
    const Operation& operation = operations_[pass_.stop];
    if (!has_members(operation)) return;
    const Context context{pass_.clock, cells_};
    Doubles terms[kVectorsPerPage][kMostSums];
    if (operation.is_general) {
      run_program(operation, context, atoms_, terms);
    } else {
      for (int at = 0; at < kVectorsPerPage; ++at) gather_common_terms(operation, context, atoms_[at], terms[at]);
    }
    for (int sum = 0; sum < operation.sums; ++sum) {
      double row[kPage];
      for (std::uint32_t at = 0; at < kVectorsPerPage; ++at) store(row + at * kAtomsAtOnce, terms[at][sum]);
      accumulate(sums[sum], row, kPage);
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
    if (__builtin_expect(arrays_.is_wide_only || math::any(overflow != 0), 0))
      return take_wide_forces(slot, force, overflow);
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

  LOCKSTEP_INLINE void store_page(std::uint32_t page) {
    const Space<Real>& space = arrays_.next_space;
    const bool has_flipped = box_ != nullptr && box_->has_flipped();
    for_each_vector(page, [&](std::uint32_t slot, const AtomState<Doubles>& atom) LOCKSTEP_LAMBDA {
      store_axes(arrays_.velocity, slot, atom.velocity);
      if (!pass_.ends_step) store_axes(arrays_.force, slot, atom.force);
      if (!pass_.moves) return;
      const Vec3<Doubles> place = upright_in(space, atom.position);
      SignedOf<Doubles> is_unusual{};
      LOCKSTEP_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        const Doubles position = atom.position[axis];
        is_unusual |= space.is_outside(axis, place[axis]) |
                      space.is_jump(axis, load<Doubles>(arrays_.position[axis] + slot), position);
        store(arrays_.next_position[axis] + slot, position);
      }
      if (__builtin_expect(math::any(is_unusual) || has_flipped, 0) && !pass_.is_closing) wrap(slot);
    });
  }

  LOCKSTEP_INLINE void place_page(std::uint32_t page) {
    for (std::uint32_t slot = page; slot < page + kPage; slot += kAtomsAtOnce) {
      const Vec3<AtomWords> now = store_points(arrays_, slot, load_axes<Doubles>(arrays_.next_position, slot));
      const auto is_runner = arrays_.grid.is_runner(now, load_axes<AtomWords>(arrays_.anchor, slot));
      if (__builtin_expect(math::any(is_runner), 0)) note_runners(slot, is_runner);
    }
    if (exports_.first_of_page != nullptr) export_page(page / kPage);
  }

  __attribute__((noinline)) void export_page(std::uint32_t number) const {
    const Exports::Entry* const entries = exports_.entries;
    Vec3<double>* const to = exports_.positions;
    const Vec3<double*> from = arrays_.next_position;
    for (std::uint32_t at = exports_.first_of_page[number], end = exports_.first_of_page[number + 1]; at < end; ++at) {
      // The last to read this memory may have been another core.
      __builtin_prefetch(to + entries[at + Exports::kAhead].place, 1);
      to[entries[at].place] = load_axes<double>(from, entries[at].slot);
    }
  }

  __attribute__((noinline)) void note_runners(std::uint32_t slot, SignedOf<AtomWords> is_runner) {
    report_.is_stale |= report_.runners + kAtomsAtOnce > part_.most_runners;
    for (std::uint32_t lane = 0; lane < kAtomsAtOnce && !report_.is_stale; ++lane) {
      part_.runners[report_.runners] = slot + lane;
      report_.runners += is_runner[lane] != 0 && slot + lane < arrays_.count ? 1 : 0;
    }
  }

  __attribute__((noinline)) void wrap(std::uint32_t first) {
    const Space<Real>& space = arrays_.next_space;
    for (std::uint32_t slot = first; slot < first + kAtomsAtOnce && slot < arrays_.count; ++slot) {
      Vec3<double> position = load_axes<double>(arrays_.next_position, slot);
      Vec3<double> velocity = load_axes<double>(arrays_.velocity, slot);
      for (int axis = 0; axis < 3; ++axis) {
        if (space.is_jump(axis, arrays_.position[axis][slot], position[axis]))
          report_.outcome.fault.keep_least(Fault(Fault::Kind::jump, arrays_.id[slot]));
      }
      report_.outcome.has_left |= space.has_left(position);
      bring_back(space, box_, (arrays_.groups[slot] & carried_) != 0, position, velocity, arrays_.record[slot].image);
      store_axes(arrays_.next_position, slot, position);
      store_axes(arrays_.velocity, slot, velocity);
    }
  }

  const Arrays<Real> arrays_;
  const Part<Real>& part_;
  const Operation* const operations_;
  double* const cells_;
  const Pass pass_;
  const MovingBox* const box_;
  const GroupMask carried_;
  const Exports exports_;
  PassReport report_;
  AtomState<Doubles> atoms_[kVectorsPerPage];
};

template <class Real>
PassReport run_pass(const Arrays<Real>& arrays, const Part<Real>* parts, int part_count, int part, const PassWork& work,
                    reduce::Accumulator* sums) {
  return PassRunner<Real>(arrays, parts[part], work).run(parts, part_count, sums);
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
