#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "lockstep/backend/backend.hpp"
#include "lockstep/reduce/accumulator.hpp"

namespace lockstep {

using PassSums = std::array<reduce::Accumulator, kMostSums>;
using ChannelSums = std::array<reduce::Accumulator, kChannels>;

/// What ghosts learn from their owners.
enum class Cargo : std::uint8_t {
  positions,
  motions,  ///< under dpd
  slopes,   ///< of the embedding energy, under eam
};

struct CargoBuffers {
  const std::byte* exports;
  std::byte* ghosts;
  std::size_t bytes_per_atom;
};

struct DomainOutcome : Outcome {
  bool is_stale = false;  ///< it is time for new lists
};

/// A back end for one of several domains. Its first atoms are its own. The rest are *ghosts*: copies of atoms from
/// other domains, which are in no group and have no links. It finds the whole force on each of its own, so none is sent
/// back.
///
/// Its caller goes through the plan, and merges the sums of all domains. Interactions count twice in those.
class DomainBackend {
 public:
  virtual ~DomainBackend() = default;

  /// For all but run(), observe() and the sampler. Spans are those of its own atoms. The rest covers the ghosts too,
  /// and pair memory is by index.
  virtual Backend& local() = 0;

  /// Takes other atoms, with a problem that differs only in what is by index, and in the box. If it returns false, a
  /// new back end must be made.
  virtual bool reload(const Problem& /*problem*/, const Atoms& /*atoms*/, std::uint32_t /*owned*/) { return false; }

  /// The indices of its own atoms, so ordered that neighbours in space are near each other.
  virtual std::vector<std::uint32_t> order() = 0;

  /// The furthest that one of its own atoms has moved along each axis since they were loaded, in anchors (see Space).
  virtual Vec3<std::uint32_t> drift() = 0;

  /// The indices whose cargo pack() gathers.
  virtual void set_exports(std::span<const std::uint32_t> indices) = 0;
  virtual CargoBuffers pack(Cargo cargo) = 0;
  virtual void unpack(Cargo cargo) = 0;

  /// If so, the ghosts follow a move only when forces are next needed, or the run ends. Else they follow at once.
  virtual bool lets_ghosts_lag() const { return false; }

  /// May begin a prepared pass for the atoms whose forces need no ghost. The lists hold and the ghosts lag, and their
  /// positions are exchanged next.
  virtual void begin_interior(const StepPlan& /*plan*/, const Pass& /*pass*/) {}

  /// Lists are built only when all domains do, so that a pair is in both of its lists or in neither.
  virtual void relist(const ListSettings& settings) = 0;

  // An evaluation of forces calls these two, with the motions and slopes exchanged between them, and then a pass.

  virtual void prepare_forces(const StepPlan& plan, const Pass& pass) = 0;

  /// Gives the sums the virial, if the plan needs it. Returns false if that takes tally() by atom.
  virtual bool add_forces(const StepPlan& plan, ChannelSums& sums) = 0;

  /// Does a little of the next evaluation that needs no ghost, or lets a card do so. Returns false if there is no more.
  virtual bool work_ahead(const StepPlan& /*plan*/) { return false; }

  /// The pass has been prepared.
  virtual DomainOutcome run_pass(StepPlan& plan, const Pass& pass, PassSums& sums) = 0;

  /// After a pass that moves, once the ghosts have followed.
  virtual bool lists_hold() { return true; }

  /// Takes back the move of the last pass, after a fault in any domain.
  virtual void retreat() = 0;

  /// If one domain returns false, all must tally by atom: that shares a link among its atoms in another way.
  virtual bool tally(bool is_by_atom, ChannelSums& sums) = 0;
};

}  // namespace lockstep
