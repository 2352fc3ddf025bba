#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/io/dump_writer.hpp"
#include "lockstep/script/files/atom_attribute.hpp"
#include "lockstep/script/files/schedule.hpp"

namespace lockstep::script {

class ImageDump;

enum class DumpStyle : std::uint8_t { atom, custom, xyz, extxyz, local, dcd, gsd };

inline constexpr std::array<std::string_view, 7> kDumpStyleNames{"atom",  "custom", "xyz", "extxyz",
                                                                 "local", "dcd",    "gsd"};

/// What one `dump` or `write_dump` shows, of which atoms, and when.
struct Dump {
  DumpStyle style = DumpStyle::custom;
  std::vector<AtomAttribute> custom_attributes;  ///< in a local dump, references to local values, or `index`
  bool scaled = true;                            ///< this and the next choose the columns of the atom style
  bool with_image = false;
  bool with_velocities = true;  ///< this and the next two choose those of extxyz
  bool with_forces = true;
  bool with_masses = false;
  bool unwraps = false;                         ///< in dcd
  bool wraps = false;                           ///< the atoms of a loose box, which alone can be outside
  std::map<std::size_t, std::string> headings;  ///< those that the user gave, by column from 0
  std::vector<std::string> elements;            ///< likewise, by atom type - 1

  std::shared_ptr<ImageDump> image;  ///< if its frames are pictures

  GroupMask group = kGroupAll;
  std::string region;  ///< empty for none
  std::vector<Threshold> thresholds;

  Schedule schedule;
  std::int64_t delay = 0;     ///< the first step that may be written
  bool first = false;         ///< write the first frame at the start of a run, whatever its step
  std::string skip_variable;  ///< no frame is written while it is not 0

  io::DumpLayout layout;
  io::DumpWriter writer;
  std::optional<std::int64_t> last_written;

  std::vector<AtomAttribute> attributes() const;

  /// Completes the layout, checks all that the dump names, and opens its file.
  void prepare(Session& session);

  /// Starts writing the present step, unless it has been written or is delayed or skipped.
  void write_frame(Session& session);

  /// What has changed since it was defined and modified. Its writer's state goes with the ledger of files.
  void archive(Archive& archive);

  /// Only this tells whether the last writes succeeded.
  void close();

 private:
  std::vector<bool> chosen_atoms(Session& session);
  io::FrameHeading heading(Session& session) const;
};

}  // namespace lockstep::script
