#include "lockstep/script/pictures/image_dump.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <limits>
#include <utility>

#include "lockstep/picture/image.hpp"
#include "lockstep/script/checkpoint/archive.hpp"
#include "lockstep/script/session.hpp"
#include "lockstep/script/variable_values.hpp"

namespace lockstep::script {
namespace {

AtomScale scale_of(Session& session, const AtomAttribute& attribute, GroupMask group,
                   const std::vector<std::size_t>& members) {
  AtomScale scale{AtomScale::source_of(attribute.name)};
  if (scale.source != AtomScale::Source::values) return scale;
  const std::vector<double> values = attribute.values(session, group);
  scale.values.reserve(members.size());
  for (const std::size_t index : members) {
    if (!std::isfinite(values[index])) {
      throw Error(fmt::format("{} of atom {} is not finite, so it cannot be drawn", attribute.name,
                              session.workspace.definition().atoms[index].id));
    }
    scale.values.push_back(values[index]);
  }
  return scale;
}

/// The layout of a movie's frames, whose folder is there afterwards.
io::DumpLayout movie_frames(io::DumpLayout layout) {
  const std::string folder = picture::Movie::frame_folder(layout.path);
  if (const std::error_code error = layout.places.make_directory(folder)) {
    throw Error(fmt::format("cannot make the folder `{}` for the movie's frames: {}", folder, error.message()));
  }
  layout.path = picture::Movie::frame_path(layout.path);
  layout.step_digits = picture::Movie::kFrameDigits;
  layout.most_files = 0;
  return layout;
}

}  // namespace

DumpChange ImageDump::parse(Arguments& arguments, const std::string& path, bool is_movie) {
  if (is_movie && (io::has_step_in_name(path) || !std::filesystem::path(path).has_extension())) {
    throw Error("a movie is one file, whose ending gives its format; name it like `melt.mp4`");
  }
  const std::vector<AtomAttribute> attributes{AtomAttribute::parse(arguments), AtomAttribute::parse(arguments)};
  ImageDump image;
  image.is_movie_ = is_movie;
  while (!arguments.empty() && arguments.peek() != "modify")
    parse_image_keyword(arguments, arguments.keyword(image_keywords()), image.style_);
  return [=](Session& session, Dump& dump) {
    for (const AtomAttribute& attribute : attributes) {
      const std::vector<AtomAttribute> resolved = attribute.resolved(session);
      if (resolved.size() != 1) throw Error(fmt::format("`{}` is several values; choose one", attribute.name));
      dump.custom_attributes.push_back(resolved[0]);
    }
    dump.image = std::make_shared<ImageDump>(image);
    dump.image->log_ = &session.log;
    dump.image->show_warnings();
    if (!is_movie || picture::has_ffmpeg()) return;
    session.log.warn(fmt::format("ffmpeg is not installed, so the frames of `{}` are kept in `{}`", path,
                                 picture::Movie::frame_folder(path)));
  };
}

DumpChange ImageDump::parse_change(Arguments& arguments, std::string_view keyword) {
  return [keyword, change = parse_look_keyword(arguments, keyword)](Session& session, Dump& dump) {
    if (!dump.image) throw Error(fmt::format("`{}` belongs to the dump styles image and movie", keyword));
    change(dump.image->style_, session.workspace.definition());
    dump.image->show_warnings();
  };
}

void ImageDump::show_warnings() {
  for (const std::string& warning : std::exchange(style_.warnings, {})) log_->warn(warning);
}

void ImageDump::prepare(Dump& dump) const {
  is_movie_ ? io::require_writable_folder(dump.layout.places, dump.layout.path) : dump.writer.prepare(dump.layout);
  if (framed_ || std::ranges::count(dump.custom_attributes, "element", &AtomAttribute::name) == 0) return;
  for (const std::string& element : dump.layout.elements) {
    if (picture::find_element(element)) continue;
    log_->warn(fmt::format("pictures have no look for the element `{}`, and draw it by its type", element));
  }
}

void ImageDump::start_frame(Session& session, Dump& dump, std::vector<std::size_t> members) {
  AtomScale color = scale_of(session, dump.custom_attributes[0], dump.group, members);
  AtomScale diameter = scale_of(session, dump.custom_attributes[1], dump.group, members);
  const System& system = session.workspace.simulation.system();
  if (!framed_ || style_.follows_box) framed_ = picture::Bounds::of(system.box);
  picture::Scene scene =
      style_.compose({system, std::move(members), std::move(color), std::move(diameter), dump.layout.elements, *framed_,
                      [&](const std::string& variable) { return variable_number(session, variable); }});
  io::DumpLayout layout = is_movie_ ? movie_frames(dump.layout) : dump.layout;
  layout.append = false;
  const std::int64_t number = is_movie_ ? style_.movie.frames++ : session.workspace.simulation.step();
  if (layout.places.drops_changes()) return;
  dump.writer.write_made(layout, number, [scene = std::move(scene), format = picture::image_format_of(layout.path)] {
    return encode(draw(scene), format);
  });
}

void ImageDump::finish(const Dump& dump) {
  const io::FilePlaces& places = dump.layout.places;
  if (!is_movie_ || std::exchange(is_finished_, true) || places.drops_changes() || !picture::has_ffmpeg()) return;
  const std::string path = places.for_replacing(dump.layout.path);
  const picture::Movie& movie = style_.movie;
  if (const auto failure = movie.encode(path)) {
    log_->warn(fmt::format("`{}` was not made: {}. Its frames are kept in `{}`", path, *failure,
                           picture::Movie::frame_folder(path)));
  } else if (!places.ledger) {
    // A run that is resumed from a checkpoint makes the movie again.
    movie.remove_frames(path);
  }
}

void ImageDump::archive(Archive& archive) {
  std::optional<std::pair<Vec3<double>, Vec3<double>>> corners;
  if (framed_) corners = {framed_->lo, framed_->hi};
  archive("framed", corners).within("frames", style_.movie.frames, 0, std::numeric_limits<std::int32_t>::max());
  if (corners) framed_ = {corners->first, corners->second};
}

}  // namespace lockstep::script
