#include "lockstep/script/local/local_compute.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

LocalCompute& required_local(Session& session, const Reference& reference) {
  if (LocalCompute* const compute = local_compute_of(session, reference)) return *compute;
  throw Error(
      fmt::format("`{}` has no local values; the computes property/local and bond/local have", reference.text()));
}

int local_column_of(const LocalCompute& compute, const Reference& reference) {
  const int width = compute.local_width();
  if (width == 1 && reference.indices.empty() && !reference.range) return 0;
  if (width > 1 && reference.indices.size() == 1 && reference.indices[0] <= width) {
    return static_cast<int>(reference.indices[0]) - 1;
  }
  throw Error(fmt::format("`{}` is not a column of compute `{}`, which has {}", reference.text(), reference.id,
                          width == 1 ? fmt::format("only c_{}", reference.id)
                                     : fmt::format("c_{0}[1] to c_{0}[{1}]", reference.id, width)));
}

}  // namespace

LocalCompute* local_compute_of(Session& session, const Reference& reference) {
  if (reference.kind != Reference::Kind::compute) return nullptr;
  return dynamic_cast<LocalCompute*>(&session.workspace.compute(reference.id));
}

std::vector<Reference> spread_local(Session& session, const Reference& reference) {
  const LocalCompute& compute = required_local(session, reference);
  if (!reference.range || compute.local_width() == 1) {
    local_column_of(compute, reference);
    return {reference};
  }
  const auto [first, last] = reference.range->within(compute.local_width(), "index");
  std::vector<Reference> each;
  for (int index = first; index <= last; ++index) each.push_back({reference.kind, reference.id, {index}});
  return each;
}

Inputs spread_local(Session& session, const Inputs& inputs) {
  Inputs each;
  for (const Input& input : inputs) {
    if (!input.property.empty()) throw Error(fmt::format("`{}` is a value of atoms, not a local one", input.property));
    for (const Reference& reference : spread_local(session, input.reference)) each.push_back({{}, reference});
  }
  return each;
}

std::vector<double> local_values(Session& session, const Reference& reference) {
  LocalCompute& compute = required_local(session, reference);
  std::vector<double> values = compute.local_column(session, local_column_of(compute, reference));
  if (std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) return values;
  throw Error(fmt::format("`{}` is not finite", reference.text()));
}

}  // namespace lockstep::script
