#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "lockstep/backend/cell_grid.hpp"
#include "lockstep/backend/step_plan.hpp"
#include "lockstep/backend/totals.hpp"
#include "lockstep/model/atoms.hpp"

namespace lockstep {

class Sampler;
struct Problem;

/// What ended a run early. Of several in one pass, the least is reported, so every back end names the same atom.
class Fault {
 public:
  enum class Kind : std::uint8_t {
    force,  ///< not finite, at the step of the pass
    jump,   ///< a move of half a box or more, on the way to the next step
  };

  Fault() = default;
  LOCKSTEP_INLINE Fault(Kind kind, std::uint32_t id) : key(static_cast<std::uint32_t>(kind) << 31 | id) {}

  LOCKSTEP_INLINE explicit operator bool() const { return is_set(); }
  LOCKSTEP_INLINE void keep_least(Fault other) { key = other.key < key ? other.key : key; }
  Kind kind() const { return static_cast<Kind>(key >> 31); }
  AtomId id() const { return static_cast<AtomId>(key & 0x7fffffffU); }

  unsigned long long key = ~0ULL;  // NOLINT(google-runtime-int): the type that atomicMin takes

 private:
  LOCKSTEP_INLINE bool is_set() const { return key != ~0ULL; }
};

struct Outcome {
  Fault fault;
  bool is_strained = false;  ///< a bond went past its style's formula
  bool has_left = false;     ///< see Space::has_left
};

enum class AtomVector : std::uint8_t { position, velocity, force };

/// The extremes of a vector over the atoms.
struct Spans {
  static constexpr double kInfinity = std::numeric_limits<double>::infinity();

  Vec3<double> least{kInfinity, kInfinity, kInfinity};
  Vec3<double> largest{-kInfinity, -kInfinity, -kInfinity};
  double largest_square = 0;  ///< of its length

  LOCKSTEP_INLINE void merge(const Spans& other) {
    for (int axis = 0; axis < 3; ++axis) {
      least[axis] = other.least[axis] < least[axis] ? other.least[axis] : least[axis];
      largest[axis] = other.largest[axis] > largest[axis] ? other.largest[axis] : largest[axis];
    }
    largest_square = other.largest_square > largest_square ? other.largest_square : largest_square;
  }
  LOCKSTEP_INLINE void add(const Vec3<double>& v) { merge({v, v, v[0] * v[0] + v[1] * v[1] + v[2] * v[2]}); }
};

/// Bytes where a back end's operations can reach them. It must not outlive the back end.
class Storage {
 public:
  virtual ~Storage() = default;
  virtual std::byte* address() = 0;

  /// Copies out the first bytes.
  virtual void read(std::span<std::byte> to) = 0;
};

/// A column has room for this many idle atoms after the last.
inline constexpr std::size_t kColumnSlack = 128;

/// The shape of the neighbour lists. It cannot change a result.
struct ListSettings {
  ListGeometry geometry;
  double skin;  ///< in the system's units
};

struct BackendStatistics {
  std::string name;
  int threads = 1;
  std::size_t bytes = 0;
  std::vector<std::size_t> bytes_of_other_ranks = {};
  std::string traffic = {};  ///< between the ranks, in lines for the log
};

/// Where the back end's time has gone since it was made, in a unit of its own.
struct Costs {
  double building = 0;  ///< sorting atoms and listing pairs
  double pairs = 0;     ///< going through the lists
  std::int64_t list_builds = 0;
};

/// Holds the atoms during runs, and carries out passes over them. It has lists and loops, and no physics.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  /// Goes through the sequence, and leaves the new cells in the plan. It stops early, before an evaluation of forces,
  /// if the plan pauses or an atom has left. After a fault the sequence stands at
  /// the faulty pass and the positions are those of its step; the rest of the state is undefined.
  virtual Outcome run(StepPlan& plan, PassSequence& sequence, bool then_observe) = 0;

  /// Between runs.
  virtual Totals observe() = 0;

  /// Writes positions, images, velocities and forces into the atoms that it was made from.
  virtual void store(Atoms& atoms) = 0;

  /// The velocities and noise from which the dpd forces came; empty without dpd. See pair_memory.hpp.
  virtual std::vector<double> pair_memory() = 0;

  /// Replaces those, after forces have been computed. It changes what is observed, and no force.
  virtual void recall_pairs(std::span<const double> memory) = 0;

  virtual Spans spans(AtomVector vector) = 0;

  /// For measurements of the atoms as they are now. Ask for it again after a run.
  virtual Sampler& sampler() = 0;

  virtual std::unique_ptr<Storage> keep(std::span<const std::byte> bytes) = 0;

  // These change the atoms that it holds, before an evaluation of forces. If they return false, nothing has changed
  // and a new back end must be made.

  /// By index. No exclusion may depend on a group that changes.
  virtual bool regroup(std::span<const GroupMask> /*groups*/) { return false; }

  /// Takes the links of a problem that differs in nothing else, and the types of the atoms.
  virtual bool retie(const Problem& /*problem*/, const Atoms& /*atoms*/) { return false; }

  /// They hold from the next build of the lists.
  virtual void set_lists(const ListSettings& settings) = 0;

  virtual BackendStatistics statistics() const = 0;
  virtual Costs costs() const = 0;
};

}  // namespace lockstep
