// The commands that read dumps.
#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <optional>
#include <utility>

#include "lockstep/numerics/background.hpp"
#include "lockstep/script/check/rehearsal.hpp"
#include "lockstep/script/checkpoint/checkpointer.hpp"
#include "lockstep/script/commands/output_arguments.hpp"
#include "lockstep/script/files/commands.hpp"
#include "lockstep/script/files/frame_loading.hpp"
#include "lockstep/script/reporter.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

io::DumpFrame find_frame(io::DumpReader& reader, const std::string& path, std::int64_t wanted) {
  std::int64_t frames = 0;
  std::int64_t least = kNever;
  std::int64_t largest = 0;
  for (; const std::optional<std::int64_t> step = reader.next_step(); ++frames) {
    if (*step == wanted) return reader.read();
    least = std::min(least, *step);
    largest = std::max(largest, *step);
  }
  if (frames == 0) throw Error(fmt::format("`{}` holds no frames", path));
  throw Error(fmt::format("`{}` has no frame of step {}; its {} frames go from step {} to {}", path, wanted, frames,
                          least, largest));
}

Action parse_read_dump(Arguments& arguments) {
  const std::string path = parse_output_path(arguments);
  const std::int64_t step = arguments.steps("the step");
  return [=, loading = FrameLoading::parse(arguments)](Session& session) {
    io::DumpReader reader = loading.open(session, {path});
    session.log.write("Scanning dump file ...\n");
    const io::DumpFrame frame = find_frame(reader, path, step);
    session.log.write("Reading snapshot from dump file ...\n");
    warn_of_mismatch(session, frame);
    const FrameLoading::Counts counts = loading.load(session, frame);
    if (loading.sets_step) session.reset_step(step);
    session.log.write(fmt::format(
        "  {} atoms before read\n  {} atoms in snapshot\n  {} atoms purged\n  {} atoms replaced\n  {} atoms trimmed\n"
        "  {} atoms added\n  {} atoms after read\n",
        counts.before, frame.atoms.size(), counts.purged, counts.replaced, counts.trimmed, counts.added,
        session.workspace.definition().atoms.size()));
  };
}

struct RerunRequest {
  static constexpr std::int64_t kEndless = std::int64_t{1} << 53;

  std::vector<std::string> paths;
  std::int64_t first = 0;
  std::int64_t last = kEndless;
  std::int64_t every = 0;
  std::int64_t skip = 1;
  std::optional<std::int64_t> start;
  std::optional<std::int64_t> stop;
  bool with_summary = false;
  FrameLoading loading;
};

io::DumpFrame first_frame(io::DumpReader& reader, const RerunRequest& request) {
  while (const std::optional<std::int64_t> step = reader.next_step()) {
    if (*step > request.last) break;
    if (*step >= request.first) return reader.read();
  }
  throw Error(fmt::format("there is no frame from step {} {}", request.first,
                          request.last == RerunRequest::kEndless ? "on" : fmt::format("to {}", request.last)));
}

/// `skip` counts all later frames, also those that `every` rules out.
std::optional<io::DumpFrame> frame_after(std::int64_t now, io::DumpReader& reader, const RerunRequest& request) {
  std::int64_t seen = 0;
  while (const std::optional<std::int64_t> step = reader.next_step()) {
    if (*step > request.last) break;
    if (*step <= now || ++seen % request.skip != 0) continue;
    if (request.every == 0 || *step % request.every == 0) return reader.read();
  }
  return std::nullopt;
}

void require_within(const RunSpan& span, std::int64_t step) {
  if (step >= span.start && step <= span.stop) return;
  throw Error(fmt::format("`start` and `stop` must enclose the frames, and one is of step {}", step));
}

void rerun(Session& session, const RerunRequest& request) {
  // Below this, a thread costs more than it hides.
  constexpr std::size_t kFewestAtomsForThread = 500;
  Workspace& workspace = session.workspace;
  workspace.require_box();
  if (session.rehearsal != nullptr) return session.rehearsal->rerun(request.paths);
  io::DumpReader reader = request.loading.open(session, request.paths);
  const auto read_ahead = [&](const io::DumpFrame& frame) {
    const auto read = [&, step = frame.step] { return frame_after(step, reader, request); };
    return frame.atoms.size() < kFewestAtomsForThread ? std::async(std::launch::deferred, read) : in_background(read);
  };

  std::optional<io::DumpFrame> frame = first_frame(reader, request);
  const RunSpan span{frame->step, request.last, request.start.value_or(request.first),
                     request.stop.value_or(request.last)};
  require_within(span, frame->step);
  auto ahead = read_ahead(*frame);
  warn_of_mismatch(session, *frame);
  request.loading.load(session, *frame);
  session.reset_step(frame->step);
  workspace.outputs.step_was_reset(session);

  Reporter reporter(session, span);
  workspace.progress.first = span.start;
  workspace.begin_run(span.start, span.stop);
  reporter.begin("rerun");
  frame = ahead.get();
  while (frame && !reporter.is_halted()) {
    if (session.checkpointer != nullptr) session.checkpointer->in_long_command(session);
    require_within(span, frame->step);
    ahead = read_ahead(*frame);
    request.loading.load(session, *frame);
    // Not Session::reset_step: the time goes on with the steps, and the fixes keep their places.
    workspace.simulation.reset_step(frame->step);
    workspace.progress.total_mass = 0;
    workspace.begin_run(span.start, span.stop);
    try {
      frame = ahead.get();
    } catch (const Error&) {
      // A torn last frame must not cost the output of the whole one before it.
      reporter.report(true);
      workspace.outputs.end(session);
      throw;
    }
    reporter.report(!frame);
  }
  workspace.progress.last = workspace.simulation.step();
  reporter.finish(request.with_summary);
}

Action parse_rerun(Arguments& arguments) {
  const Names keywords{"first", "last", "every", "skip", "start", "stop", "post", "dump"};
  RerunRequest request;
  do {
    request.paths.push_back(parse_output_path(arguments));
  } while (!arguments.empty() && std::ranges::count(keywords, arguments.peek()) == 0);
  while (!arguments.accept("dump")) {
    if (arguments.empty()) throw SyntaxError("`dump` and the fields to read are missing, as in `dump x y z`");
    const std::string_view keyword = arguments.keyword(keywords);
    if (keyword == "first") request.first = arguments.steps("the first step");
    if (keyword == "last") request.last = arguments.steps("the last step");
    if (keyword == "every") request.every = arguments.steps("the interval");
    if (keyword == "skip") request.skip = arguments.steps("the number of frames", 1);
    if (keyword == "start") request.start = arguments.steps("the first step");
    if (keyword == "stop") request.stop = arguments.steps("the last step");
    if (keyword == "post") request.with_summary = arguments.yes_or_no(keyword);
  }
  request.loading = FrameLoading::parse(arguments);
  return [=](Session& session) { rerun(session, request); };
}

constexpr Command kRerunCommands[] = {
    {"read_dump",
     "FILE STEP x|y|z|vx|vy|vz|fx|fy|fz|ix|iy|iz|q... [box|timestep|replace|purge|trim|scaled|wrapped yes|no] "
     "[add yes|keep|no] [label FIELD COLUMN] [format native|xyz]",
     parse_read_dump},
    {"rerun",
     "FILE... [first STEP] [last STEP] [every N] [skip N] [start STEP] [stop STEP] [post yes|no] dump FIELD... "
     "[KEYWORD_OF_READ_DUMP...]",
     parse_rerun},
};

}  // namespace

std::vector<Command> dump_reading_commands() { return joined(kRerunCommands); }

}  // namespace lockstep::script
