#include <fmt/core.h>

#include <algorithm>

#include "lockstep/numerics/lots.hpp"
#include "lockstep/script/checkpoint/archive.hpp"
#include "lockstep/script/commands/building.hpp"
#include "lockstep/script/reactions/intervener.hpp"
#include "lockstep/script/reactions/styles.hpp"

namespace lockstep::script {
namespace {

struct Evaporation {
  std::int64_t every = 1;
  std::size_t count = 0;
  std::string region;
  std::uint32_t seed = 1;
  bool takes_molecules = false;
};

class Evaporate final : public Intervener {
 public:
  Evaporate(Session& session, Identity identity, Evaporation settings)
      : Intervener(std::move(identity), Turn::atoms), settings_(std::move(settings)) {
    session.workspace.region(settings_.region);
    if (settings_.takes_molecules) io::require_molecules(session.workspace.atom_style);
    if (const std::vector<double> state = recalled(session, 1); !state.empty()) removed_ = state[0];
  }

  void prepare(Session& session) override {
    session.workspace.region(settings_.region);
    const LongList<Atom>& atoms = session.workspace.definition().atoms;
    const auto is_in_molecule = [&](const Atom& atom) { return (atom.groups & group()) != 0 && atom.molecule != 0; };
    if (settings_.takes_molecules || std::ranges::none_of(atoms.each(), is_in_molecule)) return;
    session.log.warn(fmt::format(
        "fix {} may take single atoms out of molecules, with their bonds; `molecule yes` takes whole ones", id()));
  }

  std::int64_t next_intervention(std::int64_t step) const override { return next_multiple(step, settings_.every); }

  void intervene(Session& session) override {
    const LongList<Atom>& atoms = session.workspace.definition().atoms;
    std::vector<bool> is_gone(atoms.size());
    std::size_t count = 0;
    for (const auto& [lot, index] : candidates(session)) {
      if (count >= settings_.count) break;
      if (is_gone[index]) continue;
      const bool is_whole = settings_.takes_molecules && atoms.get(index).molecule != 0;
      for (const std::size_t one : is_whole ? with_their_molecules(atoms, {index}) : Indices{index}) {
        is_gone[one] = true;
        ++count;
      }
    }
    if (count == 0) return;
    erase_atoms(session.workspace.edit(), is_gone);
    removed_ += static_cast<double>(count);
  }

  std::vector<double> memory() const override { return {removed_}; }
  void archive_state(Session& /*session*/, Archive& archive) override { archive("removed", removed_); }
  Offer offer() const override { return {.scalar = true}; }
  double scalar(Session& /*session*/) override { return removed_; }

 private:
  /// Indices in the order of their lots.
  std::vector<std::pair<double, std::size_t>> candidates(Session& session) const {
    Simulation& simulation = session.workspace.simulation;
    const std::vector<double> is_exposed = simulation.evaluate(
        AtomFormula::in_group(group()) * AtomFormula::in_region(session.workspace.region(settings_.region)));
    const Lots lots(settings_.seed, id(), simulation.noise_step());
    std::vector<std::pair<double, std::size_t>> drawn;
    for (std::size_t index = 0; const AtomId id : simulation.definition().atoms.each(&Atom::id)) {
      if (is_exposed[index] != 0) drawn.emplace_back(lots.of(id), index);
      ++index;
    }
    std::sort(drawn.begin(), drawn.end());
    return drawn;
  }

  Evaporation settings_;
  double removed_ = 0;
};

}  // namespace

FixMaker parse_evaporate(Arguments& arguments) {
  Evaporation settings;
  settings.every = arguments.steps("the interval", 1);
  settings.count = arguments.count("the number of atoms");
  settings.region = arguments.word("the region");
  settings.seed = arguments.seed();
  while (!arguments.empty()) settings.takes_molecules = arguments.yes_or_no(arguments.keyword({"molecule"}));
  return [=](Session& session, Identity identity) {
    return std::make_shared<Evaporate>(session, std::move(identity), settings);
  };
}

}  // namespace lockstep::script
