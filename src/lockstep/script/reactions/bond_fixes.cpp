// fix bond/create and fix bond/break.
#include <fmt/core.h>

#include "lockstep/engine/reaction.hpp"
#include "lockstep/script/checkpoint/archive.hpp"
#include "lockstep/script/commands/building.hpp"
#include "lockstep/script/reactions/intervener.hpp"
#include "lockstep/script/reactions/styles.hpp"

namespace lockstep::script {
namespace {

class BondFix final : public Intervener {
 public:
  BondFix(Session& session, Identity identity, std::int64_t every, const Reaction& reaction)
      : Intervener(std::move(identity), Turn::bonds),
        every_(every),
        induced_(reaction.induced),
        reaction_(reaction),
        counts_(recalled(session, 2)) {
    reaction_.id = id();
    reaction_.group = group();
    counts_.resize(2);
  }

  void prepare(Session& session) override {
    if (reaction_.breaks) return;
    const ForceField& field = session.workspace.definition().force_field;
    if (field.bond.style.empty()) throw Error(fmt::format("fix {} (bond/create) needs a `bond_style`", id()));
    reaction_.induced = {field.angle.style.empty() ? 0 : induced_.angle,
                         field.dihedral.style.empty() ? 0 : induced_.dihedral,
                         field.improper.style.empty() ? 0 : induced_.improper};
  }

  std::int64_t next_intervention(std::int64_t step) const override { return next_multiple(step, every_); }
  const Reaction* reaction() const override { return &reaction_; }

  void count_changes(std::size_t bonds) override {
    counts_[0] = static_cast<double>(bonds);
    counts_[1] += counts_[0];
  }

  std::vector<double> memory() const override { return counts_; }
  void archive_state(Session& /*session*/, Archive& archive) override { archive.same_shape("counts", counts_); }
  Offer offer() const override { return {.vector = true}; }
  std::vector<double> vector(Session& /*session*/) override { return counts_; }

 private:
  std::int64_t every_;
  InducedTypes induced_;
  Reaction reaction_;
  std::vector<double> counts_;  ///< at the latest check, and in all
};

void require_types_of(const Workspace& workspace, const Reaction& reaction) {
  require_link_type(workspace, LinkKind::bond, reaction.bond_type);
  for (const Reaction::Side& side : reaction.sides) {
    workspace.require_atom_type(side.type);
    workspace.require_atom_type(side.sated_type);
  }
  const auto [angle, dihedral, improper] = reaction.induced;
  if (angle != 0) require_link_type(workspace, LinkKind::angle, angle);
  if (dihedral != 0) require_link_type(workspace, LinkKind::dihedral, dihedral);
  if (improper != 0) require_link_type(workspace, LinkKind::improper, improper);
}

FixMaker bond_fix(std::int64_t every, const Reaction& reaction) {
  return [=](Session& session, Identity identity) {
    require_types_of(session.workspace, reaction);
    return std::make_shared<BondFix>(session, std::move(identity), every, reaction);
  };
}

void parse_probability(Arguments& arguments, Reaction& reaction) {
  reaction.probability = parse_fraction(arguments);
  reaction.seed = arguments.seed();
}

void parse_creation_keyword(Arguments& arguments, Reaction& reaction) {
  const std::string_view keyword =
      arguments.keyword({"iparam", "jparam", "prob", "atype", "dtype", "itype", "molecule"});
  if (keyword == "prob") parse_probability(arguments, reaction);
  if (keyword == "atype") reaction.induced.angle = arguments.count("the angle type", 0);
  if (keyword == "dtype") reaction.induced.dihedral = arguments.count("the dihedral type", 0);
  if (keyword == "itype") reaction.induced.improper = arguments.count("the improper type", 0);
  if (keyword == "molecule") {
    reaction.between =
        static_cast<Reaction::Between>(arguments.index_among("choice of molecules", {"off", "inter", "intra"}));
  }
  if (!keyword.ends_with("param")) return;
  Reaction::Side& side = reaction.sides[keyword == "iparam" ? 0 : 1];
  side.most_bonds = arguments.count("the most bonds", 0);
  side.sated_type = arguments.count("the new atom type");
}

}  // namespace

FixMaker parse_bond_create(Arguments& arguments) {
  const std::int64_t every = arguments.steps("the interval", 1);
  Reaction reaction;
  for (Reaction::Side& side : reaction.sides) side.sated_type = side.type = arguments.count("an atom type");
  reaction.distance = arguments.non_negative("the distance");
  reaction.bond_type = arguments.count("the bond type");
  while (!arguments.empty()) parse_creation_keyword(arguments, reaction);
  const auto& [one, other] = reaction.sides;
  if (one.type == other.type && (one.most_bonds != other.most_bonds || one.sated_type != other.sated_type))
    throw Error("both atoms are of one type, so `iparam` and `jparam` must be the same");
  return bond_fix(every, reaction);
}

FixMaker parse_bond_break(Arguments& arguments) {
  const std::int64_t every = arguments.steps("the interval", 1);
  Reaction reaction;
  reaction.breaks = true;
  reaction.bond_type = arguments.count("the bond type");
  reaction.distance = arguments.non_negative("the distance");
  while (!arguments.empty()) {
    arguments.keyword({"prob"});
    parse_probability(arguments, reaction);
  }
  return bond_fix(every, reaction);
}

}  // namespace lockstep::script
