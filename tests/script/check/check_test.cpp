// What is found before a script runs, and what must not be.
#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <random>

#include "fix_cases.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/script/check/checker.hpp"
#include "support.hpp"

namespace lockstep::test {
namespace {

using script::Thoroughness;

/// 32 atoms of two types, on ten lines.
const std::string kCheckedStart = R"(atom_style molecular
lattice fcc 0.8
region cell block 0 2 0 2 0 2
create_box 2 cell bond/types 1 extra/bond/per/atom 2
create_atoms 1 box basis 2 2
mass * 1
velocity all create 1 7
pair_style lj/cut 1.6
pair_coeff * * 1 1
fix move all nve
)";
const std::string kEndlessRun = "run 1000000000000\n";

/// The errors, one to a line.
std::string faults_of(const std::string& text, Thoroughness thoroughness) {
  const script::Source source = script::read_source(io::LineReader::from_text("input", text));
  std::string faults;
  for (const script::Problem& problem : check_script(source, script::Settings(), thoroughness)) {
    if (problem.is_certain) faults += problem.message.substr(0, problem.message.find('\n')) + '\n';
  }
  return faults;
}

void expect_no_faults(const std::string& text) {
  EXPECT_EQ(faults_of(text, Thoroughness::quick), "") << text;
  EXPECT_EQ(faults_of(text, Thoroughness::full), "") << text;
}

using Check = InScratchFolder;

TEST_F(Check, FindsOneFaultAfterALongRunAndOnlyThat) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"group mobile type 1\nfix a mobil viscous 1\nunfix a", ":13: there is no group `mobil`; did you mean `mobile`?"},
      {"group a region nowhere\nfix a a viscous 1", ":12: there is no region `nowhere`"},
      {"unfix mvoe", ":12: there is no fix `mvoe`; did you mean `move`?"},
      {"undump 1", "there is no dump `1`"},
      {"create_atoms 0 single 1 1 1 mol dimer 7", "there is no molecule template `dimer`"},
      {"thermo_style custom step c_msd[4]\nrun 5\nrun 5", ":12: there is no compute `msd`"},
      {"compute msd all msd\nthermo_style custom c_msd[5]\nrun 5", ":13: `c_msd[5]` has an index above the last"},
      {"variable a equal 2*v_b\nvariable b equal f_bath\nfix p all print 50 \"$a\"\nrun 100", ":13: in variable `b`"},
      {"variable a equal 2*(pe\nfix a all ave/time 10 5 100 v_a\nrun 100", ":12: in variable `a`"},
      {"variable a equal v_a\nprint $a", "depends on itself"},
      {"print $(c_thermo_press[7])", "above the last, which is 6"},
      {"dump d all custom 10 a.dump id c_thermo_temp\nundump d", "needs one value for each atom"},
      {"variable a atom c_pe\ndump d all custom 10 a.dump id v_a\nrun 10", "there is no compute `pe`"},
      {"compute t all temp\nfix b all langevin 1 1 1 7\nfix_modify b temp t\nuncompute t\nrun 1", "no compute `t`"},
      {"compute thermo_pe all pe", "exists already"},
      {"fix a all ave/time 7 5 100 c_thermo_pe\nthermo_style custom f_a\nrun 1", "must be a multiple"},
      {"pair_style morse 2\npair_coeff 1 1 1 1 1\nrun 1\nrun 1", ":14: the pair coefficients of atom types 1 2"},
      {"pair_coeff 1 1 1\nrun 1", ":12: "},
      {"bond_style harmonic\nrun 1", "the coefficients of bond type 1 are not set"},
      {"clear\nregion r block 0 9 0 9 0 9\ncreate_box 1 r\nrun 0", "atom type 1 has no mass"},
      {"set type 1 type 3", "there is no atom type 3"},
      {"clear\nread_data no.data\nfix a all nve\npair_coeff 4 4 1 1\nrun 1", "cannot read `no.data`"},
      {"include no.in", "cannot read `no.in`"},
      {"rerun no.dump dump x y z", "cannot read `no.dump`"},
      {"pair_style table linear 99\npair_coeff * * no.table A\nrun 1", "cannot read `no.table`"},
      {"write_data out/a.data\nwrite_restart out/a.restart", "the folder `out/` is missing"},
      {"restart 10 out/a\nrun 100", "the folder `out/` is missing"},
      {"shell mkdir a\nshell cd a\nprint hello file a/b.txt", "is missing"},
      {"run 10 upto", "has passed"},
      {"pair_styel soft 1\npair_coeff * * 1\nrun 1", "did you mean `pair_style`?"},
      {"variable n loop 3\nlabel a\nif \"$n == 3\" then \"unfix b\"\nnext n\njump SELF a", "no fix `b`"},
      {"variable n loop 1000000\nlabel a\nrun 10\nnext n\njump SELF a\nunfix b", "no fix `b`"},
      {"label a\nrun 10\nif \"$(temp) > 1\" then \"jump SELF a\"\nunfix b", "no fix `b`"},
      {"variable t equal $(temp)\nfix a some langevin $t $t 1 7", "no group `some`"},
      {"variable a equal ${b}\nprint $a\nprint ${b}", "no variable `b`"},
  };
  for (const auto& [end, expected] : cases) {
    for (const Thoroughness thoroughness : {Thoroughness::quick, Thoroughness::full}) {
      const std::string faults = faults_of(kCheckedStart + kEndlessRun + end, thoroughness);
      EXPECT_TRUE(contains(faults, expected)) << end;
      EXPECT_EQ(std::ranges::count(faults, '\n'), 1) << faults;
    }
  }
  EXPECT_TRUE(std::filesystem::is_empty("."));
}

TEST_F(Check, RefusesNoScriptThatRuns) {
  write_file("part.in", "compute g$n all temp\n");
  write_file("list.txt", "1\n2\n3\n");
  std::filesystem::create_directory("old");
  const std::vector<std::string> ends{
      "run 1\nshell mv old older\nwrite_data old",
      "write_data a.data\nclear\natom_style molecular\npair_style lj/cut 2\nread_data ./a.data\nrun 0",
      "group g id 1\nrestart 2 r\nrun 4\nclear\nread_restart r.*\nfix a g nve\nrun 1",
      "run 2\nwrite_restart r.$(atoms)\nclear\nread_restart r.32\nmass 2 1",
      "dump d all atom 1 d.*\nrun 2\nundump d\nrerun d.1 dump x y z\nread_dump d.2 2 x y z",
      "print \"group g id 1\" file made.in\ninclude made.in\nfix a g viscous 1",
      "shell mkdir a/b\nshell cd a\nwrite_data b/x.data\nvariable n index 1\ninclude ../part.in\nshell cd ..",
      "shell mkdir n$(atoms)\nwrite_data n32/x.data",
      "print 1 file a.txt\nshell mv a.txt b.txt\nvariable f file b.txt",
      "run 1\nif \"$(temp) > 0\" then \"group g id 1\" else \"unfix none\"\nfix a g viscous 1",
      "run 1\nif \"$(temp) > 0\" then \"unfix move\"\nfix move all nve/limit 1",
      "run 1\nif \"$(temp) > 0\" then quit\nunfix none",
      "run 1\nif \"$(temp) > 0\" then \"jump SELF a\"\nunfix move\nunfix none\nlabel a\nunfix move",
      "variable n loop 900\nlabel a\ninclude part.in\nnext n\njump SELF a\nuncompute g900\nrun 0",
      "variable n loop 900\nlabel a\nif \"$n == 899\" then \"jump SELF b\"\nnext n\njump SELF a\nunfix none\nlabel b",
      "compute c all chunk/atom type\ncompute n all property/chunk c count\nrun 1\nprint $(c_n[2])",
      ("compute c all chunk/atom bin/1d x lower 0.1 compress yes ids every\ncompute n all property/chunk c count\n"
       "fix a all ave/time 1 1 1 c_n[*]\nthermo_style custom f_a[3]\nrun 0"),
      "fix v all vector 1 c_thermo_pe\nrun 5\nprint $(f_v[6])",
      "variable i equal atoms/16\ncompute m all msd\nprint $(c_m[v_i])\nmass $i 2\nprint $(x[32])",
      "variable a equal c_later\nfix a all ave/time 1 1 10 v_a start 10\nrun 5\ncompute later all temp\nrun 5",
      "variable f file list.txt\nprint $(next(f))$(next(f))\nif \"$f == 1\" then \"unfix none\"",
      "minimize 0 0 3 100\nwrite_data m.*\nvariable f file m.3",
      "run 4 every 2 \"group g id 1\"\nfix a g viscous 1",
      "minimize 0 0 3 100\nif \"$(step) == 0\" then \"unfix none\"",
      "variable s equal step\nfix h all halt 1 v_s > 1 error continue\nrun 50\nunfix h\nrun 5 upto",
      "delete_atoms random count 30 yes all NULL 7\nreplicate 2 1 1\nif \"$(atoms) != 4\" then \"unfix none\"",
  };
  for (const std::string& end : ends) {
    expect_no_faults(kCheckedStart + end);
    EXPECT_EQ(error_of(kCheckedStart + end), "");
  }
}

TEST_F(Check, AcceptsEveryKindOfOutputAndWritesNone) {
  for (const char* const dump : {"image 1 a.*.png type type", "movie 1 a.mp4 type type", "dcd 1 a.dcd", "gsd 1 a.gsd",
                                 "extxyz 1 a.xyz", "atom 1 a.gz", "local 1 a.txt index c_bonds[*]"}) {
    expect_no_faults(kCheckedStart + "compute bonds all property/local batom1 batom2\ndump d all " + dump +
                     "\nrestart 1 r\nrun 2\npair_write 1 1 9 r 1 2 a.table A\nlog a.log\nrun 2\nundump d");
  }
  EXPECT_TRUE(std::filesystem::is_empty("."));
}

TEST_F(Check, AcceptsEveryFix) {
  for (const auto* const cases : {&kIntegratorCases, &kNoiseCases}) {
    for (const FixCase& one : *cases) expect_no_faults(slab() + ending(one) + "run 10\nrun 10");
  }
}

/// Lines that make sense only after certain others. Sent one by one, they are not rehearsed.
std::string random_line(std::mt19937_64& random) {
  static const std::vector<std::string> forms{"group g# type #",
                                              "group g# delete",
                                              "group g# region r#",
                                              "region r# sphere 1 1 1 #",
                                              "region r# delete",
                                              "compute c# g# msd",
                                              "compute c# all temp",
                                              "compute c# all ke/atom",
                                              "compute c# all reduce max c_c#",
                                              "uncompute c#",
                                              "fix f# g# langevin $(1+temp) 1 1 7",
                                              "fix f# all temp/berendsen 1 1 1",
                                              "fix f# all addforce v_v# 0 0 region r#",
                                              "fix f# all ave/time 1 1 # v_v# c_c#[#]",
                                              "fix f# all print # \"${v#}\" file p#.txt",
                                              "fix_modify f# temp c#",
                                              "unfix f#",
                                              "variable v# equal c_c#[#]",
                                              "variable v# equal #+v_v#",
                                              "variable v# equal $(step)",
                                              "variable v# index #",
                                              "variable v# delete",
                                              "next v#",
                                              "mass ${v#} 2",
                                              "thermo_style custom step v_v# f_f#",
                                              "thermo_style one",
                                              "dump d# g# custom # o#/d# id c_c#",
                                              "undump d#",
                                              "shell mkdir o#",
                                              "write_data o#/s#",
                                              "variable t# file p#.txt",
                                              "pair_style soft 1.#",
                                              "pair_coeff # * 1",
                                              "pair_coeff * * 1",
                                              "run #",
                                              "run #",
                                              "minimize 0 0 # 9"};
  std::string line = forms[random() % forms.size()];
  for (char& c : line) c = c == '#' ? static_cast<char>('1' + random() % 2) : c;
  if (random() % 5 > 0 || line.find('"') != std::string::npos) return line;
  return std::string("if \"$(temp) ") + (random() % 2 == 0 ? "<" : ">") + " 0.9\" then \"" + line + '"';
}

bool runs_line_by_line(const std::vector<std::string>& lines) {
  for (const auto& entry : std::filesystem::directory_iterator(".")) std::filesystem::remove_all(entry);
  script::Interpreter interpreter(on_cpu());
  try {
    interpreter.run_text(kCheckedStart);
    for (const std::string& line : lines) interpreter.run_text(line);
    return true;
  } catch (const Error&) {
    return false;
  }
}

TEST_F(Check, RefusesNoRandomScriptThatRunsAndMostThatDoNot) {
  const char* const wanted = std::getenv("LOCKSTEP_RANDOM_SYSTEMS");
  int faulty = 0;
  int refused = 0;
  for (int seed = 0; seed < (wanted != nullptr ? std::stoi(wanted) : 4); ++seed) {
    std::mt19937_64 random(seed);
    std::vector<std::string> lines;
    std::string text = kCheckedStart;
    for (int tries = 0; tries < 80; ++tries) {
      lines.push_back(random_line(random));
      const std::string longer = text + lines.back() + '\n';
      const bool runs = runs_line_by_line(lines);
      runs_line_by_line({});
      const std::string faults = faults_of(longer, tries % 2 == 0 ? Thoroughness::quick : Thoroughness::full);
      if (runs) {
        ASSERT_EQ(faults, "") << longer;
        text = longer;
        continue;
      }
      ++faulty;
      refused += faults.empty() ? 0 : 1;
      lines.pop_back();
    }
  }
  RecordProperty("faulty", faulty);
  RecordProperty("refused", refused);
  EXPECT_GT(2 * refused, faulty);
}

TEST_F(Check, ALiveSessionIsCheckedFromWhereItStands) {
  script::Interpreter interpreter(on_cpu());
  interpreter.run_text(kCheckedStart + "group some id 1\ncompute t some temp\nvariable n index 3");
  interpreter.run_text("fix a some viscous 1\nthermo_style custom c_t\nrun $n\nunfix move");
  EXPECT_THROW(interpreter.run_text("run 5\nfix b nobody nve"), Error);
  EXPECT_EQ(interpreter.simulation().step(), 3);
  interpreter.run_text("fix p all print 1 '$(step)' file steps.txt");
  EXPECT_NO_THROW(interpreter.run_text("run 1\nvariable f file steps.txt"));
}

TEST_F(Check, LeavesAPipeUnread) {
  ASSERT_EQ(mkfifo("pipe", 0600), 0);
  expect_no_faults("read_data pipe\nrun 1\ninclude pipe");
}

TEST_F(Check, SkimsALargeDataFileUnlessAskedForAll) {
  screen_of(kCheckedStart + "replicate 4 4 4\nwrite_data large.data");
  write_file("large.data", replaced(read_file("large.data"), "\n2000 ", "\n2000 x "));
  const std::string text = "atom_style molecular\npair_style lj/cut 2\nread_data large.data\nrun 1\nmass 3 1\n";
  EXPECT_EQ(faults_of(text, Thoroughness::quick), "input:5: there is no atom type 3; the box has 2 atom types\n");
  EXPECT_TRUE(contains(faults_of(text, Thoroughness::full), "input:3: large.data:"));
}

TEST_F(Check, TheCommandListsEverythingAndWritesNothing) {
  std::string text = kCheckedStart + "dump d all atom 1 a.dump\nwrite_restart a.restart\n" + kEndlessRun;
  write_file("in.good", text);
  for (int line = 0; line < 15; ++line) text += "kspace_style pppm 0.1\nunfix f" + std::to_string(line) + '\n';
  write_file("in.bad", text);
  const Outcome good = run_in_shell(LOCKSTEP_BINARY " check -in in.good");
  EXPECT_EQ(good.status, 0);
  EXPECT_EQ(good.output, "in.good: no problems found\n");
  const Outcome bad = run_in_shell(LOCKSTEP_BINARY " check -in in.bad");
  EXPECT_EQ(bad.status, 1);
  EXPECT_TRUE(contains(bad.output, "ERROR: in.bad:43: there is no fix `f14`"));
  EXPECT_TRUE(contains(bad.output, "in.bad: 30 errors, 0 warnings"));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator("."), {}), 3);

  const Outcome run = run_in_shell(LOCKSTEP_BINARY " -in in.bad");
  EXPECT_EQ(run.status, 1);
  EXPECT_TRUE(contains(run.output, "and 10 more"));
  EXPECT_FALSE(file_exists("a.restart"));
}

}  // namespace
}  // namespace lockstep::test
