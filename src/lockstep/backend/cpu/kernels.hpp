#pragma once

#include <cstdint>

#include "lockstep/backend/backend.hpp"
#include "lockstep/backend/box_frame.hpp"
#include "lockstep/backend/cpu/arrays.hpp"
#include "lockstep/backend/cpu/share_row.hpp"
#include "lockstep/backend/pairs/pair_run.hpp"
#include "lockstep/reduce/accumulator.hpp"

namespace lockstep::cpu {

struct PassReport {
  Outcome outcome;
  std::uint32_t runners = 0;  ///< noted in the part
  bool is_stale = false;      ///< there were too many to note
};

struct ForceReport {
  bool is_strained = false;  ///< a bond is
  bool has_virial = false;
};

/// The positions that a domain sends to others. A pass writes them while it has them in its cache.
struct Exports {
  struct Entry {
    std::uint32_t slot;
    std::uint32_t place;
  };

  static constexpr std::uint32_t kAhead = 48;  ///< so many entries after the last are read too

  const std::uint32_t* first_of_page = nullptr;
  const Entry* entries = nullptr;
  Vec3<double>* positions = nullptr;
};

struct PassWork {
  const Operation* operations;
  double* cells;
  Pass pass;
  const MovingBox* box;  ///< null if it is still
  GroupMask carried;
  Exports exports;
};

/// What notes the traits of a part's atoms: see PairLayers.
template <class Real>
struct TraitKernels {
  void (*note_motions)(const Arrays<Real>&, const Part<Real>&, const PairRun&);

  /// Adds the densities from the part's pairs to its sums.
  void (*add_densities)(const Arrays<Real>&, const Part<Real>&);

  /// Takes those of its own atoms from the sums of all parts.
  void (*note_densities)(const Arrays<Real>&, const Part<Real>* parts, int part_count, int part);
};

/// The vectorised loops of one instruction set. Each works on one part.
template <class Real>
struct Kernels {
  /// Writes the cell of each atom's position.
  void (*find_cells)(const Arrays<Real>&, const Part<Real>&, std::uint32_t* cell);

  /// Writes points from the positions, and their anchors into `anchors` unless those are null.
  void (*place)(const Arrays<Real>&, const Part<Real>&, const Vec3<std::uint32_t*>& anchors);

  /// Appends the pairs of the slots from `first` on. Returns the part's end, or the slot that found no room.
  std::uint32_t (*list_pairs)(const Arrays<Real>&, Part<Real>&, std::uint32_t first);

  /// Whether the lists would miss a pair of one of the part's runners.
  bool (*misses_a_pair)(const Arrays<Real>&, const Part<Real>&, std::uint32_t runners);

  const TraitKernels<Real>* traits;

  /// Adds the part's pairs and bonds to its sums. Given the sums of all channels, it adds to those at least the
  /// diagonal of the virial.
  ForceReport (*add_forces)(const Arrays<Real>&, const Part<Real>&, reduce::Accumulator* tallies);

  PassReport (*run_pass)(const Arrays<Real>&, const Part<Real>* parts, int part_count, int part, const PassWork&,
                         reduce::Accumulator* sums);

  /// Adds to the kInteractionChannels sums. Returns false if that needs the wide path.
  bool (*tally_interactions)(const Arrays<Real>&, const Part<Real>&, reduce::Accumulator* sums);

  /// Adds to six sums.
  void (*tally_kinetic)(const Arrays<Real>&, const Part<Real>&, reduce::Accumulator* sums);

  /// Adds the part's pairs to the rows of their slots, in mixed precision only.
  void (*share_pairs)(const Arrays<float>&, const Part<float>&, ShareRow* rows);
};

struct KernelSet {
  Kernels<float> mixed;
  Kernels<double> float64;
};

extern const KernelSet kPortableKernels;
extern const KernelSet kAvx2Kernels;
extern const KernelSet kAvx512Kernels;

// What the kernels call out to. These are compiled once, for any CPU.

template <class Real>
Outcome wide_force_at(const Arrays<Real>& arrays, std::uint32_t slot, Vec3<double>& force);

template <class Real>
void wide_tally_at(const Arrays<Real>& arrays, std::uint32_t slot, reduce::Accumulator* sums);

template <class Real>
std::uint64_t wide_density_at(const Arrays<Real>& arrays, std::uint32_t slot);

void accumulate(reduce::Accumulator& sum, const double* values, std::size_t count);

}  // namespace lockstep::cpu
