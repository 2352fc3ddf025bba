#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "lockstep/backend/domain_backend.hpp"
#include "lockstep/backend/problem.hpp"
#include "lockstep/parallel/founding.hpp"
#include "lockstep/parallel/link_rows.hpp"
#include "lockstep/parallel/partition.hpp"
#include "lockstep/parallel/ranks.hpp"

namespace lockstep::parallel {

/// The leader's name for a column.
using ColumnKey = std::uint64_t;

/// Which atoms go to which ranks as ghosts, and how many come from each. Both are in the order of the ranks.
struct HaloPlan {
  struct Peer {
    int rank;
    std::size_t exports;
    std::size_t ghosts;
  };

  std::vector<Peer> peers;
  Words exports;
};

/// What a run changes of an atom.
struct AtomMotion {
  Vec3<double> position;
  Vec3<double> velocity;
  Vec3<double> force;
  Vec3<std::int32_t> image;

  static AtomMotion of(const Atom& atom) { return {atom.position, atom.velocity, atom.force, atom.image}; }

  void give_to(Atom& atom) const {
    atom.position = position;
    atom.velocity = velocity;
    atom.force = force;
    atom.image = image;
  }
};

/// Where atoms belong now.
struct Layout {
  const Partition& partition;
  Placer place_of;
  Place halo;  ///< 0 on an axis that is not cut
  bool has_pairs;
};

/// A rank's own atoms and then its ghosts, with their part of the problem, as its back end was last given them.
class Population {
 public:
  Population(Ranks& ranks, Stock& stock, Problem constants);

  /// Takes its atoms from the shelves.
  void deal(const Founding& founding, const Layout& layout);

  /// Sends each atom to its owner, with its links and columns, and finds new ghosts. Those that stay are put in
  /// `order`. The atoms, ghosts too, and the columns must be up to date.
  void migrate(const Words& order, const Layout& layout);

  /// From the first of its own atoms to the last, in places.
  const Place& span() const { return span_; }

  /// `width` numbers for each of its first `count` atoms, from a shelf that has an item of them for each, or is empty.
  std::vector<double> fetch(ShelfKey shelf, std::size_t width, std::size_t count) const;

  /// The reverse, for its own atoms.
  void hand_in(std::span<const double> values, std::size_t width, ShelfKey shelf) const;

  /// Writes what a run changes into a shelf of atoms.
  void hand_in_atoms(ShelfKey shelf) const;

  /// Begins the messages that bring each ghost what its owner exports.
  void begin_halo(CargoBuffers buffers) const;

  /// Given a number for each index, it gives the ghosts those of their owners.
  void tell_ghosts(std::span<double> values) const;

  Problem problem;
  Atoms atoms;
  Words numbers;
  std::uint32_t owned = 0;
  std::map<ColumnKey, std::vector<double>> columns;  ///< of its own atoms
  HaloPlan halo;

 private:
  /// Its own atoms, while they arrive.
  struct Arrivals {
    Atoms atoms;
    Words numbers;
    std::vector<Shunning> shunning;
    std::vector<std::vector<double>> columns;
    Words rows;
    std::vector<std::pair<std::uint32_t, int>> wanted;  ///< an index, and a rank whose links need that atom
  };

  void describe_links(std::uint32_t index, const std::vector<int>& owners);
  void keep(std::uint32_t index);
  void pack(std::uint32_t index, Bytes& bytes) const;
  void unpack(std::span<const std::byte> bytes);
  void note_links();
  void begin_arrivals();
  void settle(const Layout& layout);
  std::vector<Words> choose_exports(const Layout& layout);
  void exchange_ghosts(const std::vector<Words>& exports);

  Ranks& ranks_;
  Stock& stock_;
  bool has_links_ = false;
  bool has_shunning_ = false;
  PartnerLists excluded_;  // by number
  Place span_{};
  Arrivals next_;
  Words row_;    // of the atom in hand
  Words needs_;  // the ranks that need it
  std::vector<Bytes> outgoing_;
  std::vector<Bytes> incoming_;
};

}  // namespace lockstep::parallel
