// The run loop: it advances the simulation from one output to the next.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <vector>

#include "lockstep/script/registry.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

struct RunRequest {
  std::int64_t steps = 0;
  bool upto = false;
  std::optional<std::int64_t> start;
  std::optional<std::int64_t> stop;
  bool with_summary = true;
};

std::int64_t next_multiple(std::int64_t step, std::int64_t every) { return (step / every + 1) * every; }

class Run {
 public:
  Run(Session& session, const RunRequest& request)
      : session_(session),
        workspace_(session.workspace),
        simulation_(workspace_.simulation),
        request_(request),
        first_(simulation_.step()),
        last_(request.upto ? request.steps : first_ + request.steps),
        thermo_(session) {}

  ~Run() { workspace_.progress.is_active = false; }

  void execute() {
    set_up();
    write_dumps();
    thermo_.print_header();
    thermo_.print_row();
    wait_for_dumps();
    session_.log.flush();

    began_ = std::chrono::steady_clock::now();
    while (simulation_.step() < last_) advance_to_next_output();
    workspace_.progress.seconds = seconds();
    count_work();
    wait_for_dumps();
    print_summary();
    session_.log.flush();
  }

 private:
  double seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count(); }

  void check_integrators() {
    std::vector<const Fix*> earlier;
    for (const Fix& fix : simulation_.fixes()) {
      if (!std::holds_alternative<Nve>(fix.style)) continue;
      for (const Fix* other : earlier) {
        if (!workspace_.groups.overlap(workspace_.definition().atoms, fix.group, other->group)) continue;
        session_.log.warn(fmt::format("fixes `{}` and `{}` both integrate some atoms, which so move twice in each step",
                                      other->id, fix.id));
      }
      earlier.push_back(&fix);
    }
    if (!earlier.empty()) return;
    session_.log.warn("no fix integrates the motion, so the atoms stay where they are; add `fix ID all nve`");
  }

  void set_up() {
    workspace_.require_box();
    const std::int64_t start = request_.start.value_or(first_);
    const std::int64_t stop = request_.stop.value_or(last_);
    if (last_ < first_) throw Error(fmt::format("step {} has passed; this is step {}", last_, first_));
    if (start > first_ || stop < last_) {
      throw Error(fmt::format("`start` and `stop` must enclose the run, which goes from step {} to {}", first_, last_));
    }
    if (last_ > first_) check_integrators();
    if (const System& system = workspace_.definition();
        !system.bonds.empty() && system.force_field.bond.style.empty()) {
      session_.log.warn("there are bonds but no `bond_style`, so they pull on nothing; `special_bonds` still applies");
    }
    workspace_.begin_run(start, stop);
    workspace_.progress = {.first = first_, .last = last_, .start = start, .mark = {.step = first_}, .is_active = true};
    prepare_dumps();
    simulation_.observe();

    const RunStatistics statistics = simulation_.statistics();
    const System& system = workspace_.definition();
    const std::size_t bytes =
        statistics.bytes + system.atoms.size() * sizeof(Atom) + system.bonds.size() * sizeof(Bond);
    session_.log.write(
        fmt::format("Setting up Verlet run ...\n  Unit style    : lj\n  Current step  : {}\n  Time step     : {}\n"
                    "  Back end      : {}\n",
                    first_, simulation_.timestep(), statistics.backend));
    session_.report_engine_warnings();
    session_.log.write(
        fmt::format("Per MPI rank memory allocation (min/avg/max) = {0:.4g} | {0:.4g} | {0:.4g} Mbytes\n",
                    static_cast<double>(bytes) / (1 << 20)));
  }

  void advance_to_next_output() {
    const std::int64_t step = simulation_.step();
    const std::int64_t every = workspace_.thermo_every;
    const std::int64_t thermo_step = every > 0 ? std::min(last_, next_multiple(step, every)) : last_;
    std::int64_t target = thermo_step;
    for (const auto& [id, dump] : workspace_.dumps) {
      target = std::min(target, next_multiple(std::max(step, dump.delay - 1), dump.every));
    }

    const bool prints = target == thermo_step;
    simulation_.advance(target - step, prints);
    // Even a row of steps alone waits for the device, so that the clock is true and a fault shows.
    if (prints) simulation_.observe();
    session_.report_engine_warnings();
    write_dumps();
    if (!prints) return;
    read_clock();
    thermo_.print_row();
  }

  void read_clock() {
    RunProgress& progress = workspace_.progress;
    progress.seconds = seconds();
    const double interval = progress.seconds - progress.mark.seconds;
    const auto steps = static_cast<double>(simulation_.step() - progress.mark.step);
    progress.mark = {simulation_.step(), progress.seconds, interval > 0 ? steps / interval : 0};
  }

  void prepare_dumps() {
    for (auto& [id, dump] : workspace_.dumps) {
      dump.writer.prepare(dump.layout);
      if (dump.last_written) continue;
      dump.writer.reserve(dump.layout, workspace_.groups.members(workspace_.definition().atoms, dump.group).size());
    }
  }

  void write_dumps() {
    const std::int64_t step = simulation_.step();
    for (auto& [id, dump] : workspace_.dumps) {
      const bool is_due = step % dump.every == 0 || (dump.first && !dump.last_written);
      if (is_due && step >= dump.delay && dump.last_written != step) workspace_.write_frame(dump);
    }
  }

  void wait_for_dumps() {
    for (auto& [id, dump] : workspace_.dumps) dump.writer.wait();
  }

  void count_work() {
    WorkDone& work = session_.work_done;
    work.atom_steps += static_cast<double>(last_ - first_) * static_cast<double>(workspace_.definition().atoms.size());
    work.last_run_began = began_;
    work.last_run_ended = std::chrono::steady_clock::now();
  }

  void print_summary() {
    constexpr double kSecondsPerDay = 86400;
    const RunStatistics statistics = simulation_.statistics();
    const double loop_time = workspace_.progress.seconds;
    const std::size_t atoms = workspace_.definition().atoms.size();
    session_.log.write(fmt::format("Loop time of {:g} on {} procs for {} steps with {} atoms\n\n", loop_time,
                                   statistics.threads, last_ - first_, atoms));
    if (!request_.with_summary) return;
    if (last_ > first_ && loop_time > 0) {
      const double rate = static_cast<double>(last_ - first_) / loop_time;
      session_.log.write(fmt::format("Performance: {:.3f} tau/day, {:.3f} timesteps/s, {:.3f} Matom-step/s\n",
                                     rate * simulation_.timestep() * kSecondsPerDay, rate,
                                     rate * static_cast<double>(atoms) / 1e6));
    }
    session_.log.write(fmt::format("Neighbor list skin = {:.3g}\nNeighbor list builds = {}\nDangerous builds = 0\n",
                                   statistics.skin, statistics.list_builds));
  }

  Session& session_;
  Workspace& workspace_;
  Simulation& simulation_;
  const RunRequest& request_;
  std::int64_t first_;
  std::int64_t last_;
  ThermoPrinter thermo_;
  std::chrono::steady_clock::time_point began_;
};

Action parse_run(Arguments& arguments) {
  RunRequest request;
  request.steps = arguments.steps("the number of steps");
  while (!arguments.empty()) {
    const std::string_view keyword = arguments.keyword({"upto", "start", "stop", "pre", "post"});
    if (keyword == "upto") request.upto = true;
    if (keyword == "start") request.start = arguments.steps("the first step");
    if (keyword == "stop") request.stop = arguments.steps("the last step");
    if (keyword == "post") request.with_summary = arguments.yes_or_no(keyword);
    // The simulation knows by itself whether anything needs setting up again.
    if (keyword == "pre") arguments.yes_or_no(keyword);
  }
  return [=](Session& session) { Run(session, request).execute(); };
}

Action parse_timestep(Arguments& arguments) {
  return [timestep = arguments.non_negative("the time step")](Session& session) {
    session.workspace.set_timestep(timestep);
  };
}

Action parse_reset_timestep(Arguments& arguments) {
  return [step = arguments.steps("the step")](Session& session) { session.workspace.reset_step(step); };
}

constexpr Command kCommands[] = {
    {"run", "N [upto] [start STEP] [stop STEP] [pre yes|no] [post yes|no]", parse_run},
    {"timestep", "DT", parse_timestep},
    {"reset_timestep", "STEP", parse_reset_timestep},
};

}  // namespace

std::span<const Command> run_commands() { return kCommands; }

}  // namespace lockstep::script
