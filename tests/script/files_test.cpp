// Text, data files, dumps, and the program as a user starts it.
#include <array>
#include <cmath>
#include <cstdio>
#include <random>

#include "lockstep/io/number_format.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/numerics/error.hpp"
#include "support.hpp"

namespace lockstep::test {
namespace {

class Text : public InScratchFolder {};
class Dumps : public InScratchFolder {};

TEST_F(Text, OnlyFiniteDecimalsAreNumbers) {
  for (const auto& [word, value] :
       {std::pair{"+1.5", 1.5}, {"-.5", -0.5}, {"2.", 2}, {"1E3", 1000}, {"1.0D-2", 0.01}, {"1e-999", 0}}) {
    EXPECT_EQ(io::parse_real(word), value) << word;
  }
  for (const char* word : {"", "nan", "inf", "-infinity", "1e999", "0,005", "0x10", "1e", "1d", "1.2.3", "+-1", "1 "}) {
    EXPECT_EQ(io::parse_real(word), std::nullopt) << word;
  }
  EXPECT_EQ(io::parse_integer("+42"), 42);
  for (const char* word : {"", "1.0", "1e3", "99999999999999999999"}) EXPECT_EQ(io::parse_integer(word), std::nullopt);
}

TEST_F(Text, LinesComeBackWithAnyEndingAcrossBufferBoundaries) {
  std::mt19937 random(31);
  std::vector<std::string> lines(60'000);
  for (std::string& line : lines) line.assign(random() % 6, 'x');
  lines.back() = "last";
  for (const std::string ending : {"\n", "\r\n", "\r"}) {
    std::string text = "\xEF\xBB\xBF";
    for (const std::string& line : lines) text += line + ending;
    write_file("text", text.substr(0, text.size() - ending.size()));
    io::LineReader reader("text");
    for (const std::string& line : lines) ASSERT_EQ(reader.next(), line) << reader.line_number();
    EXPECT_EQ(reader.next(), std::nullopt);
    EXPECT_EQ(reader.line_number(), lines.size());
  }
  write_file("text", std::string(io::LineReader::kLongestLine + 1, 'x'));
  EXPECT_THROW(io::LineReader("text").next(), Error);
}

TEST_F(Text, NumberFormatsPrintWhatPrintfDoes) {
  std::mt19937_64 random(59);
  std::array<char, 600> expected{};
  for (const char* text :
       {"%g", "%.1g", "%.0g", "%12.8g", "%.9g", "%-20.15g", "%.3f", "%14.4e", "%+08.2f", "%G", "a%%%lfb"}) {
    const io::NumberFormat format(text);
    for (int trial = 0; trial < 40'000; ++trial) {
      // Few digits make ties, and a step to the next double lands just beside them and beside powers of ten.
      const auto digits = static_cast<double>(random() % static_cast<std::uint64_t>(std::pow(10, 1 + random() % 12)));
      double value = digits / std::pow(10, random() % 16) * (random() % 2 == 0 ? 1 : -1);
      if (trial % 3 == 0) value = std::nextafter(value, trial % 2 == 0 ? 0 : 1e300);
      std::snprintf(expected.data(), expected.size(), text, value);
      ASSERT_EQ(format(value), expected.data()) << text;
    }
  }
  EXPECT_EQ(io::NumberFormat("%05ld")(-42), "-0042");
  for (const char* text : {"", "%", "%s", "%n", "%g%g", "%*g", "%999g"})
    EXPECT_THROW(io::NumberFormat{text}, Error) << text;
}

/// Shuffled ids with gaps, a title that looks like a count, comments, tabs, and an atom outside the box.
const std::string kUntidyData = R"(12 atoms in an earlier version
# the header, in no order
2 atom types
0 8 ylo yhi
	3 atoms # three
1 bond types
0 angles
-4.0D0 +4 xlo xhi
2 bonds
0 8 zlo zhi
0 0 0 xy xz yz

Atoms # bond

900	7	1	3.5	1	1	0	0	0
# a comment between rows
 13  7 2 12.5 1 1 -1 0 0

4 7 1 3.5 4 1 0 0 0

Masses

2 4.0
1 0.5

Bond Coeffs # harmonic

1 2.0 1.5

Bonds

8 1 4 900
2 1 900 13

Velocities

13 0 1 0
4 2 0 0
900 0 0 0)";

class DataFile : public InScratchFolder {
 protected:
  static std::string reading(const std::string& data) {
    write_file("data", data);
    return "atom_style bond\nbond_style harmonic\nread_data data\nthermo_modify norm no\nrun 0\n";
  }
};

TEST_F(DataFile, UntidyFilesReadLikeCleanOnes) {
  std::string windows = "\xEF\xBB\xBF";
  for (const char c : kUntidyData) windows += c == '\n' ? " \r\n" : std::string(1, c);
  for (const std::string& data : {kUntidyData, windows, kUntidyData + " # " + std::string(5000, 'x') + "\n\n"}) {
    script::Interpreter interpreter(on_cpu());
    interpreter.run_text(reading(data));
    for (const auto& [formula, value] :
         {std::pair{"atoms", 3.0}, {"ebond", 5}, {"ke", 3}, {"x[13]", -3.5}, {"xu[13]", 4.5}}) {
      EXPECT_NEAR(interpreter.evaluate(formula), value, 1e-10) << formula;
    }
    interpreter.run_text("velocity all create 2 11");
    EXPECT_NEAR(interpreter.evaluate("temp"), 2, 1e-12);
  }
}

TEST_F(DataFile, CoefficientsOfAnotherStyleGetAWarning) {
  EXPECT_FALSE(contains(screen_of(reading(kUntidyData)), "WARNING"));
  EXPECT_FALSE(contains(screen_of(reading(replaced(kUntidyData, "# harmonic", "# harmonic/kk"))), "WARNING"));
  for (const char* other : {"# gromos", "# harmonic/shift"}) {
    EXPECT_TRUE(contains(screen_of(reading(replaced(kUntidyData, "# harmonic", other))), "WARNING: data:26: "));
  }
  const std::string without_forces = replaced(reading(kUntidyData), "harmonic", "zero nocoeff");
  EXPECT_FALSE(contains(screen_of(replaced(without_forces, "run 0", "bond_coeff * 1 2 3\nrun 0")), "WARNING"));
}

TEST_F(DataFile, AFlatSystemHasNoVelocityAlongZ) {
  write_file("data", "flat\n\n1 atoms\n1 atom types\n\nAtoms\n\n1 1 0 0 0\n\nVelocities\n\n1 2 3 4\n");
  const std::string screen = screen_of("dimension 2\nread_data data\nprint '$(vy[1]) $(vz[1])'");
  EXPECT_EQ(numeric_rows(screen), (Table{{3, 0}}));
  EXPECT_TRUE(contains(screen, "WARNING: data:12: "));
  EXPECT_TRUE(contains(error_of("dimension 2\nread_data data\nset atom 1 vz 1"), "input:3: a two-dimensional"));
}

TEST_F(DataFile, EachFaultNamesItsLine) {
  const std::vector<std::array<const char*, 3>> faults{
      {"4 7 1 3.5", "900 7 1 3.5", "data:19: atom id 900 is used on line 15"},
      {"2 1 900 13", "2 1 900 14", "data:33: there is no atom 14"},
      {"2 1 900 13", "2 1 13 13", "data:33: a bond must join two different atoms"},
      {"2 1 900 13", "2 2 900 13", "data:33: the bond type must be from 1 to 1"},
      {"Atoms # bond", "Atoms # charge", "data:13: these atoms are in style `charge`"},
      {"4 7 1 3.5", "4 7 1 0.0 3.5", "data:19: a row here is `id molecule type x y z [ix iy iz]`"},
      {"4 7 1 3.5", "4 7 3 3.5", "data:19: the atom type must be from 1 to 2"},
      {"4 7 1 3.5", "4 7 1 nan", "data:19: a coordinate must be a finite number"},
      {"4 7 1 3.5", "4 7 1 3,5", "use a point for decimals"},
      {"4 7 1 3.5", "4 7 1 1e30", "data:19: the position x = 1e+30 is too far"},
      {"4 1 0 0 0", "4 1", "data:19: some atoms have image flags"},
      {"3 atoms #", "4 atoms #", "data:21: Atoms ends after 3 of the 4 rows"},
      {"3 atoms #", "2 atoms #", "data:19: Atoms has more than the 2 rows"},
      {"3 atoms #", "2000000000 atoms #", "cannot hold 2000000000 atoms"},
      {"2 atom types", "2000000000 atom types", "data:3: the number of atom types must be from 0 to"},
      {"\n900 0 0 0", "", "data:38: Velocities ends after 2 of the 3 rows"},
      {"900 0 0 0", "4 0 0 0", "data:39: this atom has a velocity already"},
      {"0 angles", "5 angles", "data:7: angles are not supported"},
      {"0 0 0 xy xz yz", "8 0 0 avec", "data:11: general triclinic boxes are not supported"},
      {"0 8 ylo", "8 0 ylo", "data:4: the upper bound must be above the lower"},
      {"1 2.0 1.5", "1 2.0", "data:28: after the types, style harmonic takes"},
      {"Masses", "Mases", "data:21: section `Mases` is not supported"},
      {"Masses\n\n2 4.0\n1 0.5", "", "input:5: "},
  };
  for (const auto& [from, to, message] : faults) {
    EXPECT_TRUE(contains(error_of(reading(replaced(kUntidyData, from, to))), message)) << to;
  }
}

TEST_F(DataFile, NoTruncationIsMisread) {
  const std::size_t last_bond_end = kUntidyData.find("\n\nVelocities");
  for (std::size_t length = 0; length < last_bond_end; ++length) {
    ASSERT_TRUE(contains(error_of(reading(kUntidyData.substr(0, length))), "input:")) << length;
  }
}

TEST_F(Dumps, LargeFramesHoldTheStateOfTheirOwnStep) {
  const std::string liquid = replaced(kLiquid, "0 4 0 4 0 4", "0 7 0 7 0 7") + "fix move all nve\n";
  const std::string columns = " id x y z vx fx";
  screen_of(liquid + "dump d all custom 1 threaded" + columns + "\nrun 3\nrun 2");
  screen_of(liquid + "variable i loop 6\nlabel next\nrun $(v_i-1) upto\nwrite_dump all custom single" + columns +
            " modify append yes\nnext i\njump SELF next");
  EXPECT_EQ(numeric_rows(read_file("threaded")).size(), 6 * (5 + 1372));
  EXPECT_TRUE(read_file("threaded") == read_file("single"));
}

TEST_F(Dumps, EveryFailedWriteIsAnError) {
  if (!file_exists("/dev/full")) GTEST_SKIP() << "there is no /dev/full";
  const std::string large = replaced(kLiquid, "0 4 0 4 0 4", "0 7 0 7 0 7");
  for (const char* command : {"dump d all atom 1 /dev/full\nrun 2", "write_dump all custom /dev/full id",
                              "write_data /dev/full", "print a file /dev/full", "log /dev/full\nprint a"}) {
    EXPECT_TRUE(contains(error_of(large + command), "cannot write `/dev/full`: No space")) << command;
  }
  for (const char* path : {"absent/d", "absent/d.*"}) {
    EXPECT_TRUE(
        contains(error_of(kLiquid + "run 1\ndump d all atom 1000 " + path + "\nrun 1"), "cannot write `absent/d"));
  }
}

class Program : public InScratchFolder {
 protected:
  static Outcome lockstep(const std::string& arguments) { return run_in_shell("'" LOCKSTEP_BINARY "' " + arguments); }
};

TEST_F(Program, TheLogHasTheShapeThatReadersExpect) {
  const std::string script = kLiquid + "fix move all nve\nthermo 10\nvariable n index 20\nrun $n\n";
  write_file("in", script);
  const Outcome outcome = lockstep("-in in --device cpu --threads 1");
  ASSERT_EQ(outcome.status, 0) << outcome.output;
  const std::string log = read_file("log.lammps");
  for (const char* part : {", mixed precision)\n", "(numerics version ", "\nrun $n\nrun 20\n", "Back end      : cpu",
                           "\nPer MPI rank memory allocation (min/avg/max) = ",
                           " Mbytes\nStep Temp E_pair E_mol TotEng Press \n       0         1.44 ", " \nLoop time of ",
                           " on 1 procs for 20 steps with 256 atoms\n", "\nTotal wall time: 0:0"}) {
    EXPECT_TRUE(contains(log, part));
  }
  EXPECT_FALSE(contains(outcome.output, "run 20"));
  const std::string ending = log.substr(log.rfind("State hash: ") + 12);
  EXPECT_EQ(ending.size(), 17);
  EXPECT_EQ(std::stoull(ending, nullptr, 16), hash_after(script));
  for (const char* flags : {"--device reference", "--isa portable --no-tune", "-sf gpu -pk gpu 1 -k on g 1 -nocite"}) {
    EXPECT_TRUE(lockstep(std::string("-in in ") + flags).output.ends_with(ending)) << flags;
  }
  EXPECT_FALSE(lockstep("-in in --precision double").output.ends_with(ending));
}

TEST_F(Program, LammpsFlags) {
  write_file("in", "variable a index default\nlabel top\nprint \"$a ${b}\"\nnext a\njump SELF top\nquit 7");
  const Outcome outcome = lockstep("-var a -1 -2.5 x -v b 'two words' -log none -screen shown -echo screen < in");
  EXPECT_EQ(outcome.status, 7);
  EXPECT_EQ(outcome.output, "");
  EXPECT_FALSE(file_exists("log.lammps"));
  for (const char* part : {"\n-1 two words\n", "\n-2.5 two words\n", "\nx two words\n", "\nnext a\n"}) {
    EXPECT_TRUE(contains(read_file("shown"), part));
  }
}

TEST_F(Program, FaultsExitWithStatusOne) {
  write_file("in", "\nneb 0 0 1 1");
  write_file("good", "print a");
  for (const auto& [arguments, message] : {std::pair{"-in absent", "cannot read `absent`"},
                                           {"-in good -log good", "both the script and its output"},
                                           {"-in good --device gpu:999", "GPU"},
                                           {"-in good --device tpu", "`tpu`"},
                                           {"-in good --threads 0", "--threads must be from 1"},
                                           {"-in good -partition 2x2", "`-partition` is not supported"},
                                           {"-var a", "-var needs a name and a value"},
                                           {"good", "-in FILE"},
                                           {"< in", "stdin:2: "},
                                           {"-in in -screen none", "ERROR: in:2: `neb` is not a supported command"}}) {
    const Outcome outcome = lockstep(arguments);
    EXPECT_EQ(outcome.status, 1) << arguments;
    EXPECT_TRUE(contains(outcome.output, message));
  }
  EXPECT_TRUE(contains(read_file("log.lammps"), "ERROR: in:2: "));
}

TEST_F(Program, InfoNamesTheMachine) {
  const Outcome outcome = lockstep("info");
  EXPECT_EQ(outcome.status, 0);
  for (const char* part : {"numerics version: ", "instruction set: ", "\ngpu"})
    EXPECT_TRUE(contains(outcome.output, part));
}

TEST_F(Program, TheBenchmarkInputsRunUnchanged) {
  if (!file_exists(shared_path("benchmarks"))) GTEST_SKIP() << "the shared benchmarks are absent";
  for (const auto& [input, summary] : {std::pair{"in.melt -var cells 6", "for 10 steps with 864 atoms"},
                                       {"in.network -var side 6", "Added 648 bonds"}}) {
    const Outcome outcome = lockstep("-var steps 10 -in " + shared_path("benchmarks/") + input);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_TRUE(contains(outcome.output, summary));
    EXPECT_FALSE(contains(outcome.output, "WARNING"));
  }
}

}  // namespace
}  // namespace lockstep::test
