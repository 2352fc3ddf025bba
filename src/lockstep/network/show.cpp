#include "lockstep/network/show.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

#include "lockstep/model/near_pairs.hpp"

namespace lockstep::network {
namespace {

/// For each bead, the indices of some others.
class PartnerLists {
 public:
  explicit PartnerLists(std::size_t beads) : lists_(beads) {}

  void link(std::size_t i, std::size_t j) {
    lists_[i].push_back(j);
    lists_[j].push_back(i);
  }

  void print(io::OutputFile& log) {
    for (std::size_t bead = 0; bead < lists_.size(); ++bead) {
      std::ranges::sort(lists_[bead]);
      log.write(fmt::format("{}:{}{}\n", bead, lists_[bead].empty() ? "" : " ", fmt::join(lists_[bead], " ")));
    }
  }

  std::size_t longest() const { return std::ranges::max_element(lists_, {}, &List::size)->size(); }

 private:
  using List = std::vector<std::size_t>;
  std::vector<List> lists_;
};

PartnerLists tied_beads(const System& system) {
  PartnerLists lists(system.atoms.size());
  for (const Bond& bond : system.bonds) lists.link(bond.first - 1, bond.second - 1);
  return lists;
}

PartnerLists near_beads(const System& system, double cutoff) {
  PartnerLists lists(system.atoms.size());
  for_each_near_pair(system.box, system.atoms, cutoff, [&](std::size_t i, std::size_t j, double distance_squared) {
    if (distance_squared < cutoff * cutoff) lists.link(i, j);
  });
  return lists;
}

}  // namespace

void show_tables(const System& system, std::int64_t step, const Settings& settings, io::OutputFile& log) {
  const auto print_title = [&](std::string_view name, std::string_view columns) {
    log.write(fmt::format("# {} at step {}, by bead: {}\n", name, step, columns));
  };
  const auto print_vectors = [&](std::string_view name, std::string_view columns, Vec3<double> Atom::*vector) {
    print_title(name, columns);
    for (const Atom& bead : system.atoms) {
      log.write(fmt::format("{}: {:.16e}\n", bead.id - 1, fmt::join((bead.*vector).component, " ")));
    }
  };
  if (settings.shown.positions) print_vectors("positions", "x y z", &Atom::position);
  if (settings.shown.velocities) print_vectors("velocities", "vx vy vz", &Atom::velocity);
  if (settings.shown.forces) print_vectors("forces", "fx fy fz", &Atom::force);
  if (settings.shown.springs) {
    print_title("springs", "the beads tied to it");
    tied_beads(system).print(log);
  }
  if (settings.shown.neighbours) {
    print_title("neighbours", "the beads within the cutoff");
    PartnerLists lists = near_beads(system, settings.cutoff);
    lists.print(log);
    log.write(fmt::format("# longest neighbour list: {}\n", lists.longest()));
  }
}

}  // namespace lockstep::network
