// Thermo output, runs in parts, the fixes that watch a run, and `shell`.
#include <fmt/core.h>

#include <cstdlib>

#include "with_lmp.hpp"

namespace lockstep::test {
namespace {

const std::string kStepping = kLiquid + "fix move all nve\nvariable now equal step\n";

std::string logged(const std::string& runs) { return "log ${out}\n" + runs + "\nlog none\n"; }

class ControlWithLmp : public WithLmp {};

TEST_F(ControlWithLmp, ThermoRowsAreItsOwn) {
  const std::string all =
      "thermo_style custom step temp ke press pxx pxy etotal enthalpy density c_thermo_pe "
      "c_thermo_temp[*] c_thermo_press[2*3] ecouple econserve eangle emol angles part\n";
  const std::string digits = "thermo_modify format float %.14g\n";
  const std::string partial = "compute flat all temp/partial 1 1 0\n";
  expect_same_files(
      {kStepping + all + digits + logged("run 4"),
       kStepping + all + digits + "thermo_modify norm no\n" + logged("run 0"),
       kStepping + partial + all + digits + "thermo_modify temp flat\n" + logged("run 4"),
       kStepping + partial + "compute p all pressure NULL virial\nthermo_style custom step temp press pxx\n" + digits +
           "thermo_modify temp flat press p\n" + logged("run 0"),
       kStepping + "variable s equal logfreq(2,3,5)\nthermo v_s\n" + logged("run 25\nrun 10"),
       kStepping + "variable s equal stagger(10,3)\nthermo v_s\n" + logged("run 25"),
       kStepping +
           "fix a all balance 5 0.9 shift xyz 5 1.1\nfix b all balance 5 1.1 shift x 5 1.1\ncomm_style tiled\n"
           "fix c all balance 5 0.9 rcb\nthermo_style custom step f_a f_a[*] f_b f_b[*] f_c f_c[*]\n" +
           logged("run 10")},
      "", 1e-7);
}

TEST_F(ControlWithLmp, RunsStopAndPrintWhereItsOwnDo) {
  const std::string say = "print \"${now} -1\"";
  expect_same_files(
      {kStepping + "variable r equal ramp(0,1)\nthermo_style custom step v_r\nthermo 2\n" +
           logged("run 10 every 4 '" + say + "' 'print -2'\nrun 17 upto start 0 stop 20 every 5 NULL"),
       kStepping + "fix p all print 4 '${now} $(temp)'\n" + logged("run 8\nrun 6\nrun 3"),
       kStepping + "variable s equal stride(3,100,4)\nfix p all print v_s '${now}' file ${out} screen no\nrun 9\nrun 9",
       kStepping + "fix h all halt 4 v_now > 5 error continue\nthermo 3\n" +
           logged("run 20\n" + say + "\nrun 20\n" + say),
       kStepping + "fix h all halt 4 v_now >= 8\n" +
           logged("run 20 every 5 '" + say + "'\nrun 20\n" + say + "\ntimer timeout off\nunfix h\nrun 2"),
       kStepping + "fix v all vector 3 v_now\nrun 4\nrun 5\nrun 0\nrun 3\n" + logged("print $(sum(f_v))")},
      "", 1e-7);
}

class Control : public InScratchFolder {
 protected:
  static Outcome run_program(const std::string& script, const std::string& flags) {
    write_file("in.test", script);
    return run_in_shell(LOCKSTEP_BINARY " " + flags + " -in in.test --device cpu");
  }
};

TEST_F(Control, WatchingARunChangesNoBit) {
  const std::uint64_t expected = hash_after(kStepping + "run 30");
  EXPECT_EQ(hash_after(kStepping + "run 30 every 7 'print $(gyration(all)+pe+x[3])'"), expected);
  EXPECT_EQ(hash_after(kStepping +
                       "fix v all vector 1 c_thermo_press\nfix p all print 7 '$(fcm(all,x))'\n"
                       "fix h all halt 3 tlimit > 1e6\nfix d all halt 9 diskfree < 0\ntimer timeout 1:00:00\nrun 30"),
            expected);
}

TEST_F(Control, FixVectorKeepsItsLastRows) {
  EXPECT_TRUE(
      contains(screen_of(kStepping + "fix v all vector 2 v_now nmax 3\nvariable v vector f_v\nrun 10\nprint $v"),
               "\n[6,8,10]\n"));
}

TEST_F(Control, HaltSeesTheLongestBondAndTheClock) {
  write_file("two.data",
             "\n2 atoms\n1 bonds\n1 atom types\n1 bond types\n0 10 xlo xhi\n0 10 ylo yhi\n0 10 zlo zhi\n\n"
             "Atoms\n\n1 1 1 0.5 1 1\n2 1 1 9.5 1 1\n\nBonds\n\n1 1 1 2\n");
  // The bond crosses the box and grows by 0.01 a step.
  const std::string pair =
      "atom_style bond\nread_data two.data\nmass 1 1\nbond_style zero\nbond_coeff 1\n"
      "set atom 1 vx 2\nfix move all nve\n";
  EXPECT_TRUE(contains(error_of(pair + "fix h all halt 1 bondmax > 1.105 error hard\nrun 100"), "met on step 11 "));
  EXPECT_TRUE(
      contains(screen_of(pair + "fix h all halt 5 tlimit > 0\nrun 100\nprint at$(step),$(is_timeout())"), "at5,1"));
  EXPECT_TRUE(contains(screen_of(pair + "timer timeout 0.05\nrun 2000000000"), "time limit"));
}

TEST_F(Control, ThermoSettingsShow) {
  EXPECT_TRUE(contains(screen_of(kStepping + "thermo_modify colname 1 N colname -1 P colname temp T\nrun 0"),
                       "\nN T E_pair E_mol TotEng P \n"));
  EXPECT_TRUE(contains(screen_of(kStepping + "reset_timestep 5 time 2\nrun 100\nprint t=$(time)"), "t=2.5\n"));
  EXPECT_TRUE(
      contains(screen_of("units real\n" + replaced(kStepping, "0.8442", "1.7") + "timestep 0.01\nrun 1"), "ns/day"));
  EXPECT_FALSE(contains(screen_of("thermo_modify warn ignore\nshell cd absent"), "WARNING"));
  EXPECT_TRUE(contains(error_of(kStepping + "thermo_modify temp thermo_pe"), "does not measure a temperature"));
  EXPECT_TRUE(contains(error_of(kStepping + "thermo v_now\nrun 5"), "must give a step after this one"));
}

TEST_F(Control, ShellMovesAboutWithoutMovingTheProcess) {
  const std::string screen = screen_of(R"(
    shell mkdir a a/b empty
    shell cd a/b
    print "print inner" file part
    print 1 file gone
    include part
    shell mv part ..
    shell cd ../..
    shell rm a/b/gone absent
    shell rmdir empty a
  )");
  EXPECT_TRUE(contains(screen, "\ninner\n"));
  EXPECT_TRUE(file_exists("a/part") && !file_exists("a/b/gone") && !file_exists("empty"));
  EXPECT_TRUE(contains(screen, "WARNING: `shell rm absent` failed"));
  EXPECT_TRUE(contains(screen, "WARNING: `shell rmdir a` failed"));
}

TEST_F(Control, OtherProgramsNeedTheFlag) {
  const std::string script = "shell mkdir sub\nshell cd sub\nshell putenv WORD=hello\nshell echo '$WORD' > said\n";
  EXPECT_TRUE(contains(run_program(script, "").output, "in.test:4: `shell echo` starts another program"));
  EXPECT_FALSE(file_exists("sub"));
  EXPECT_TRUE(contains(error_of("variable p getenv ABSENT\nshell $p touch made"), "--allow-shell"));
  EXPECT_FALSE(file_exists("made"));
  EXPECT_EQ(run_program(script, "--allow-shell").status, 0);
  EXPECT_EQ(read_file("sub/said"), "hello\n");
}

TEST_F(Control, ShellKeepsTheRunsOfASweepApart) {
  write_file("shared", "print $n file out\n");
  const Outcome outcome = run_program(
      "shell mkdir sub\nshell cd sub\ninclude ../shared\nshell mv out kept\nshell cp kept copy\nshell cd ..\nshell rm "
      "-f shared\n",
      "sweep --vary n=1,2 --allow-shell");
  EXPECT_EQ(outcome.status, 0) << outcome.output;
  for (const char* n : {"1", "2"}) EXPECT_EQ(read_file(fmt::format("sweep/n={}/sub/copy", n)), fmt::format("{}\n", n));
  EXPECT_TRUE(file_exists("shared") && !file_exists("sub"));
  EXPECT_NE(run_program("shell mv ../$n x\nshell mv . y", "sweep --vary n=1 --out other").status, 0);
}

TEST_F(Control, HintsAreAccepted) {
  const std::string script =
      "package gpu 1 neigh no\nsuffix hybrid gpu omp\nprocessors * * 1 grid twolevel 4 * * 1 map xyz\nnewton off on\n"
      "atom_modify map hash sort 0 0\ncomm_style tiled\ncomm_modify mode single cutoff 5 vel yes\n" +
      replaced(kLiquid, "lj/cut", "lj/cut/kk") +
      "neighbor 0.5 bin\nrun_style verlet/kk\nbalance 1.1 x uniform y 0.4 0.6 weight time 0.8\nfix move all nve/omp\n"
      "fix b all balance 10 1.05 rcb weight neigh 0.5\ntimer full sync\ninfo all out log\nrun 10";
  const Outcome outcome = run_program(script, "-sf gpu -pk gpu 1 -k on g 1");
  EXPECT_TRUE(contains(outcome.output, fmt::format("{:016x}", hash_after(kStepping + "run 10"))));
}

TEST_F(Control, TheCheckSeesIntoRunsAndFixesButRefusesNothingValid) {
  for (const char* fault :
       {"run 5 every 1 'prnt a'", "fix p all print 1 '$(tmep)'", "print $(xcm(all,w))", "shell ls"}) {
    EXPECT_NE(error_of(kStepping + "run 1\n" + fault), "") << fault;
    EXPECT_FALSE(contains(read_file("screen.txt"), "Loop time")) << fault;
  }
  write_file("commands", "thermo\n");
  for (const char* valid : {"variable c file commands\n$c 5", "run 2 every 1 'variable n equal step'\nprint $n",
                            "fix p all print 1 '${later}'\nvariable later equal 1\nrun 1",
                            "variable i loop 2\nvariable a1 equal 1\nthermo_style custom step v_a$i c_thermo_press[$i]",
                            "variable d equal 2\nvariable f format d %.0f\nthermo $f\ntimer timeout $d:$d",
                            "variable d equal 2\nvariable f format d %.$df\nfix v all vector $d c_thermo_press[$d]",
                            "shell mkdir d\nshell cd d\nprint 'thermo 1' file commands\ninclude commands"}) {
    EXPECT_EQ(error_of(kStepping + valid), "") << valid;
  }
}

}  // namespace
}  // namespace lockstep::test
