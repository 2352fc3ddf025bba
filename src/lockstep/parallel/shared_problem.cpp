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
  parcel(problem.bonded.most, problem.arms.most, problem.excluded.most, problem.weighted.most, problem.torsions.most);

  const auto presence = [&](auto& list) {
    bool is_present = !list.empty();
    parcel(is_present);
    if (is_present && list.empty()) list.resize(1);
  };
  for (auto* begin : {&problem.bonded.begin, &problem.arms.begin, &problem.excluded.begin, &problem.weighted.begin,
                      &problem.torsions.begin})
    presence(*begin);
  presence(problem.charges);
  presence(problem.shunning);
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
