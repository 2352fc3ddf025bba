#include "lockstep/script/averages/global_inputs.hpp"

#include <fmt/core.h>

#include "lockstep/script/check/mistake.hpp"
#include "lockstep/script/variable_values.hpp"

namespace lockstep::script {
namespace {

bool has_shape(Session& session, const Reference& reference, bool as_vector) {
  const std::vector<std::int64_t>& at = reference.indices;
  if (reference.kind == Reference::Kind::variable) {
    const VariableShape shape = variable_shape(session, reference.id);
    if (shape == VariableShape::vector) return at.size() == (as_vector ? 0 : 1);
    return shape == VariableShape::single && at.empty() && !as_vector;
  }
  const Offer offer = producer_of(session, reference).offer();
  if (at.empty()) return as_vector ? offer.vector : offer.scalar;
  if (at.size() == 1 && !as_vector) return offer.vector;
  return at.size() == (as_vector ? 1 : 2) && at.back() <= offer.array_columns;
}

}  // namespace

bool parse_vector_mode(Arguments& arguments) { return arguments.one_of("mode", {"scalar", "vector"}) == "vector"; }

void require_global(Session& session, const Inputs& inputs, bool as_vectors) {
  for (const Input& input : inputs) {
    if (has_shape(session, input.reference, as_vectors)) continue;
    if (has_shape(session, input.reference, !as_vectors)) {
      throw Mistake(fmt::format("`{}` is {}; that needs `mode {}`", input.text(),
                                as_vectors ? "one number" : "a vector", as_vectors ? "scalar" : "vector"));
    }
    global_values(session, input, as_vectors);  // it says what there is instead
    throw Mistake(fmt::format("`{}` is not {}", input.text(), as_vectors ? "a vector" : "one number"));
  }
}

Inputs spread_global(Session& session, const Inputs& inputs, bool as_vectors) {
  Inputs each = spread(session, inputs, as_vectors ? Spread::columns : Spread::elements);
  require_global(session, each, as_vectors);
  return each;
}

std::vector<double> global_values(Session& session, const Input& input, bool as_vector) {
  return as_vector ? vector_of(session, input.reference) : std::vector{number_of(session, input.reference)};
}

}  // namespace lockstep::script
