#include "lockstep/script/reference.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>

#include "lockstep/io/text.hpp"
#include "lockstep/script/check/mistake.hpp"
#include "lockstep/script/checkpoint/checkpointer.hpp"
#include "lockstep/script/session.hpp"
#include "lockstep/script/variable_values.hpp"

namespace lockstep::script {
namespace {

std::string_view prefix_of(Reference::Kind kind) {
  return kind == Reference::Kind::compute ? "c_" : kind == Reference::Kind::fix ? "f_" : "v_";
}

[[noreturn]] void refuse(Session& session, const Reference& reference, std::string_view wanted) {
  const Producer& producer = producer_of(session, reference);
  const Offer offer = producer.offer();
  const std::string name = Reference{reference.kind, reference.id}.text();
  std::string offered;
  const auto list = [&](bool has, const std::string& what) {
    if (has) offered += (offered.empty() ? "" : ", and ") + what;
  };
  list(offer.scalar, fmt::format("a scalar, {}", name));
  list(offer.vector, fmt::format("a vector, with the elements {}[I]", name));
  list(offer.array_columns > 0, fmt::format("an array of {} columns", offer.array_columns));
  list(offer.atom_vector, "a value for each atom");
  list(offer.atom_columns > 0, fmt::format("{} values for each atom", offer.atom_columns));
  throw Mistake(fmt::format("`{}` is not {}: {} `{}` ({}) has {}", reference.text(), wanted,
                            reference.kind == Reference::Kind::compute ? "compute" : "fix", reference.id,
                            producer.identity().style, offered.empty() ? "no output" : offered));
}

template <class T>
T element(std::vector<T> values, std::int64_t index, const Reference& reference, bool has_fixed_length = false) {
  if (index <= std::ssize(values)) return std::move(values[index - 1]);
  const std::string fault =
      fmt::format("`{}` has an index above the last, which is {}", reference.text(), values.size());
  if (has_fixed_length) throw Mistake(fault);
  throw Error(fault);
}

double finite(double value, const Reference& reference) {
  if (std::isfinite(value)) return value;
  throw Error(fmt::format("`{}` is not finite", reference.text()));
}

std::vector<double> finite(std::vector<double> values, const Reference& reference) {
  for (const double value : values) finite(value, reference);
  return values;
}

void require_no_range(const Reference& reference) {
  if (reference.range) throw Mistake(fmt::format("`{}` names several values, where one is needed", reference.text()));
}

/// The column that Producer::per_atom takes, if there is one.
std::optional<int> atom_column(const Offer& offer, const Reference& reference) {
  if (reference.indices.empty() && offer.atom_vector) return 0;
  if (reference.indices.size() == 1 && reference.indices[0] <= offer.atom_columns) return reference.indices[0];
  return std::nullopt;
}

}  // namespace

bool Reference::begins(std::string_view word) {
  return word.starts_with("c_") || word.starts_with("f_") || word.starts_with("v_");
}

Reference Reference::parse(std::string_view word) {
  if (word.find_first_of({&kSomeNumber, 1}) != std::string_view::npos ||
      word.find_first_of({&kSomeText, 1}) != std::string_view::npos) {
    throw NotKnownYet();
  }
  const auto fault = [&] {
    return SyntaxError(
        fmt::format("`{}` is not a reference such as c_ID, f_ID[2], c_ID[*] or v_name", io::excerpt(word)));
  };
  if (!begins(word)) throw fault();
  std::string_view rest = word.substr(std::min(word.find('['), word.size()));
  Reference reference{word[0] == 'c'   ? Reference::Kind::compute
                      : word[0] == 'f' ? Reference::Kind::fix
                                       : Reference::Kind::variable,
                      std::string(word.substr(2, word.size() - rest.size() - 2))};
  const auto is_in_names = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  if (reference.id.empty() || !std::ranges::all_of(reference.id, is_in_names)) throw fault();
  while (!rest.empty()) {
    const std::size_t close = rest.find(']');
    if (rest[0] != '[' || close == std::string_view::npos || reference.range || reference.indices.size() == 2)
      throw fault();
    const std::string inside(rest.substr(1, close - 1));
    rest.remove_prefix(close + 1);
    Arguments index({&inside, 1}, "");
    const std::string what = fmt::format("the index of `{}`", io::excerpt(word));
    if (inside.find('*') == std::string::npos) {
      reference.indices.push_back(index.count(what));
    } else if (reference.indices.empty()) {
      reference.range = index.type_range(what);
    } else {
      throw fault();
    }
  }
  return reference;
}

std::string Reference::text() const {
  std::string text = fmt::format("{}{}{}", prefix_of(kind), id, range ? "[*]" : "");
  for (const std::int64_t index : indices) text += fmt::format("[{}]", index);
  return text;
}

Producer& producer_of(Session& session, const Reference& reference) {
  if (reference.kind == Reference::Kind::compute) return session.workspace.compute(reference.id);
  return session.workspace.fix(reference.id);
}

std::vector<Reference> spread(Session& session, const Reference& reference, Spread over) {
  if (!reference.range) return {reference};
  const auto length_by = [&](const auto& measure) {
    return session.checkpointer != nullptr ? session.checkpointer->definitions().vector_length(measure) : measure();
  };
  std::size_t count = 0;
  if (reference.kind == Reference::Kind::variable) {
    if (over != Spread::elements) throw Error(fmt::format("`{}`: a variable has no columns", reference.text()));
    if (session.rehearsal != nullptr) throw NotKnownYet();
    count = length_by([&] { return variable_vector(session, reference.id).size(); });
  } else {
    Producer& producer = producer_of(session, reference);
    const Offer offer = producer.offer();
    if (over == Spread::elements && offer.vector && offer.length_may_change && session.rehearsal != nullptr)
      throw NotKnownYet();
    if (over == Spread::elements && offer.vector) count = length_by([&] { return producer.vector_size(session); });
    if (over == Spread::columns) count = offer.array_columns;
    if (over == Spread::atom_columns) count = offer.atom_columns;
    if (count == 0)
      refuse(session, reference, over == Spread::elements ? "the elements of a vector" : "the columns of an array");
  }
  const auto [first, last] = reference.range->within(static_cast<int>(count), "index");
  std::vector<Reference> each;
  for (int index = first; index <= last; ++index) each.push_back({reference.kind, reference.id, {index}});
  return each;
}

double number_of(Session& session, const Reference& reference) {
  require_no_range(reference);
  const std::vector<std::int64_t>& at = reference.indices;
  if (reference.kind == Reference::Kind::variable) {
    if (at.size() == 2) throw Mistake(fmt::format("`{}`: a variable takes at most one index", reference.text()));
    return at.empty() ? variable_number(session, reference.id)
                      : element(variable_vector(session, reference.id), at[0], reference);
  }
  Producer& producer = producer_of(session, reference);
  const Offer offer = producer.offer();
  if (at.empty() && offer.scalar) return finite(producer.scalar(session), reference);
  if (at.size() == 1 && offer.vector)
    return finite(element(producer.vector(session), at[0], reference, !offer.length_may_change), reference);
  if (at.size() != 2 || offer.array_columns == 0) refuse(session, reference, "one number");
  return finite(element(element(producer.array(session), at[1], reference, true), at[0], reference), reference);
}

bool is_extensive(Session& session, const Reference& reference) {
  if (reference.kind == Reference::Kind::variable) return false;
  return producer_of(session, reference).is_extensive(reference.indices.empty() ? 0 : reference.indices.back());
}

std::vector<double> vector_of(Session& session, const Reference& reference) {
  require_no_range(reference);
  if (reference.kind == Reference::Kind::variable) {
    if (!reference.indices.empty()) throw Mistake(fmt::format("`{}` is one number, not a vector", reference.text()));
    return variable_vector(session, reference.id);
  }
  Producer& producer = producer_of(session, reference);
  const Offer offer = producer.offer();
  if (reference.indices.empty() && offer.vector) return finite(producer.vector(session), reference);
  if (reference.indices.size() != 1 || offer.array_columns == 0) refuse(session, reference, "a vector");
  return finite(element(producer.array(session), reference.indices[0], reference, true), reference);
}

bool is_per_atom(Session& session, const Reference& reference) {
  if (reference.kind == Reference::Kind::variable)
    return variable_shape(session, reference.id) == VariableShape::per_atom;
  const Offer offer = producer_of(session, reference).offer();
  return reference.range ? offer.atom_columns > 0 : atom_column(offer, reference).has_value();
}

std::vector<double> per_atom_of(Session& session, const Reference& reference, GroupMask group) {
  require_no_range(reference);
  if (reference.kind == Reference::Kind::variable) {
    if (!reference.indices.empty()) throw Mistake(fmt::format("`{}` is not a value for each atom", reference.text()));
    return variable_per_atom(session, reference.id, group);
  }
  Producer& producer = producer_of(session, reference);
  const std::optional<int> column = atom_column(producer.offer(), reference);
  if (!column) refuse(session, reference, "a value for each atom");
  return finite(producer.per_atom(session, *column), reference);
}

std::optional<AtomFormula> atom_formula_of(Session& session, const Reference& reference) {
  if (reference.range || !is_per_atom(session, reference)) return std::nullopt;
  if (reference.kind == Reference::Kind::variable)
    return reference.indices.empty() ? variable_formula(session, reference.id) : std::nullopt;
  Producer& producer = producer_of(session, reference);
  return producer.atom_formula(session, atom_column(producer.offer(), reference).value_or(0));
}

}  // namespace lockstep::script
