#pragma once

#include <cstdint>
#include <span>

#include "lockstep/backend/backend.hpp"
#include "lockstep/parallel/population.hpp"

namespace lockstep::parallel {

/// Decides where the domains are cut, how wide their halos are, and when the atoms migrate. All ranks decide alike.
///
/// Ghosts are chosen at a migration, within a halo. Between two builds of the lists no atom goes further than a skin,
/// so lists can be built for as long as the halo covers the cutoff, two skins, and twice the drift since then. What it
/// has more than the first two is its *margin*. A wide one costs ghosts, and a narrow one migrations.
class Territory {
 public:
  Territory(Ranks& ranks, const Problem& problem, const ListSettings& lists, bool is_on_gpu, bool tunes);

  /// Each rank has any part of the atoms.
  void divide(std::span<const Atom> atoms);

  void set_box(const BoxShape& box) { box_ = box; }
  void set_lists(const ListSettings& lists) { lists_ = lists; }

  /// Steps have taken so many seconds, of which this rank has waited for `idle`.
  void note_steps(double seconds, double idle);
  void note_migration(double seconds) { own_.migrating = seconds; }

  /// Before a build of the lists.
  bool needs_migration(const Place& drift);

  /// Whether every pair within the cutoff is still among the ghosts. Only a sudden change of the box can end that.
  bool covers_pairs(const Place& drift);

  /// Moves the cuts if they are due, for the present places of a rank's own atoms.
  Layout lay_out(std::span<const Atom> atoms);

  /// For the lists of a rank whose own atoms have this span.
  ListSettings lists_for(const Place& span) const;

  const Vec3<int>& counts() const { return partition_.counts(); }

 private:
  /// What a rank tells the others at each build.
  struct Report {
    Place drift;
    float migrating;        // the seconds of the last migration
    float since_migration;  // those of the steps
    float busy;             // since the cuts were last moved
  };

  double reach() const;
  bool covers(double distance, const Place& drift) const;
  void balance(std::span<const Atom> atoms, std::size_t most_samples, double weight);

  Ranks& ranks_;
  const Frame frame_;
  const double cutoff_;
  const bool tunes_;
  const double widest_margin_;
  double margin_;
  BoxShape box_;
  ListSettings lists_;
  Partition partition_;
  Place halo_{};
  Report own_{};
  bool is_unbalanced_ = false;
};

}  // namespace lockstep::parallel
