#include "targets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "checkpoint_changes.hpp"
#include "confinement.hpp"
#include "lockstep/io/checksum.hpp"
#include "lockstep/io/data_file.hpp"
#include "lockstep/io/dump_reader.hpp"
#include "lockstep/io/formats/configuration.hpp"
#include "lockstep/io/molecule_file.hpp"
#include "lockstep/io/potentials/metal_file.hpp"
#include "lockstep/io/potentials/table_file.hpp"
#include "lockstep/io/section_file.hpp"
#include "lockstep/io/system_sections.hpp"
#include "lockstep/network/bead_table.hpp"
#include "lockstep/numerics/expression.hpp"
#include "lockstep/script/checkpoint/checkpoint.hpp"
#include "lockstep/script/formula.hpp"
#include "lockstep/script/interpreter.hpp"

namespace lockstep::fuzz {
namespace {

const std::string kInput = "../input";

void save_input(std::string_view bytes) {
  io::OutputFile file(kInput);
  file.write(bytes);
  file.close();
}

bool is_accepted(const std::function<void()>& read) {
  try {
    read();
    return true;
  } catch (const Error&) {
    return false;
  }
}

script::Settings confined_settings() {
  script::Settings settings;
  settings.options.device = Device::cpu;
  settings.options.threads = 1;
  if (reduce::is_supported(reduce::InstructionSet::avx2))
    settings.options.instruction_set = reduce::InstructionSet::avx2;
  settings.files =
      io::FilePlaces(kScratch, [](const std::string&) { throw Error("this is outside the scratch folder"); });
  settings.variables = {{"input", {kInput}}};
  return settings;
}

/// `timer timeout` bounds the steps, and the budget the loops.
void run_confined(const std::string& text, const script::Settings& settings = confined_settings()) {
  std::filesystem::remove_all(kScratch);
  script::Interpreter interpreter(settings);
  const AllocationBudget budget;
  interpreter.run_text("timer timeout 0.5\n" + text);
  interpreter.finish();
}

/// What a reader accepts must be safe to run too. Running is slow, so only some inputs go on to it.
void sometimes_run(std::string_view input, const std::string& script) {
  if (io::crc32(input) % 16 == 0) run_confined(script + "\nfix move all nve\nrun 2\nwrite_data out.data");
}

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

void read_script(std::string_view input) {
  // A read of a device may wait for ever.
  if (!has(input, "timeout") && !has(input, "dev/") && !has(input, "proc/")) run_confined(std::string(input));
}

void read_formula(std::string_view input) {
  is_accepted([&] {
    const Expression energy(input, "r");
    energy(1.25, std::vector<double>(energy.names().size(), 0.5));
  });
  const script::Formula parsed(input);
  if (io::crc32(input) % 4 != 0 || has(input, "\"")) return;
  constexpr std::string_view kUses[] = {"equal \"{}\"\nprint $(v_f)", "vector \"{}\"\nprint ${{f}}",
                                        "atom \"{}\"\nfix push all addforce v_f 0 0\nrun 1"};
  run_confined("include in.names\nvariable f " + fmt::format(fmt::runtime(kUses[input.size() % 3]), input));
}

void read_data(std::string_view input) {
  save_input(input);
  io::DataReading how;
  how.pair_coefficients = false;
  how.link_coefficients = {};
  for (std::size_t style = 0; style < io::kAtomStyleNames.size(); ++style) {
    if (has(input, fmt::format("Atoms # {}", io::kAtomStyleNames[style]))) how.atom_style = io::AtomStyle(style);
  }
  System system;
  io::read_data(kInput, how, system);
  sometimes_run(input, fmt::format("atom_style {}\n{}\nread_data ${{input}}", name_of(how.atom_style),
                                   io::has_dihedrals(how.atom_style) ? "include in.styles" : "pair_style lj/cut 1.5"));
}

void read_table(std::string_view input) {
  save_input(input);
  const auto use_if = [&](const std::function<void()>& read, const std::string& script) {
    if (is_accepted(read)) sometimes_run(input, "include in.chains\n" + script);
  };
  const auto section = [](std::string_view keyword) {
    return [=] {
      io::read_table_section(kInput, keyword, {{"R", 2}, {"RSQ", 2}, {"FPRIME", 2}, {"FP", 2}, {"EQ", 1}});
    };
  };
  if (has(input, "PAIR")) return use_if(section("PAIR"), "pair_style table spline 20\npair_coeff * * ${input} PAIR");
  if (has(input, "BOND")) return use_if(section("BOND"), "bond_style table linear 20\nbond_coeff * ${input} BOND");
  if (has(input, "ANGLE")) return use_if(section("ANGLE"), "angle_style table spline 20\nangle_coeff * ${input} ANGLE");
  if (has(input, "Coords")) {
    return use_if([] { io::read_molecule(kInput, {}); }, "molecule m ${input}\ncreate_atoms 0 single 4 4 4 mol m 1");
  }
  if (has(input, "Aa")) {
    const std::string style = has(input, "Finnis") ? "eam/fs" : "eam/alloy";
    return use_if([&] { io::read_metal_file(kInput, style, "lj"); },
                  "pair_style " + style + "\npair_coeff * * ${input} Aa Bb");
  }
  if (has(input, "fcc")) {
    return use_if([] { io::read_metal_file(kInput, "eam", "lj"); }, "pair_style eam\npair_coeff * * ${input}");
  }
  network::Settings settings;
  settings.input = kInput;
  settings.beads = 3;
  settings.ties_per_bead = 2;
  settings.box_side = 5;
  network::read_bead_table(settings);
}

void read_dump(std::string_view input) {
  save_input(input);
  const bool is_native = has(input, "ITEM");
  io::DumpReading how;
  how.format = is_native ? io::DumpFormat::native : io::DumpFormat::xyz;
  how.atom_types = 2;
  for (const io::DumpField& field : io::dump_fields()) {
    if (field.is_coordinate() || has(input, field.name)) how.fields.push_back(&field);
  }
  io::DumpReader reader({kInput}, how);
  while (const auto step = reader.next_step()) {
    if (*step % 3 != 2) reader.read();
  }
  const std::string fields = is_native ? "x y z" : "x y z box no format xyz";
  sometimes_run(input, fmt::format("include in.chains\nrerun ${{input}} dump {0}\nread_dump ${{input}} 0 {1}", fields,
                                   is_native ? "x y z add keep" : fields));
}

void read_restart(std::string_view input) {
  save_input(mended(std::string(input)));
  io::get_system(io::read_sections(kInput));
  sometimes_run(input, "read_restart ${input}\nfix bath all nvt temp 1 1 1");
}

/// Faulty state may show only when it is used, so the run goes on for two steps.
void read_checkpoint(std::string_view input) {
  constexpr std::int64_t kLastStep = 50;
  save_input(mended(std::string(input)));
  script::Settings settings = confined_settings();
  script::Branching& branching = settings.checkpoints.branching;
  branching.origin = std::make_shared<const script::Checkpoint>(script::read_checkpoint(kInput));
  branching.last_step = std::min(branching.origin->heading.point.step + 2, kLastStep);
  run_confined("", settings);
}

void read_configuration(std::string_view input) {
  save_input(input);
  const io::Configuration configuration = io::read_configuration(kInput);
  using enum io::ConfigurationFormat;
  io::write_configuration(io::OutputFile("../output"), std::array{data, gsd, extxyz}[input.size() % 3], configuration);
}

constexpr Target kTargets[] = {{"script", read_script},
                               {"formula", read_formula},
                               {"data", read_data},
                               {"table", read_table},
                               {"dump", read_dump},
                               {"restart", read_restart, Form::bytes},
                               {"checkpoint", read_checkpoint, Form::fields},
                               {"configuration", read_configuration}};

}  // namespace

std::span<const Target> targets() { return kTargets; }

}  // namespace lockstep::fuzz
