#include "lockstep/script/control_flow.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "lockstep/numerics/error.hpp"
#include "lockstep/script/checkpoint/plain_fields.hpp"

namespace lockstep::script {

void ControlFlow::enter(Source source) {
  if (frames_.size() == kDeepest) {
    throw Error(fmt::format("`include` and `if` nest more than {} deep; does a file include itself?", kDeepest));
  }
  frames_.push_back({std::make_shared<const Source>(std::move(source))});
}

void ControlFlow::enter_branch(std::vector<std::string> commands) {
  const Frame& frame = frames_.back();
  Source branch{frame.source->name, {}};
  for (std::string& command : commands) {
    branch.statements.push_back({std::move(command), frame.source->statements[frame.next - 1].line});
  }
  enter(std::move(branch));
  frames_.back().is_branch = true;
}

void ControlFlow::enter_run(const RunRequest& run, std::int64_t every, std::vector<std::string> commands) {
  const Frame& frame = frames_.back();
  commands.insert(commands.begin(), frame.source->statements[frame.next - 1].text);
  enter_branch(std::move(commands));
  frames_.back().rest_of_run = run;
  frames_.back().every = every;
}

void ControlFlow::jump(const std::function<Source()>& read, const std::optional<std::string>& label) {
  if (std::exchange(skip_next_jump_, false)) return;
  while (frames_.back().is_branch) frames_.pop_back();
  Frame& frame = frames_.back();
  if (read) frame.source = std::make_shared<const Source>(read());
  const std::optional<std::size_t> target = label ? frame.source->find_label(*label) : 0;
  if (!target) throw Error(fmt::format("{} has no line `label {}`", frame.source->name, label.value_or("")));
  frame.next = *target;
}

std::optional<ControlFlow::Place> ControlFlow::advance(std::size_t depth) {
  for (; frames_.size() > depth; frames_.pop_back()) {
    Frame& frame = frames_.back();
    std::optional<RunRequest>& rest = frame.rest_of_run;
    if (frame.next == frame.source->statements.size()) {
      if (!rest || rest->steps == 0) continue;
      frame.next = 0;
    }
    Place place{frame.source, &frame.source->statements[frame.next++]};
    if (rest && frame.next == 1) {
      RunRequest part = *rest;
      part.steps = std::min(rest->steps, frame.every);
      rest->steps -= part.steps;
      part.with_summary = rest->with_summary || rest->steps == 0;
      place.run = part;
    }
    return place;
  }
  return std::nullopt;
}

ControlFlow::Place ControlFlow::present() const {
  if (frames_.empty() || frames_.back().next == 0) throw Error("no command is being carried out");
  const Frame& frame = frames_.back();
  return {frame.source, &frame.source->statements[frame.next - 1]};
}

std::vector<std::shared_ptr<const Source>> ControlFlow::sources() const {
  std::vector<std::shared_ptr<const Source>> all(frames_.size());
  std::ranges::transform(frames_, all.begin(), &Frame::source);
  return all;
}

void ControlFlow::archive(Archive& archive) {
  archive("skips_next_jump", skip_next_jump_).list("frames", frames_, [](Archive& one, Frame& frame) {
    Source source = frame.source ? *frame.source : Source{};
    one("source", source).within("next", frame.next, 0, source.statements.size());
    one("is_branch", frame.is_branch)("rest_of_run", frame.rest_of_run)("every", frame.every);
    one.require(!frame.rest_of_run || (frame.every > 0 && !source.statements.empty()), "rest_of_run");
    if (one.is_loading()) frame.source = std::make_shared<const Source>(std::move(source));
  });
  archive.require(frames_.size() <= kDeepest && (frames_.empty() || !frames_[0].is_branch), "frames");
}

void ControlFlow::unwind_to(std::size_t depth) { frames_.resize(std::min(depth, frames_.size())); }

}  // namespace lockstep::script
