#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lockstep/io/log.hpp"
#include "lockstep/script/files/dump_changes.hpp"
#include "lockstep/script/pictures/image_style.hpp"

namespace lockstep::script {

/// The part of `dump image` or `dump movie` that makes pictures of the atoms that the Dump chooses.
class ImageDump {
 public:
  /// Reads all that follows the file's name, up to a `modify`. The result turns a new dump into one of pictures.
  static DumpChange parse(Arguments& arguments, const std::string& path, bool is_movie);

  /// For one of look_keywords() in `dump_modify`.
  static DumpChange parse_change(Arguments& arguments, std::string_view keyword);

  void prepare(Dump& dump) const;

  /// Another thread draws and writes it.
  void start_frame(Session& session, Dump& dump, std::vector<std::size_t> members);

  /// Makes the movie, once every frame is written.
  void finish(const Dump& dump);

  void archive(Archive& archive);

 private:
  void show_warnings();

  ImageStyle style_;
  bool is_movie_ = false;
  bool is_finished_ = false;
  std::optional<picture::Bounds> framed_;
  io::Log* log_ = nullptr;
};

}  // namespace lockstep::script
