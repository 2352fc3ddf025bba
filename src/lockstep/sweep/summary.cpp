#include "lockstep/sweep/summary.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lockstep/io/output_file.hpp"
#include "lockstep/io/text.hpp"

namespace lockstep::sweep {
namespace {

using Status = Outcome::Status;

std::string hash_text(const Outcome& outcome) { return outcome.hash ? fmt::format("{:016x}", *outcome.hash) : ""; }

/// The place and the cause, without the statement that follows them.
std::string first_line(const std::string& error) {
  std::string line = error.substr(0, error.find('\n'));
  std::ranges::replace(line, '\t', ' ');
  return line;
}

std::string table_cells(const Outcome& outcome) {
  if (outcome.status == Status::unfinished) return "unfinished\t\t\t\t\t\t\t";
  return fmt::format("{}\t{}\t{:.0f}\t{:.6f}\t{:.6f}\t{:.6f}\t{:.6f}\t{}",
                     outcome.status == Status::ok ? "ok" : "failed", hash_text(outcome), outcome.atom_steps,
                     outcome.began, outcome.ended, outcome.last_run_began, outcome.last_run_ended,
                     first_line(outcome.error));
}

}  // namespace

std::string describe_run(const Combination& combination, const Outcome& outcome) {
  if (outcome.status == Status::failed) {
    return fmt::format("FAILED  {}: {}\n", combination.folder, first_line(outcome.error));
  }
  return fmt::format("ok      {:16}  {:8.2f} s  {}\n", hash_text(outcome), outcome.ended - outcome.began,
                     combination.folder);
}

std::string describe_totals(std::span<const Outcome> outcomes) {
  double atom_steps = 0;
  double seconds = 0;
  for (const Outcome& outcome : outcomes) {
    atom_steps += outcome.atom_steps;
    seconds = std::max(seconds, outcome.ended);
  }
  const auto count = [&](Status status) { return std::ranges::count(outcomes, status, &Outcome::status); };
  return fmt::format("{} of {} runs ok, {} failed: {:.0f} atom-steps in {:.3f} s, {:.3f} Matom-step/s\n",
                     count(Status::ok), outcomes.size(), count(Status::failed), atom_steps, seconds,
                     seconds > 0 ? atom_steps / seconds / 1e6 : 0);
}

void save_summary(const std::filesystem::path& path, std::span<const Axis> axes,
                  std::span<const Combination> combinations, std::span<const Outcome> outcomes) {
  std::string text = "folder\t";
  for (const Axis& axis : axes) text += "v_" + axis.name + '\t';
  text += "status\thash\tatom_steps\tbegan\tended\tlast_run_began\tlast_run_ended\terror\n";
  for (std::size_t run = 0; run < combinations.size(); ++run) {
    text += combinations[run].folder + '\t';
    for (const std::string& value : combinations[run].values) text += value + '\t';
    text += table_cells(outcomes[run]) + '\n';
  }
  text += "# " + describe_totals(outcomes);

  io::OutputFile draft(path.string() + ".new");
  draft.write(text);
  draft.close();
  std::filesystem::rename(draft.name(), path);
}

}  // namespace lockstep::sweep
