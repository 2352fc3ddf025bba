#include "lockstep/parallel/shared_problem.hpp"

namespace lockstep::parallel {
namespace {

template <class Parcel>
void transfer_constants(Parcel& parcel, Problem& problem) {
  const auto values = [&](FieldValues& table) { parcel(table.style, table.columns, table.stride, table.fields); };
  for (FieldValues* table :
       {&problem.pairs, &problem.bonds, &problem.angles, &problem.dihedrals.table, &problem.impropers.table})
    values(*table);
  for (PartValues* parts : {&problem.bond_parts, &problem.angle_parts}) {
    std::size_t count = parts->parts.size();
    parcel(count, parts->part_of, parts->pieces);
    parts->parts.resize(count);
    for (FieldValues& part : parts->parts) values(part);
  }
  parcel(problem.special_weights, problem.coulomb_weights, problem.dihedrals.form, problem.impropers.form);
  parcel(problem.layers, problem.pieces, problem.charge_scale, problem.baths, problem.embeddings,
         problem.embedding_pieces);
  parcel(problem.precision, problem.box, problem.units, problem.cutoff, problem.images, problem.masses);
}

template <class Parcel>
void transfer_link_rules(Parcel& parcel, System& system) {
  ForceField& field = system.force_field;
  parcel(system.masses, system.bond_types, system.angle_types, system.dihedral_types, system.improper_types);
  parcel(field.special_weights, field.coulomb_weights, field.special_needs_angle, field.special_needs_dihedral);
  for (const LinkKind kind : kLinkKinds) parcel(field.of(kind).style);
  Exclusions& exclusions = field.exclusions;
  std::size_t pairs = exclusions.groups.size();
  parcel(exclusions.within_molecules, exclusions.between_molecules, pairs);
  exclusions.groups.resize(pairs);
  for (auto& [first, second] : exclusions.groups) parcel(first, second);
}

bool is_feed(const Operation& operation) { return operation.kind == Operations::index_of<operation::Feed>(); }

}  // namespace

Bytes pack_constants(const Problem& problem) {
  Bytes bytes;
  Packer packer(bytes);
  transfer_constants(packer, const_cast<Problem&>(problem));
  return bytes;
}

Problem unpack_constants(const Bytes& bytes) {
  Problem problem;
  Unpacker unpacker(bytes);
  transfer_constants(unpacker, problem);
  return problem;
}

Bytes pack_link_rules(const System& system) {
  Bytes bytes;
  Packer packer(bytes);
  transfer_link_rules(packer, const_cast<System&>(system));
  return bytes;
}

System unpack_link_rules(const Bytes& bytes) {
  System system;
  Unpacker unpacker(bytes);
  transfer_link_rules(unpacker, system);
  return system;
}

RunOrder::RunOrder(const StepPlan& whole, const PassSequence& from) : plan(whole), sequence(from) {
  const std::int64_t end = from.last_step() + 1;
  for (const Operation& operation : plan.operations) {
    if (!is_feed(operation)) continue;
    const auto& feed = operation.as<operation::Feed>();
    feeds.emplace_back(feed.values, feed.values + (feed.values != nullptr ? end - feed.first_step : 0));
  }
  if (plan.fields.rows != nullptr) fields.assign(plan.fields.rows, plan.fields.row(end));
}

void RunOrder::attach_feeds() {
  auto values = feeds.begin();
  for (Operation& operation : plan.operations) {
    if (is_feed(operation)) operation.as<operation::Feed>().values = (values++)->data();
  }
}

}  // namespace lockstep::parallel
