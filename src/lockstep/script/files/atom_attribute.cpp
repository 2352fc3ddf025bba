#include "lockstep/script/files/atom_attribute.hpp"

#include <fmt/core.h>

#include <array>

#include "lockstep/model/id_index.hpp"
#include "lockstep/script/check/mistake.hpp"
#include "lockstep/script/checkpoint/session_state.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

struct Comparison {
  std::string_view name;
  bool (*holds)(double, double);
};

constexpr std::array<Comparison, 7> kComparisons{{
    {"<", [](double a, double b) { return a < b; }},
    {"<=", [](double a, double b) { return a <= b; }},
    {">", [](double a, double b) { return a > b; }},
    {">=", [](double a, double b) { return a >= b; }},
    {"==", [](double a, double b) { return a == b; }},
    {"!=", [](double a, double b) { return a != b; }},
    {"|^", [](double a, double b) { return (a == 0) != (b == 0); }},
}};

}  // namespace

AtomAttribute AtomAttribute::parse(Arguments& arguments) {
  if (Reference::begins(arguments.peek())) {
    const std::string word = arguments.word("the reference");
    return {word, nullptr, Reference::parse(word)};
  }
  Names names = names_in(io::atom_columns());
  names.emplace_back("element");
  return of_property(arguments.one_of("dump column", names));
}

AtomAttribute AtomAttribute::of_property(std::string_view name) {
  return {std::string(name), io::find_atom_column(name == "element" ? "type" : name)};
}

io::DumpColumn::Kind AtomAttribute::kind() const {
  using enum io::DumpColumn::Kind;
  if (name == "element") return element;
  return property != nullptr && property->holds_integers ? integer : real;
}

std::vector<AtomAttribute> AtomAttribute::resolved(Session& session) const {
  if (property != nullptr) return {*this};
  std::vector<AtomAttribute> attributes;
  for (const Reference& one : spread(session, reference, Spread::atom_columns)) {
    if (!is_per_atom(session, one)) {
      throw Mistake(fmt::format("a dump needs one value for each atom, and `{}` is not that", one.text()));
    }
    attributes.push_back({one.text(), nullptr, one});
  }
  return attributes;
}

std::vector<double> AtomAttribute::values(Session& session, GroupMask group) const {
  if (property == nullptr) return per_atom_of(session, reference, group);
  const System& system = session.workspace.simulation.system();
  std::vector<double> all;
  all.reserve(system.atoms.size());
  for (const Atom& atom : system.atoms.each()) all.push_back(property->value(system, atom));
  return all;
}

Threshold::Threshold(Arguments& arguments) : attribute_(AtomAttribute::parse(arguments)) {
  if (attribute_.kind() == io::DumpColumn::Kind::element || attribute_.reference.range) {
    throw SyntaxError(fmt::format("`thresh` compares one number for each atom, which `{}` is not", attribute_.name));
  }
  holds_ = kComparisons[arguments.index_among("comparison", names_in(kComparisons))].holds;
  if (!arguments.accept("LAST")) limit_ = arguments.real("the threshold, if not LAST,");
}

void Threshold::filter(Session& session, GroupMask group, std::vector<bool>& is_chosen) {
  const std::vector<double> values = attribute_.values(session, group);
  const std::vector<double> last =
      limit_ ? std::vector<double>() : exchange_last(session.workspace.definition().atoms, values);
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (!holds_(values[index], limit_ ? *limit_ : last[index])) is_chosen[index] = false;
  }
}

void Threshold::archive(Archive& archive) { archive_atom_values(archive, last_); }

std::vector<double> Threshold::exchange_last(const LongList<Atom>& atoms, const std::vector<double>& values) {
  const IdIndex ids = IdIndex::of(atoms);
  std::vector<double> last = values;
  for (const auto& [id, value] : last_) {
    if (const std::optional<std::size_t> index = ids.find(id)) last[*index] = value;
  }
  last_.clear();
  for (const AtomId id : atoms.each(&Atom::id)) last_.emplace_back(id, values[last_.size()]);
  return last;
}

}  // namespace lockstep::script
