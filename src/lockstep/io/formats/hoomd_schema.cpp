#include "lockstep/io/formats/hoomd_schema.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <type_traits>
#include <utility>

#include "lockstep/model/box_shape.hpp"
#include "lockstep/model/links.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::io {
namespace {

template <class Number>
constexpr GsdType gsd_type_of() {
  if constexpr (std::is_floating_point_v<Number>) return sizeof(Number) == 4 ? GsdType::f32 : GsdType::f64;
  if constexpr (std::is_signed_v<Number>) return GsdType::i32;
  if constexpr (sizeof(Number) == 1) return GsdType::u8;
  return sizeof(Number) == 4 ? GsdType::u32 : GsdType::u64;
}

class HoomdFrame {
 public:
  HoomdFrame(const System& system, std::span<const std::size_t> members) : system_(system), members_(members) {}

  std::vector<GsdChunk> make(const HoomdLabels& labels) && {
    add<std::uint64_t>("configuration/step", {static_cast<std::uint64_t>(labels.step)});
    add_box();
    add_names("particles/types", labels.type_names, system_.atom_types());
    add_particles();
    for (const LinkKind kind : kLinkKinds) {
      if (system_.types_of(kind) > 0) add_links(kind, labels.link_type_names[static_cast<int>(kind)]);
    }
    return std::move(chunks_);
  }

 private:
  template <class Number>
  // NOLINTNEXTLINE(performance-unnecessary-value-param): it frees the values, so a frame is not held twice
  void add(const std::string& name, std::vector<Number> values, std::uint32_t columns = 1) {
    if constexpr (std::is_floating_point_v<Number>) {
      if (!std::ranges::all_of(values, [](Number value) { return std::isfinite(value); })) {
        throw Error(fmt::format("a value of {} is not finite as a 32-bit number, so GSD cannot hold it", name));
      }
    }
    const auto* const bytes = reinterpret_cast<const char*>(values.data());
    chunks_.push_back({name, gsd_type_of<Number>(), values.size() / columns, columns,
                       std::string(bytes, bytes + values.size() * sizeof(Number))});
  }

  /// HOOMD-blue needs them distinct.
  void add_names(const std::string& name, std::vector<std::string> names, int types) {
    while (std::ssize(names) < types) names.push_back(std::to_string(names.size() + 1));
    std::set<std::string> taken;
    std::size_t width = 0;
    for (std::size_t type = 0; type < names.size(); ++type) {
      while (!taken.insert(names[type]).second) names[type] += fmt::format("_{}", type + 1);
      width = std::max(width, names[type].size() + 1);
    }
    std::string bytes;
    for (const std::string& one : names) bytes += one + std::string(width - one.size(), '\0');
    chunks_.push_back({name, GsdType::i8, names.size(), static_cast<std::uint32_t>(width), std::move(bytes)});
  }

  void add_box() {
    const Box& box = system_.box;
    const std::array<double, 6> shape{box.length(0),
                                      box.length(1),
                                      box.dimension == 3 ? box.length(2) : 0,
                                      box.tilt[0] / box.length(1),
                                      box.tilt[1] / box.length(2),
                                      box.tilt[2] / box.length(2)};
    centre_ = position_at(box, {0.5, 0.5, 0.5});
    if (box.dimension == 2) centre_[2] = 0;
    add<std::uint8_t>("configuration/dimensions", {static_cast<std::uint8_t>(box.dimension)});
    add("configuration/box", std::vector<float>(shape.begin(), shape.end()));
    add<double>(kGsdCentre, {centre_[0], centre_[1], centre_[2]});
  }

  /// In one pass, since on ranks each pass fetches the atoms.
  void add_particles() {
    const std::size_t count = members_.size();
    std::vector<float> positions(3 * count);
    std::vector<float> velocities(3 * count);
    std::vector<std::int32_t> images(3 * count);
    std::vector<std::uint32_t> types(count);
    std::vector<float> masses(count);
    std::vector<float> charges(count);
    std::vector<float> diameters(system_.spheres.empty() ? 0 : count);
    std::vector<std::int32_t> ids(count);
    std::vector<std::int32_t> molecules(count);
    std::size_t row = 0;
    system_.atoms.visit_at(members_, [&](std::size_t /*index*/, Atom atom) {
      system_.box.wrap(atom.position, atom.image);
      for (int axis = 0; axis < system_.box.dimension; ++axis) {
        positions[3 * row + axis] = static_cast<float>(atom.position[axis] - centre_[axis]);
        velocities[3 * row + axis] = static_cast<float>(atom.velocity[axis]);
        images[3 * row + axis] = atom.image[axis];
      }
      types[row] = atom.type - 1;
      masses[row] = static_cast<float>(system_.mass_of(atom) > 0 ? system_.mass_of(atom) : 1);
      charges[row] = static_cast<float>(atom.charge);
      if (!diameters.empty()) diameters[row] = static_cast<float>(2 * system_.spheres[atom.sphere].radius);
      ids[row] = atom.id;
      molecules[row] = atom.molecule;
      ++row;
    });
    add<std::uint32_t>("particles/N", {static_cast<std::uint32_t>(count)});
    add("particles/position", std::move(positions), 3);
    add("particles/velocity", std::move(velocities), 3);
    add("particles/image", std::move(images), 3);
    add("particles/typeid", std::move(types));
    add("particles/mass", std::move(masses));
    add("particles/charge", std::move(charges));
    if (!system_.spheres.empty()) add("particles/diameter", std::move(diameters));
    add(kGsdIds, std::move(ids));
    add(kGsdMolecules, std::move(molecules));
  }

  void add_links(LinkKind kind, const std::vector<std::string>& names) {
    constexpr std::uint32_t kNoRow = std::numeric_limits<std::uint32_t>::max();
    std::vector<std::uint32_t> rows(system_.atoms.size(), kNoRow);
    for (std::uint32_t row = 0; row < members_.size(); ++row) rows[members_[row]] = row;
    const IdIndex ids = IdIndex::of(system_.atoms);
    std::vector<std::uint32_t> types;
    std::vector<std::uint32_t> groups;
    visit_links(system_, kind, [&](const auto& active, const auto& /*idle*/) {
      for (const auto& link : active.each()) {
        const std::size_t start = groups.size();
        for (const auto end : listed_ends_of(link)) {
          const std::optional<std::size_t> index = ids.find(link.*end);
          if (index && rows[*index] != kNoRow) groups.push_back(rows[*index]);
        }
        if (groups.size() == start + atoms_in(kind)) {
          types.push_back(link.type - 1);
        } else {
          groups.resize(start);
        }
      }
    });
    const std::string folder = fmt::format("{}s/", name_of(kind));
    add<std::uint32_t>(folder + 'N', {static_cast<std::uint32_t>(types.size())});
    add_names(folder + "types", names, system_.types_of(kind));
    add(folder + "typeid", std::move(types));
    add(folder + "group", std::move(groups), atoms_in(kind));
  }

  const System& system_;
  std::span<const std::size_t> members_;
  Vec3<double> centre_{};
  std::vector<GsdChunk> chunks_;
};

}  // namespace

std::vector<GsdChunk> hoomd_chunks(const System& system, std::span<const std::size_t> members,
                                   const HoomdLabels& labels) {
  return HoomdFrame(system, members).make(labels);
}

}  // namespace lockstep::io
