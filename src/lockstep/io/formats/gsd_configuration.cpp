#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "lockstep/io/formats/hoomd_schema.hpp"
#include "lockstep/io/formats/readers.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/model/limits.hpp"
#include "lockstep/model/links.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::io {
namespace {

class HoomdReader {
 public:
  HoomdReader(const GsdReader& file, std::int64_t frame, Configuration& configuration)
      : file_(file), frame_(frame), configuration_(configuration), system_(configuration.system) {}

  AtomBodies read() {
    if (file_.schema() != "hoomd") throw Error(fmt::format("its schema is `{}`, not hoomd", excerpt(file_.schema())));
    configuration_.step = scalar("configuration/step", std::int64_t{1} << 53, 0);
    const Vec3<double> centre = read_box();
    const AtomBodies bodies = read_particles(centre);
    for (const LinkKind kind : kLinkKinds) read_links(kind);
    std::set<std::string> unread;
    for (const std::int64_t frame : {std::int64_t{0}, frame_}) {
      for (const std::string& name : file_.names_in(frame)) {
        if (!asked_.contains(name)) unread.insert(name);
      }
    }
    warn_of_unread("chunks", {unread.begin(), unread.end()}, configuration_);
    return bodies;
  }

 private:
  std::optional<GsdChunk> find(const std::string& name) {
    asked_.insert(name);
    std::optional<GsdChunk> chunk = file_.read(frame_, name);
    return chunk ? std::move(chunk) : file_.read(0, name);
  }

  /// Empty if the file leaves them at their default.
  std::vector<double> numbers(const std::string& name, std::uint64_t rows, std::uint32_t columns) {
    const std::optional<GsdChunk> chunk = find(name);
    if (!chunk) return {};
    if (chunk->rows != rows || chunk->columns != columns) {
      // The first frame stands in only for one with as many rows.
      if (!file_.read(frame_, name)) return {};
      throw Error(fmt::format("{} has {} x {} values, not {} x {}", name, chunk->rows, chunk->columns, rows, columns));
    }
    std::vector<double> values(rows * columns);
    for (std::size_t index = 0; index < values.size(); ++index) {
      values[index] = chunk->at(index);
      if (!std::isfinite(values[index])) throw Error(fmt::format("row {} of {} is not finite", index / columns, name));
    }
    return values;
  }

  std::vector<double> whole_numbers(const std::string& name, std::uint64_t rows, std::uint32_t columns,
                                    std::int64_t least, std::int64_t most) {
    std::vector<double> values = numbers(name, rows, columns);
    for (const double value : values) {
      if (value >= static_cast<double>(least) && value <= static_cast<double>(most) && value == std::floor(value))
        continue;
      throw Error(fmt::format("{} must hold whole numbers from {} to {}, not {}", name, least, most, value));
    }
    return values;
  }

  std::int64_t scalar(const std::string& name, std::int64_t most, std::int64_t fallback) {
    const std::vector<double> values = whole_numbers(name, 1, 1, 0, most);
    return values.empty() ? fallback : static_cast<std::int64_t>(values[0]);
  }

  /// Returns how many there are. Names that only repeat the types' numbers are dropped.
  int read_names(const std::string& name, int most, std::vector<std::string>& names) {
    const std::optional<GsdChunk> chunk = find(name);
    if (!chunk) return 0;
    if (std::cmp_greater(chunk->rows, most)) throw Error(fmt::format("{} has more than {} names", name, most));
    bool are_numbers = true;
    for (std::uint64_t row = 0; row < chunk->rows; ++row) {
      const std::string text = chunk->bytes.substr(row * chunk->columns, chunk->columns);
      names.push_back(text.substr(0, text.find('\0')));
      are_numbers = are_numbers && names.back() == std::to_string(row + 1);
    }
    if (are_numbers) names.clear();
    return static_cast<int>(chunk->rows);
  }

  Vec3<double> read_box() {
    std::vector<double> shape = numbers("configuration/box", 6, 1);
    if (shape.empty()) shape = {1, 1, 1, 0, 0, 0};
    std::vector<double> centre = numbers(kGsdCentre, 3, 1);
    centre.resize(3);
    Box& box = system_.box;
    box.dimension = scalar("configuration/dimensions", 3, 3) == 2 || shape[2] == 0 ? 2 : 3;
    if (box.dimension == 2) shape[2] = 0;
    box.tilt = {shape[3] * shape[1], shape[4] * shape[2], shape[5] * shape[2]};
    const Vec3<double> diagonal{shape[0] + box.tilt[0] + box.tilt[1], shape[1] + box.tilt[2], shape[2]};
    for (int axis = 0; axis < 3; ++axis) {
      box.lo[axis] = centre[axis] - diagonal[axis] / 2;
      box.hi[axis] = box.lo[axis] + shape[axis];
    }
    return {centre[0], centre[1], centre[2]};
  }

  AtomBodies read_particles(const Vec3<double>& centre) {
    constexpr std::int64_t kLargestImage = 1'000'000'000;
    const std::int64_t count = scalar("particles/N", kLargestAtomId, 0);
    const std::vector<double> positions = numbers("particles/position", count, 3);
    if (positions.empty() && count > 1) throw Error(fmt::format("its {} particles have no positions", count));
    require_room_for_atoms(static_cast<double>(count));
    Atoms& atoms = system_.atoms;
    atoms.resize(count);
    const auto take = [&](const std::vector<double>& values, const auto& set) {
      for (std::size_t index = 0; index < values.size(); ++index) {
        const std::size_t columns = values.size() / atoms.size();
        set(atoms[index / columns], static_cast<int>(index % columns), values[index]);
      }
    };
    for (std::size_t index = 0; index < atoms.size(); ++index) atoms[index].id = static_cast<AtomId>(index + 1);
    for (Atom& atom : atoms) atom.position = centre;
    const int types = std::max(1, read_names("particles/types", kMostAtomTypes, configuration_.type_names));
    system_.masses.assign(types, 0);
    take(positions, [](Atom& atom, int axis, double value) { atom.position[axis] += value; });
    take(numbers("particles/velocity", count, 3),
         [](Atom& atom, int axis, double value) { atom.velocity[axis] = value; });
    take(numbers("particles/charge", count, 1), [](Atom& atom, int, double value) { atom.charge = value; });
    take(whole_numbers("particles/image", count, 3, -kLargestImage, kLargestImage),
         [](Atom& atom, int axis, double value) { atom.image[axis] = static_cast<int>(value); });
    take(whole_numbers("particles/typeid", count, 1, 0, types - 1),
         [](Atom& atom, int, double value) { atom.type = static_cast<int>(value) + 1; });
    take(whole_numbers(kGsdIds, count, 1, 1, kLargestAtomId),
         [](Atom& atom, int, double value) { atom.id = static_cast<AtomId>(value); });
    take(whole_numbers(kGsdMolecules, count, 1, 0, kLargestAtomId),
         [](Atom& atom, int, double value) { atom.molecule = static_cast<int>(value); });
    AtomBodies bodies{numbers("particles/mass", count, 1), numbers("particles/diameter", count, 1)};
    bodies.masses.resize(count, 1);
    return bodies;
  }

  void read_links(LinkKind kind) {
    const std::string folder = fmt::format("{}s/", name_of(kind));
    const std::int64_t count = scalar(folder + 'N', std::int64_t{1} << 32, 0);
    const int named =
        read_names(folder + "types", kMostBondTypes, configuration_.link_type_names[static_cast<int>(kind)]);
    const int types = std::max(named, count > 0 ? 1 : 0);
    *std::array{&system_.bond_types, &system_.angle_types, &system_.dihedral_types,
                &system_.improper_types}[static_cast<int>(kind)] = types;
    const int ends = atoms_in(kind);
    const std::vector<double> rows = whole_numbers(folder + "group", count, ends, 0, std::ssize(system_.atoms) - 1);
    if (rows.empty() && count > 0) throw Error(fmt::format("its {} {}s have no particles", count, name_of(kind)));
    std::vector<double> type_ids = whole_numbers(folder + "typeid", count, 1, 0, types - 1);
    type_ids.resize(count);
    for (std::int64_t link = 0; link < count; ++link) {
      LinkAtoms ids{};
      for (int end = 0; end < ends; ++end)
        ids[end] = system_.atoms[static_cast<std::size_t>(rows[link * ends + end])].id;
      require_distinct(kind, ids);
      add_link(system_, kind, static_cast<int>(type_ids[link]) + 1, ids);
    }
  }

  const GsdReader& file_;
  std::int64_t frame_;
  Configuration& configuration_;
  System& system_;
  std::set<std::string> asked_;
};

}  // namespace

Configuration read_gsd_configuration(const std::string& path, const ConfigurationReading& how) {
  const auto naming_the_file = [&](const auto& read) {
    try {
      return read();
    } catch (const Error& error) {
      throw Error(fmt::format("cannot read `{}`: {}", path, error.what()));
    }
  };
  const GsdReader file = naming_the_file([&] { return GsdReader(path); });
  Configuration configuration;
  const std::int64_t frame = chosen_frame(path, file.frames(), how, configuration);
  configuration.system.units = chosen_units("", how);
  assemble(path, naming_the_file([&] { return HoomdReader(file, frame, configuration).read(); }), how, configuration);
  return configuration;
}

}  // namespace lockstep::io
