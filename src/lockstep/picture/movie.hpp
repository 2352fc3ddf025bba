#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace lockstep::picture {

/// A movie is made from PNG files in a folder beside it, once they are all there. Unlike a pipe to an encoder, those
/// survive a run that is killed.
struct Movie {
  static constexpr int kFrameDigits = 6;

  double frames_per_second = 24;
  int kilobits_per_second = 2000;
  std::int64_t frames = 0;

  static std::string frame_folder(const std::string& path) { return path + ".frames"; }

  /// With a `*` for the frame's number, from 0.
  static std::string frame_path(const std::string& path) { return frame_folder(path) + "/*.png"; }

  /// Starts ffmpeg, with no shell, and waits for it. If no movie came of it, returns why.
  std::optional<std::string> encode(const std::string& path) const;

  /// And their folder, unless it holds something else.
  void remove_frames(const std::string& path) const;
};

bool has_ffmpeg();

}  // namespace lockstep::picture
