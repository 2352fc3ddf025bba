#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lockstep/script/run_request.hpp"
#include "lockstep/script/source.hpp"

namespace lockstep::script {

class Archive;

/// The place in the script: a stack of sources, each with the index of its next statement. No part of it lives on
/// the C++ stack, so it can be saved and restored as data.
class ControlFlow {
 public:
  static constexpr std::size_t kDeepest = 64;

  struct Place {
    std::shared_ptr<const Source> source;
    const Statement* statement = nullptr;
    std::optional<RunRequest> run = {};  ///< if it is a `run` with `every`, the part of it that comes now
  };

  /// Runs a script, then goes on from here.
  void enter(Source source);

  /// The same for the commands of an `if`, which count as part of the present statement.
  void enter_branch(std::vector<std::string> commands);

  /// The same for a `run` in parts of `every` steps, each followed by the commands.
  void enter_run(const RunRequest& run, std::int64_t every, std::vector<std::string> commands);

  /// Leaves that `run`, when one of its parts is the present statement.
  void leave_run() { frames_.pop_back(); }

  /// Leaves the present file for the one that `read` gives, or for itself if that is empty, at the label or the start.
  void jump(const std::function<Source()>& read, const std::optional<std::string>& label);

  /// What `next` does when a variable runs out.
  void skip_next_jump() { skip_next_jump_ = true; }

  /// Moves to the next statement, if there is one in a source above this depth.
  std::optional<Place> advance(std::size_t depth);

  /// What advance() last gave, without its part of a run. Throws Error if there was none.
  Place present() const;

  /// From the outermost.
  std::vector<std::shared_ptr<const Source>> sources() const;

  void archive(Archive& archive);

  std::size_t depth() const { return frames_.size(); }
  void unwind_to(std::size_t depth);

 private:
  struct Frame {
    std::shared_ptr<const Source> source;
    std::size_t next = 0;
    bool is_branch = false;
    std::optional<RunRequest> rest_of_run = {};  ///< whose parts stand for the first statement
    std::int64_t every = 0;
  };

  std::vector<Frame> frames_;
  bool skip_next_jump_ = false;
};

}  // namespace lockstep::script
