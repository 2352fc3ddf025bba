#include "lockstep/script/checkpoint/difference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "lockstep/io/system_sections.hpp"
#include "lockstep/script/checkpoint/plain_fields.hpp"
#include "lockstep/script/files/restarts.hpp"

namespace lockstep::script {
namespace {

using DifferenceLines = std::vector<std::string>;

constexpr std::array<std::string_view, 7> kSectionsOfFields{"definitions", "engine",    "producers", "run",
                                                            "script",      "variables", "workspace"};

/// They say how, where and when a run was made, and not what it has found.
constexpr std::array<std::string_view, 5> kCircumstancesOfARun{"checkpoint", "files", "workspace/directory",
                                                               "workspace/progress/seconds", "workspace/timeout"};

/// Counts the items of two sequences that differ, and keeps the first few and the largest difference.
class Mismatches {
 public:
  void add(std::int64_t label, double size, const std::function<std::string()>& both_values) {
    constexpr std::size_t kMostListed = 5;
    if (count_++ == 0) first_values_ = both_values();
    if (labels_.size() < kMostListed) labels_.push_back(label);
    if (!(size <= largest_)) std::tie(largest_, label_of_largest_) = std::pair(size, label);
  }

  void report(std::string_view path, std::string_view item, std::size_t total, DifferenceLines& lines) const {
    if (count_ == 0) return;
    std::string line = fmt::format("{}: {} of {} differ ({} {}{}); the first is {}", path, count_, total, item,
                                   fmt::join(labels_, ", "), count_ > labels_.size() ? ", ..." : "", first_values_);
    if (largest_ != 0)
      line += fmt::format("; the largest difference is {:.3g}, at {} {}", largest_, item, label_of_largest_);
    lines.push_back(std::move(line));
  }

 private:
  std::size_t count_ = 0;
  std::vector<std::int64_t> labels_;
  std::string first_values_;
  double largest_ = 0;
  std::int64_t label_of_largest_ = 0;
};

template <class Number>
void compare_numbers(const std::string& path, const Field& first, const Field& second, DifferenceLines& lines) {
  const std::size_t count = first.number_count();
  if (count != second.number_count())
    return lines.push_back(fmt::format("{}: {} numbers against {}", path, count, second.number_count()));
  Mismatches mismatches;
  for (std::size_t index = 0; index < count; ++index) {
    if (first.number<std::uint64_t>(index) == second.number<std::uint64_t>(index)) continue;
    const auto one = first.number<Number>(index);
    const auto other = second.number<Number>(index);
    const auto both = [&] { return fmt::format("{} against {}", one, other); };
    if (count == 1) return lines.push_back(fmt::format("{}: {}", path, both()));
    mismatches.add(static_cast<std::int64_t>(index) + 1,
                   std::abs(static_cast<double>(one) - static_cast<double>(other)), both);
  }
  mismatches.report(path, "number", count, lines);
}

void compare_fields(const std::string& path, const Field& first, const Field& second, DifferenceLines& lines);

void compare_records(const std::string& path, const Field& first, const Field& second, DifferenceLines& lines) {
  const auto path_of = [&](const Field& field) { return (path.empty() ? "" : path + '/') + io::excerpt(field.name); };
  std::map<std::string_view, const Field*> unmatched;
  for (const Field& field : second.fields) unmatched[field.name] = &field;
  for (const Field& field : first.fields) {
    if (const auto other = unmatched.extract(field.name)) {
      compare_fields(path_of(field), field, *other.mapped(), lines);
    } else {
      lines.push_back(path_of(field) + ": only in the first");
    }
  }
  for (const auto& [name, field] : unmatched) lines.push_back(path_of(*field) + ": only in the second");
}

/// A stored map with names for keys reads better as a record.
std::optional<Field> as_record(const Field& list) {
  Field record;
  for (const Field& entry : list.fields) {
    const Field* const key = entry.find("first");
    const Field* const value = entry.find("second");
    if (key == nullptr || value == nullptr || key->kind != Field::Kind::text) return std::nullopt;
    record.fields.push_back(*value);
    record.fields.back().name = key->bytes;
  }
  return record;
}

/// Only the first item that differs is described.
void compare_lists(const std::string& path, const Field& first, const Field& second, DifferenceLines& lines) {
  if (const auto one = as_record(first), other = as_record(second); one && other)
    return compare_records(path, *one, *other, lines);
  if (first.fields.size() != second.fields.size())
    lines.push_back(fmt::format("{}: {} items against {}", path, first.fields.size(), second.fields.size()));
  const auto [one, other] = std::ranges::mismatch(first.fields, second.fields);
  if (one != first.fields.end() && other != second.fields.end())
    compare_fields(fmt::format("{}[{}]", path, one - first.fields.begin() + 1), *one, *other, lines);
}

void compare_fields(const std::string& path, const Field& first, const Field& second, DifferenceLines& lines) {
  using enum Field::Kind;
  if (first == second || std::ranges::count(kCircumstancesOfARun, path) > 0) return;
  if (first.kind != second.kind) return lines.push_back(path + ": of different kinds");
  if (first.kind == integers) compare_numbers<std::int64_t>(path, first, second, lines);
  if (first.kind == reals) compare_numbers<double>(path, first, second, lines);
  if (first.kind == record) compare_records(path, first, second, lines);
  if (first.kind == list) compare_lists(path, first, second, lines);
  if (first.kind == text)
    lines.push_back(fmt::format("{}: `{}` against `{}`", path, io::excerpt(first.bytes), io::excerpt(second.bytes)));
}

using AtomPairs = std::vector<std::pair<const Atom*, const Atom*>>;

/// The atoms that both have. It reports the others.
AtomPairs match_atoms(const Atoms& first, const Atoms& second, DifferenceLines& lines) {
  AtomPairs pairs;
  for (const auto& [own, other] : {std::pair(&first, &second), std::pair(&second, &first)}) {
    std::vector<AtomId> alone;
    for (const Atom& atom : *own) {
      const std::optional<std::size_t> index = find_atom(*other, atom.id);
      if (!index) alone.push_back(atom.id);
      if (index && own == &first) pairs.emplace_back(&atom, &second[*index]);
    }
    if (alone.empty()) continue;
    lines.push_back(fmt::format("atoms: {} only in the {}, from atom {} on", alone.size(),
                                own == &first ? "first" : "second", alone[0]));
  }
  return pairs;
}

void compare_atoms(const System& first, const System& second, DifferenceLines& lines) {
  const AtomPairs pairs = match_atoms(first.atoms, second.atoms, lines);
  const auto compare = [&](std::string_view name, auto member, const auto& size_of) {
    Mismatches mismatches;
    for (const auto& pair : pairs) {
      const auto& one = pair.first->*member;
      const auto& other = pair.second->*member;
      using Bits = std::array<std::byte, sizeof one>;
      if (std::bit_cast<Bits>(one) == std::bit_cast<Bits>(other)) continue;
      mismatches.add(pair.first->id, size_of(one, other), [&] {
        if constexpr (requires { one.component; }) {
          return fmt::format("({}) against ({})", fmt::join(one.component, ", "), fmt::join(other.component, ", "));
        } else {
          return fmt::format("{} against {}", one, other);
        }
      });
    }
    mismatches.report(fmt::format("atoms/{}", name), "atom", pairs.size(), lines);
  };
  using Vector = Vec3<double>;
  const auto no_size = [](const auto& /*one*/, const auto& /*other*/) { return 0.0; };
  const auto distance = [](const Vector& a, const Vector& b) {
    return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
  };
  compare("position", &Atom::position,
          [&](const Vector& a, const Vector& b) { return distance(first.box.separation(a, b), {}); });
  compare("velocity", &Atom::velocity, distance);
  compare("force", &Atom::force, distance);
  compare("charge", &Atom::charge, [](double a, double b) { return std::abs(a - b); });
  compare("image", &Atom::image, no_size);
  compare("type", &Atom::type, no_size);
  compare("molecule", &Atom::molecule, no_size);
  compare("groups", &Atom::groups, no_size);
}

/// The sections that can be told apart field by field, each under its name.
Field fields_of(const io::Sections& sections, System& system, bool with_checkpoint) {
  Field all;
  Archive archive = Archive::saving(all);
  std::vector<std::array<AtomId, 3>> bonds;
  bonds.reserve(system.bonds.size());
  for (const Bond& bond : system.bonds) bonds.push_back({bond.type, bond.first, bond.second});
  std::map<std::string, std::vector<double>> columns;
  for (const auto& [name, values] : system.columns) columns[name] = values.copied();
  archive("box", system.box)("masses", system.masses)("columns", columns)("bonds", bonds);
  list_progress(sections, archive);
  for (const std::string_view name : kSectionsOfFields) {
    const auto found = sections.find(name);
    if (found == sections.end() || !with_checkpoint) continue;
    all.fields.push_back(decode(found->second));
    all.fields.back().name = name;
  }
  return all;
}

}  // namespace

std::vector<std::string> describe_differences(const io::Sections& first, const io::Sections& second) {
  const bool are_checkpoints = first.contains("checkpoint") && second.contains("checkpoint");
  System one = io::get_system(first);
  System other = io::get_system(second);
  DifferenceLines lines;
  compare_atoms(one, other, lines);
  compare_records("", fields_of(first, one, are_checkpoints), fields_of(second, other, are_checkpoints), lines);

  // Written anew, so that the sections which an older file lacks have their defaults.
  io::Sections plain_one;
  io::Sections plain_other;
  io::put_system(one, plain_one);
  io::put_system(other, plain_other);
  plain_one.collect();
  plain_other.collect();
  for (const auto& [name, bytes] : plain_one) {
    const std::string section = name == "box_shape" ? "box" : name;
    const auto is_of_section = [&](const std::string& line) {
      return line.compare(0, line.find_first_of(":/["), section) == 0;
    };
    if (bytes != plain_other[name] && std::ranges::none_of(lines, is_of_section)) lines.push_back(name + ": differs");
  }
  return lines;
}

}  // namespace lockstep::script
