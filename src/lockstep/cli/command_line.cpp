#include "lockstep/cli/command_line.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>
#include <vector>

#include "lockstep/cli/durations.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/script/suggestion.hpp"

namespace lockstep::cli {
namespace {

constexpr const char* kFooter = R"(LAMMPS's flags:
  -in, -log, -screen, -echo   The same as with two dashes; also -i, -l, -sc, -e
  -var NAME VALUE...          Define an index variable; also -v
  -sf, -pk, -k, -nocite       Accepted; they cannot change a result

Pictures, each with its own --help:
  lockstep render FILE ...    Draw the atoms of a data, dump, restart, GSD or XYZ file
  lockstep plot FILE ...      Draw the columns of a log, or of the file of a fix

The spring-network program:
  lockstep network ...        Prints its own usage when given no arguments)";

bool is_flag(std::string_view word) { return word.starts_with('-') && !io::parse_real(word); }

/// LAMMPS's flags have one dash, and some take every word up to the next flag. This deals with the latter, and
/// respells the others for CLI11.
std::vector<std::string> take_lammps_flags(std::span<const std::string> arguments, script::Settings& settings) {
  const std::map<std::string_view, std::string_view> spellings{
      {"-in", "--in"},         {"-i", "--in"},      {"-log", "--log"},   {"-l", "--log"},  {"-help", "--help"},
      {"-screen", "--screen"}, {"-sc", "--screen"}, {"-echo", "--echo"}, {"-e", "--echo"},
  };
  const script::Names hints{"-sf", "-suffix", "-pk", "-package", "-k", "-kokkos"};
  std::vector<std::string> others;
  for (auto word = arguments.begin(); word != arguments.end();) {
    const std::string& flag = *word++;
    if (flag == "-var" || flag == "-v" || flag == "--var") {
      if (arguments.end() - word < 2) throw Error("-var needs a name and a value, as in `-var steps 1000`");
      const auto end = std::find_if(word + 2, arguments.end(), is_flag);
      settings.variables.emplace_back(*word, std::vector<std::string>(word + 1, end));
      word = end;
    } else if (std::ranges::count(hints, flag) > 0) {
      word = std::find_if(word, arguments.end(), is_flag);
    } else if (const auto spelling = spellings.find(flag); spelling != spellings.end()) {
      others.emplace_back(spelling->second);
    } else if (flag != "-nocite" && flag != "-nc") {
      if (is_flag(flag) && !flag.starts_with("--") && flag != "-h") {
        throw Error(fmt::format("the flag `{}` is not supported; `lockstep --help` lists those that are", flag));
      }
      others.push_back(flag);
    }
  }
  return others;
}

/// The names are in the order of the enumerators.
template <class Enum>
Enum choose(std::string_view flag, std::string_view word, const script::Names& names) {
  const auto found = std::ranges::find(names, word);
  if (found == names.end()) throw Error(script::unsupported(fmt::format("value of {}", flag), word, names));
  return static_cast<Enum>(found - names.begin());
}

void choose_device(std::string_view word, Options& options) {
  constexpr std::string_view kCard = "gpu:";
  if (word.starts_with(kCard)) {
    options.gpu = static_cast<int>(io::to_integer(word.substr(kCard.size()), "the card in --device gpu:N", 0, 1023));
    word = "gpu";
  }
  options.device = choose<Device>("--device", word, {"auto", "cpu", "gpu", "reference"});
}

/// The options of a run that keeps checkpoints, and the subcommands that start from one.
class CheckpointFlags {
 public:
  CheckpointFlags(CLI::App& app, Invocation& invocation) : app_(app), invocation_(invocation) {
    script::CheckpointSettings& settings = invocation.settings.checkpoints;
    CheckpointRequest& request = invocation.checkpoint;
    app.add_option("--checkpoint", settings.path, "Save all that `lockstep resume` needs there")->type_name("FILE");
    app.add_option("--checkpoint-every", every_, "Steps, or a time such as 90s or 2h (default: 10m)")
        ->type_name("WHEN");
    app.add_flag("--keep-checkpoints", settings.keeps_all, "Keep them all, for `verify` and `replay`");
    app.add_flag("--resume", settings.resumes, "Go on from the checkpoint if there is one, and otherwise start");
    app.add_option("--max-time", max_time_, "Save and exit with status 75 after this time")->type_name("TIME");

    CLI::App* const resume = add(Task::resume, "resume", "Go on from a checkpoint, with the same bits");
    resume->add_option("--out", request.folder, "Go on in this new folder, and leave the run alone")
        ->type_name("FOLDER");
    resume->add_option("--reseed", seed_, "Make the run in that folder independent")->type_name("N");
    CLI::App* const verify =
        add(Task::verify, "verify", "Rerun from each checkpoint to the next, and compare the bits");
    CLI::App* const replay = add(Task::replay, "replay", "Run a stretch again, with more output");
    for (CLI::App* const command : {verify, replay}) {
      command->add_option("--from", from_, "The first step")->type_name("STEP");
      command->add_option("--to", to_, "The last step")->type_name("STEP");
    }
    replay->add_option("--add", request.extra_lines, "A line such as a `dump`; may be repeated, or -in names a file")
        ->type_name("LINE")
        ->allow_extra_args(false)
        ->take_all();
    replay->add_option("--out", request.folder, "A new or empty folder (default: replay)")->type_name("FOLDER");
  }

  /// After the other flags.
  void apply() const {
    script::CheckpointSettings& settings = invocation_.settings.checkpoints;
    CheckpointRequest& request = invocation_.checkpoint;
    for (const auto& [task, command] : commands_) {
      if (command->parsed()) invocation_.task = task;
    }
    refuse_unused();
    if (!every_.empty()) settings.interval = parse_interval(every_);
    if (!max_time_.empty()) {
      const std::chrono::duration<double> time(parse_duration(max_time_, "--max-time"));
      settings.deadline = std::chrono::steady_clock::now() + std::chrono::duration_cast<std::chrono::nanoseconds>(time);
    }
    const auto number = [](const std::string& text, std::string_view flag) {
      return text.empty() ? std::nullopt : std::optional(io::to_integer(text, flag, 0, std::int64_t{1} << 62));
    };
    request.seed = number(seed_, "--reseed");
    request.from = number(from_, "--from");
    request.to = number(to_, "--to");
    request.extra_script = invocation_.input;
  }

 private:
  using Task = Invocation::Task;

  CLI::App* add(Task task, const char* name, const char* help) {
    CLI::App* const command = commands_[task] = app_.add_subcommand(name, help);
    command->fallthrough()->footer("It also takes --device, --threads and others that `lockstep --help` lists.");
    command->add_option("checkpoint", invocation_.checkpoint.path, "The checkpoint")->type_name("FILE")->required();
    return command;
  }

  void refuse_unused() const {
    const auto refuse = [&](std::initializer_list<const char*> flags, std::string_view reason) {
      for (const char* const flag : flags) {
        if (app_.count(flag) > 0) throw Error(fmt::format("{} {}", flag, reason));
      }
    };
    const auto saving = {"--checkpoint-every", "--keep-checkpoints", "--max-time", "--resume"};
    const Task task = invocation_.task;
    if (!commands_.contains(task)) {
      if (invocation_.settings.checkpoints.path.empty()) refuse(saving, "needs --checkpoint FILE");
      return;
    }
    constexpr std::string_view kSettled = "cannot change once a run has started; leave it out";
    refuse({"--checkpoint", "--log", "--thermo-csv", "--echo", "--precision", "--thermo-csv"}, kSettled);
    if (!invocation_.settings.variables.empty()) throw Error(fmt::format("-var {}", kSettled));
    if (task != Task::replay) refuse({"--in"}, kSettled);
    if (task != Task::resume) refuse(saving, "has no use here, since no checkpoint is written");
  }

  CLI::App& app_;
  Invocation& invocation_;
  std::map<Task, CLI::App*> commands_;
  std::string every_;
  std::string max_time_;
  std::string seed_;
  std::string from_;
  std::string to_;
};

const CLI::App* add_convert(CLI::App& app, ConvertRequest& request) {
  CLI::App* convert =
      app.add_subcommand("convert", "Move a configuration between data, GSD, extended XYZ and table files");
  const auto add = [&](const char* flag, std::string& value, const char* kind, const char* help) {
    return convert->add_option(flag, value, help)->type_name(kind);
  };
  add("input", request.input, "FILE", "The file to read, which may also be a dump")->required();
  add("output", request.output, "FILE", "The file to write")->required();
  add("--from", request.from, "FORMAT", "data, gsd, extxyz, table or dump (default: by the content)");
  add("--to", request.to, "FORMAT", "data, gsd, extxyz or table (default: by the name)");
  add("--frame", request.frame, "N", "From 0, or from the end if negative (default: the last)");
  add("--atom-style", request.atom_style, "STYLE", "Of a data file (default: as the input shows)");
  add("--dimension", request.dimension, "2|3", "Default: as the input says, or else 3");
  add("--units", request.units, "STYLE", "The units that the input is in (default: as it says, or else lj)");
  add("--box", request.box, "SIDE", "The side of the box of a table to read");
  add("--num-nn", request.ties_per_bead, "N", "The neighbours of each bead in that table (default: as in its rows)");
  return convert;
}

}  // namespace

Invocation parse_command_line(std::span<const std::string> arguments) {
  Invocation invocation;
  script::Settings& settings = invocation.settings;
  std::string log = "log.lammps";
  std::string screen;
  std::string echo = "log";
  std::string device = "auto";
  std::string threads;
  std::string precision = "mixed";
  std::string instruction_set;

  CLI::App app("Molecular dynamics from LAMMPS scripts, with the same bits on every CPU and GPU.", "lockstep");
  app.footer(kFooter);
  app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  const auto add = [&](const char* flag, std::string& value, const char* kind, const char* help) {
    app.add_option(flag, value, help)->type_name(kind);
  };
  add("--in", invocation.input, "FILE", "The script (default: standard input)");
  add("--log", log, "FILE", "The log file, or none (default: log.lammps)");
  add("--screen", screen, "FILE", "A file for the screen output, or none");
  add("--thermo-csv", settings.thermo_csv_path, "FILE",
      "Also write the thermo rows to this file, with all their digits");
  add("--echo", echo, "WHERE", "Repeat commands on: none, screen, log (default) or both");
  add("--device", device, "DEVICE", "auto (default), cpu, gpu, gpu:N or reference");
  add("--threads", threads, "N", "The most CPU threads to use (default: every core)");
  add("--precision", precision, "MODE", "mixed (default) or double");
  add("--isa", instruction_set, "SET", "portable, avx2 or avx512 (default: the best there is)");
  const CLI::Option* no_tune =
      app.add_flag("--no-tune")->description("Keep the neighbour-list skin as the script gives it");
  app.add_flag("--allow-shell", settings.allows_programs, "Let the `shell` command start other programs");
  const CLI::Option* version = app.add_flag("--version")->description("Print the version");
  const CLI::App* info = app.add_subcommand("info", "Show the devices, their memory and the numerics version");
  const CLI::App* commands = app.add_subcommand("commands", "List the supported commands, styles and keywords");

  CLI::App* check = app.add_subcommand("check", "List every problem of a script, without running it or writing a file");
  check->fallthrough()->footer("It takes -in, -var, --precision and --allow-shell, as a run does.");
  const CLI::App* convert = add_convert(app, invocation.convert);

  std::vector<std::string> varied;
  std::string jobs;
  CLI::App* sweep = app.add_subcommand("sweep", "Run the script for every combination of some variables, all at once");
  sweep->fallthrough()->footer("It also takes -in, -var and the other options that `lockstep --help` lists.");
  sweep->add_option("--vary", varied, "A variable and its values, as in T=0.5,0.6 or seed=1..32; may be repeated")
      ->type_name("NAME=VALUES")
      ->allow_extra_args(false)
      ->take_all();
  sweep->add_option("--out", invocation.sweep.folder, "A new or empty folder for the runs (default: sweep)")
      ->type_name("FOLDER");
  sweep->add_option("--jobs", jobs, "The most runs at once (default: one a core, or 64 on a GPU)")->type_name("N");

  CheckpointFlags checkpoint_flags(app, invocation);  // NOLINT(misc-const-correctness): parsing fills it
  CLI::App* const diff = app.add_subcommand("diff", "Say where two checkpoints or restart files differ");
  diff->add_option("first", invocation.compared[0])->type_name("FILE")->required();
  diff->add_option("second", invocation.compared[1])->type_name("FILE")->required();

  std::vector<std::string> others = take_lammps_flags(arguments, settings);
  std::ranges::reverse(others);
  try {
    app.parse(others);
  } catch (const CLI::CallForHelp&) {
    invocation.text = app.help();
  } catch (const CLI::ParseError& error) {
    throw Error(
        fmt::format("{}; a script is named with `-in FILE`, and `lockstep --help` lists the rest", error.what()));
  }
  if (version->count() > 0) invocation.text = fmt::format("lockstep {}\n", script::product_version());
  if (info->parsed()) invocation.task = Invocation::Task::show_info;
  if (commands->parsed()) invocation.task = Invocation::Task::list_commands;
  if (check->parsed()) invocation.task = Invocation::Task::check_script;
  if (convert->parsed()) invocation.task = Invocation::Task::convert;
  if (diff->parsed()) invocation.task = Invocation::Task::diff;
  if (sweep->parsed()) invocation.task = Invocation::Task::run_sweep;
  if (invocation.text.empty()) checkpoint_flags.apply();
  if (!invocation.text.empty()) invocation.task = Invocation::Task::show_text;

  if (log != "none") settings.log_path = log;
  if (screen != "none") settings.screen_path = screen;
  settings.screen_to_standard_output = screen.empty();
  settings.echo = choose<script::Echo>("-echo", echo, {script::kEchoNames.begin(), script::kEchoNames.end()});
  Options& options = settings.options;
  choose_device(device, options);
  if (!threads.empty()) options.threads = static_cast<int>(io::to_integer(threads, "--threads", 1, 4096));
  options.precision = choose<Precision>("--precision", precision, {"mixed", "double"});
  if (!instruction_set.empty()) {
    options.instruction_set = choose<reduce::InstructionSet>("--isa", instruction_set, {"portable", "avx2", "avx512"});
  }
  options.tune = no_tune->count() == 0;
  for (const std::string& text : varied) invocation.sweep.axes.push_back(sweep::parse_axis(text));
  if (!jobs.empty()) invocation.sweep.most_jobs = static_cast<int>(io::to_integer(jobs, "--jobs", 1, 4096));
  return invocation;
}

}  // namespace lockstep::cli
