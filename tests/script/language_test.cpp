// Words, formulas, control flow, and the check that comes before a script runs.
#include <array>
#include <cmath>
#include <random>

#include "lockstep/numerics/error.hpp"
#include "lockstep/script/condition.hpp"
#include "lockstep/script/registry.hpp"
#include "lockstep/script/words.hpp"
#include "support.hpp"

namespace lockstep::test {
namespace {

using script::Interpreter;
using Words = std::vector<std::string>;

class Language : public InScratchFolder {
 protected:
  /// The screen without its first line.
  static std::string printed_by(const std::string& script) {
    std::string screen = screen_of(script);
    screen.erase(screen.rfind("Total wall time"));
    return screen.substr(screen.find('\n') + 1);
  }

  static void expect_errors(const std::string& start, const std::vector<std::array<const char*, 2>>& cases) {
    for (const auto& [script, message] : cases) EXPECT_TRUE(contains(error_of(start + script), message)) << script;
  }

  std::size_t below(std::size_t limit) { return random_() % limit; }

  template <class List>
  auto any_of(const List& list) {
    return list[below(std::size(list))];
  }

  struct Expression {
    std::string text;
    double value = 0;
    int strength = 9;
  };

  /// A random tree, printed with only the parentheses that it needs.
  Expression random_expression(int depth) {
    if (depth == 0 || below(6) == 0) {
      const std::size_t whole = below(4);
      return {std::to_string(whole) + ".5", static_cast<double>(whole) + 0.5};
    }
    const auto grouped = [](const Expression& e, bool needed) { return needed ? "(" + e.text + ")" : e.text; };
    const Expression a = random_expression(depth - 1);
    if (below(6) == 0) return {"-" + grouped(a, a.strength < 8), -a.value, 8};
    const Expression b = random_expression(depth - 1);
    const double x = a.value;
    const double y = b.value;
    const auto truth = [](bool holds) { return holds ? 1.0 : 0.0; };
    const Expression operation = any_of(std::vector<Expression>{{"+", x + y, 5},
                                                                {"-", x - y, 5},
                                                                {"*", x * y, 6},
                                                                {"/", x / y, 6},
                                                                {"%", std::fmod(x, y), 6},
                                                                {"<", truth(x < y), 4},
                                                                {">=", truth(x >= y), 4},
                                                                {"==", truth(x == y), 3},
                                                                {"!=", truth(x != y), 3},
                                                                {"&&", truth(x != 0 && y != 0), 2},
                                                                {"||", truth(x != 0 || y != 0), 1}});
    if (!std::isfinite(operation.value)) return random_expression(depth);
    return {grouped(a, a.strength < operation.strength) + std::string(below(2), ' ') + operation.text +
                grouped(b, b.strength <= operation.strength),
            operation.value, operation.strength};
  }

 private:
  std::mt19937 random_{2718};
};

TEST_F(Language, QuotedWordsComeBackWhateverTheyHold) {
  for (int trial = 0; trial < 2000; ++trial) {
    Words words(1 + below(5));
    std::string line;
    for (std::string& word : words) {
      const std::string quote = any_of(std::array{"", "'", "\"", R"(""")"});
      const std::string alphabet = quote.empty() ? "ab1*/." : (quote == "'" ? "a #$&\t\"" : "a #$&\t'");
      for (std::size_t length = 1 + below(6); length > 0; --length) word += any_of(alphabet);
      line.append(quote).append(word).append(quote).append(any_of(std::array{" ", "\t", "   "}));
    }
    line += any_of(std::array{"", "# it's a \"comment\" with $x"});
    ASSERT_EQ(script::split_into_words(script::substitute(script::without_comment(line), {})), words) << line;
  }
}

TEST_F(Language, RandomFormulasHaveTheValueOfTheirTree) {
  Interpreter interpreter(on_cpu());
  for (int trial = 0; trial < 3000; ++trial) {
    const Expression expression = random_expression(5);
    ASSERT_EQ(interpreter.evaluate(expression.text), expression.value) << expression.text;
  }
}

TEST_F(Language, AnyJumbleOfWordsRunsOrIsRefusedWithItsLine) {
  const Words commands{"variable",   "if",           "print",         "next",         "lattice",
                       "region",     "group",        "set",           "velocity",     "mass",
                       "pair_coeff", "create_atoms", "fix",           "thermo_style", "unfix",
                       "run",        "replicate",    "thermo_modify", "pair_modify",  "special_bonds",
                       "timestep",   "create_bonds"};
  const Words words{"1",    "2",     "0",      "-1",     "0.5",  "1e300", "*",      "1*",     "all",   "a",
                    "${a}", "$(",    "$(1)",   "$(pe)",  "v_a",  "\"",    "''",     "equal",  "index", "loop",
                    "then", "else",  "block",  "INF",    "NULL", "type",  "id",     "atom",   "x",     "create",
                    "set",  "scale", "box",    "single", "nve",  "fcc",   "custom", "format", "%s",    "x[1]",
                    "<>",   "1:",    "random", "cell",   "many", "#",     "$"};
  int accepted = 0;
  Interpreter interpreter(on_cpu());
  for (int trial = 0; trial < 20'000; ++trial) {
    if (trial % 200 == 0) interpreter.run_text("clear\n" + replaced(kLiquid, "0 4 0 4 0 4", "0 2 0 2 0 2"));
    std::string line = any_of(commands);
    for (std::size_t count = below(6); count > 0; --count) line += ' ' + any_of(words);
    try {
      interpreter.run_text(line);
      ++accepted;
    } catch (const Error& error) {
      ASSERT_TRUE(std::string_view(error.what()).starts_with("input:1: ")) << line << '\n' << error.what();
    }
  }
  EXPECT_GT(accepted, 100);
}

TEST_F(Language, LinesJoinAndKeepTheirNumbers) {
  EXPECT_EQ(printed_by("\xEF\xBB\xBFprint &\r\n  \"a &  \r\nb\"\r\n# a comment &\r\nprint swallowed\r\nprint end"),
            "a b\nend\n");
  EXPECT_EQ(error_of("print \"\"\"a\nb\"\"\"\nprint &\n c\n\nunits lk"),
            "input:6: `lk` is not a supported unit style; use lj, real, metal, si, cgs, micro or nano\n    units lk");
}

TEST_F(Language, VariablesFollowTheirStyles) {
  EXPECT_EQ(printed_by(R"(
    variable a index 1
    variable a index 2
    variable later equal 10*v_b
    variable b equal 1
    variable now equal 10*${b}
    variable b equal $(v_b+1)
    variable s string one
    variable s string ${s}+two
    print "$a ${later} ${now} $s"
    variable a delete
    variable a loop 3 5
    variable code string "print 'from a variable'"
    ${code}
    print $a
  )"),
            "1 20 10 one+two\nfrom a variable\n3\n");
}

TEST_F(Language, LoopsBreaksAndIncludes) {
  write_file("inner",
             "variable j loop 3\nlabel top\nprint $i$j\nif \"$j == $i\" then \"jump SELF out\"\nnext j\njump SELF top\n"
             "label out\nvariable j delete");
  write_file("last", "print skipped\nlabel here\nprint last\nquit 3\nprint never");
  const std::string script =
      "variable i index 1 2 4\nlabel top\ninclude inner\nnext i\njump SELF top\njump last here\nprint never";
  EXPECT_EQ(printed_by(script), "11\n21\n22\n41\n42\n43\nlast\n");
  Interpreter interpreter(on_cpu());
  interpreter.run_text(script);
  EXPECT_EQ(interpreter.quit_status(), 3);
}

TEST_F(Language, Conditions) {
  for (const char* holds :
       {"1", "-1<2", "1e-3 <= .001", "a.b == a.b", "a != b", "!(1 > 2) && (0 || 3)", "1 |^ 0", "1.0==1"}) {
    EXPECT_TRUE(script::evaluate_condition(holds)) << holds;
    EXPECT_FALSE(script::evaluate_condition(std::string("!(") + holds + ")")) << holds;
  }
  for (const char* wrong : {"", "a", "a < b", "a == 1", "1 + 1 == 2", "(1", "1 = 1"}) {
    EXPECT_THROW(script::evaluate_condition(wrong), Error) << wrong;
  }
}

TEST_F(Language, ClearKeepsOnlyVariables) {
  Interpreter interpreter(on_cpu());
  interpreter.run_text("variable a equal atoms+step+dt\n" + kLiquid + "timestep 0.25\nrun 2");
  EXPECT_EQ(interpreter.evaluate("v_a"), 258.25);
  interpreter.run_text("clear\n" + kLiquid);
  EXPECT_EQ(interpreter.evaluate("v_a"), 256.005);
}

TEST_F(Language, FaultsOfTheLanguageSayWhatToDo) {
  write_file("self", "include self");
  expect_errors("", {{"print $(1/0)", "1 / 0 has no finite value"},
                     {"print $(sqrt(-1))", "sqrt(-1) has no finite value"},
                     {"print $(2 3)", "needs an operator at `3`"},
                     {"print $(sqr(2))", "`sqr` is not a supported function"},
                     {"print $(1:%s)", "not a format for one number"},
                     {"print $(x)", "as in x[1]"},
                     {"print \"open", "never closed"},
                     {"print two words", "goes in quotes"},
                     {"variable steps index 1\nprint ${stesp}", "did you mean `steps`?"},
                     {"variable a equal 1 + 2", "must be in quotes"},
                     {"variable a equal v_b\nvariable b equal v_a\nprint $a", "depends on itself"},
                     {"variable a index '$a'\nprint $a", "does not come to an end"},
                     {"variable a index 1\nvariable a equal 2", "variable a delete"},
                     {"jump SELF nowhere", "no line `label nowhere`"},
                     {"include self", "does a file include itself?"},
                     {"timestep 0,005", "use a point"},
                     {"timestep nan", "finite number"},
                     {"timestep 1e999", "finite number"},
                     {"run 1e3", "whole number"},
                     {"run", "the form is `run N"}});
  EXPECT_TRUE(contains(error_of("print $(" + std::string(5000, '(') + "1" + std::string(5001, ')')), "nests deeper"));
}

TEST_F(Language, WhatIsLackingIsRefusedByName) {
  expect_errors(kLiquid, {{"fix 1 all langevn 1 1 1 1", "did you mean `langevin`?"},
                          {"fix 1 all rigid single", "`rigid` is not a supported fix style"},
                          {"run_style respa 2 2", "`respa` is not a supported run style"},
                          {"thermo_modify line json", "`json` is not a supported line style"},
                          {"balance 1.1 rcb out file", "`out` is not supported"},
                          {"print $(is_os(Linux))", "`is_os` is not a supported function"},
                          {"thermo_style custom step c_msd[4]\nrun 0", "there is no compute `msd`"},
                          {"kspace_style pppm 1e-4", "`kspace_style` is not a supported command"}});
}

TEST_F(Language, FaultsOfTheSystemSayWhatToDo) {
  expect_errors(
      "", {{"run 0", "no box yet"},
           {"lattice hex 1", "needs `dimension 2`"},
           {"lattice sc 1 orient x 1 1 0", "right angles"},
           {"region r block 0 INF 0 1 0 1\ncreate_box 1 r", "finite extent"},
           {"lattice sc 1\nregion r block 0 1e5 0 1e5 0 1e5\ncreate_box 1 r\ncreate_atoms 1 box", "1e+15 atoms"}});
  expect_errors(kLiquid, {{"replicate 9999 9999 9999", "the limit is"},
                          {"mass 2 1", "there is no atom type 2"},
                          {"pair_coeff 1 1 1", "takes `epsilon sigma [cutoff]`"},
                          {"fix 1 al nve", "there is no group `al`; use all"},
                          {"fix 1 all nve\nfix 1 all momentum 1 linear 1 1 1", "unfix 1"},
                          {"fix 1 all nve\nprint $(f_1)", "has no output"},
                          {"bond_style harmonic", "atom_style bond"},
                          {"dimension 2", "there is a box already"},
                          {"run 5\nrun 3 upto", "step 3 has passed"},
                          {"print $(x[999])", "there is no atom 999"}});
}

TEST_F(Language, ALaterFaultIsRefusedBeforeTheFirstRun) {
  write_file("part", "\nfix 1 all nvx");
  expect_errors(kLiquid + "variable n index 5 6\nrun 10\n",
                {{"dumb 1 all atom 1 d", "input:13: `dumb`"},
                 {"fix 1 all langevin $n $(2*v_n) 1 1 taly yes", "input:13: `taly`"},
                 {"label a\nrun $n\nnext n\njump SELF a\nthermo_style custom stpe", "input:17: `stpe`"},
                 {"if '$n > 5' then 'jump SELF b'\nrun 1\nlabel b\npair_style lj/cot 2", "input:16: `lj/cot`"},
                 {"print \"$(pee)\"", "input:13: `pee`"},
                 {"write_data out.${m}", "input:13: there is no variable `m`"},
                 {"variable file index part\ninclude ${file}", "part:2: `nvx`"},
                 {"jump part", "part:2: `nvx`"}});
  EXPECT_FALSE(contains(read_file("screen.txt"), "Loop time"));

  const std::string both = error_of("minimise\nrun 0\nunits lk");
  EXPECT_TRUE(contains(both, "input:1: "));
  EXPECT_TRUE(contains(both, "input:3: "));
}

TEST_F(Language, AValidScriptIsNeverRefused) {
  write_file("stale", "nonsense");
  write_file("defines", "variable style index fcc\nvariable rest string '0.8 origin 0 0 0'");
  for (const char* script : {
           "quit\nThese are notes.",
           "jump SELF end\nneb 0 0 1 1\nlabel end",
           "variable gpu index 0\nif ${gpu} then 'kspace_style pppm 1e-4'",
           "if 1 then 'jump SELF end'\nneb 0 0 1 1\nlabel end",
           "if 1 then quit\nneb 0 0 1 1",
           "jump SELF b\nlabel a\nquit\nlabel b\nif 1 then 'jump SELF a'\nnonsense",
           "variable unused equal label2type(atom,C)",
           "variable f index defines defines\ninclude $f\nlattice ${style} ${rest}",
           "print 'timestep 0.1' file stale\ninclude stale",
           "variable lo equal 5\nvariable i loop ${lo} 7\nvariable j loop 3 ${lo}",
           "variable c string thermo\nif 1 then 'variable c string timestep'\n$c 0.5",
           "variable v index 1\nnext v\nvariable v index lj\nunits $v",
           "variable i loop 2\nvariable x$i equal 1\nprint ${x1}",
           "variable n equal 3\nlattice sc 1 origin 0 0 $(1/v_n)\nthermo_modify format $n %.${n}f",
       }) {
    EXPECT_EQ(error_of(script), "") << script;
  }
  EXPECT_TRUE(contains(screen_of("if 0 then 'neb 0 0 1 1'"), "WARNING: this fails if it is reached: input:1: "));
}

TEST_F(Language, TheReferencePageIsCurrent) {
  EXPECT_TRUE(read_file(LOCKSTEP_SOURCE_DIR "/docs/commands.md").ends_with(script::command_reference()))
      << "replace the end of docs/commands.md with the output of `lockstep commands`";
}

}  // namespace
}  // namespace lockstep::test
