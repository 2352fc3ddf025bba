// Variables and their functions: against lmp, and against each other.
#include <fmt/core.h>

#include <array>
#include <cmath>
#include <random>

#include "lockstep/reduce/accumulator.hpp"
#include "lockstep/script/registry.hpp"
#include "lockstep/script/session.hpp"
#include "lockstep/script/words.hpp"
#include "same_bits.hpp"
#include "with_lmp.hpp"

namespace lockstep::test {
namespace {

using Texts = std::vector<std::string>;

const std::string kGroups = "atom_modify map array\n" + kLiquid + R"(
region ball sphere 1.1 1.1 1.1 1.6
group some id 3:200:3
group two id 1 7
group none id 9999
fix move all nve
)";

std::string print_each(const Texts& formulas) {
  std::string script;
  for (const std::string& formula : formulas) script += "print \"$(" + formula + ")\" append ${out} screen no\n";
  return script;
}

/// A run whose thermo rows hold the formulas.
std::string tabulate(const Texts& formulas, const std::string& run) {
  std::string script;
  std::string columns = "step";
  for (std::size_t index = 0; index < formulas.size(); ++index) {
    script += fmt::format("variable c{} equal \"{}\"\n", index, formulas[index]);
    columns += fmt::format(" v_c{}", index);
  }
  return script + "thermo_style custom " + columns + "\nthermo_modify format float %.15g\nthermo 1\nlog ${out}\n" +
         run + "\nlog none\n";
}

Texts group_formulas() {
  Texts formulas;
  for (const char* call : {"count(G", "mass(G", "ke(G", "gyration(G", "xcm(G,x", "xcm(G,z", "vcm(G,y", "fcm(G,x",
                           "angmom(G,x", "angmom(G,y", "torque(G,z", "omega(G,x", "omega(G,y", "omega(G,z",
                           "inertia(G,xx", "inertia(G,zz", "inertia(G,xy", "inertia(G,yz", "inertia(G,xz"}) {
    for (const char* group : {"some", "two", "none"}) formulas.push_back(replaced(call, "G", group) + ")");
    formulas.push_back(replaced(call, "G", "some") + ",ball)");
  }
  return formulas;
}

class VariablesWithLmp : public WithLmp {};

TEST_F(VariablesWithLmp, FunctionsGiveItsValues) {
  write_file("list", "# numbers\n1.5 ignored\n\n-2 # two\n7\n");
  write_file("sets", "2\n3 1.5\n1 -2\n\n# the next\n1\n2 4\n1\n3 9\n");
  expect_same_files(
      {print_each({"tan(1.2)", "asin(0.3)", "acos(-0.7)", "atan(12)", "atan2(-1,-2)", "round(-2.5)", "log(0.001)",
                   "random(1,3,4711)", "normal(1,2,5)", "normal(1,2,5)", "random(0,1,5)", "is_file(list)",
                   "is_file(absent)", "is_defined(variable,out)", "is_defined(group,some)", "is_available(fix,nve)"}),
       "variable f file list\nvariable third equal 1/3\nvariable short format third %.3f\nvariable i internal 2.5\n"
       "variable w world 4\nshell putenv LOCKSTEP_TEST=12\nvariable e getenv LOCKSTEP_TEST\n" +
           print_each({"v_f", "next(f)+10*next(f)", "v_f", "v_short", "v_i", "v_w", "v_e"}),
       kGroups + "variable which equal 7.5\nrun 20\n" + print_each(group_formulas()) +
           print_each({"bound(some,xmin,ball)", "bound(two,zmax,ball)", "is_active(pair_style,lj/cut)", "vx[v_which]"}),
       kGroups + tabulate({"ramp(1,3)", "vdisplace(1,2)", "swiggle(1,2,0.3)", "cwiggle(1,2,0.3)", "elaplong", "time"},
                          "run 4\nrun 5 start 2 stop 20"),
       kLiquid + tabulate({"stagger(10,3)", "logfreq(2,3,5)", "logfreq(1,1,2)", "logfreq2(2,3,4)", "logfreq2(2,7,3)",
                           "logfreq2(5,4,10)", "logfreq3(10,25,1000)", "logfreq3(1,30,70)", "stride(3,40,4)",
                           "stride2(2,44,5,9,14,2)", "stride2(0,60,10,20,33,4)", "stride2(5,50,7,5,26,7)"},
                          "run 60"),
       kGroups +
           "variable t equal temp\nfix one all vector 2 v_t\nfix both all vector 2 c_thermo_temp c_thermo_press[2]\n"
           "variable twice vector 2*f_one+f_both[2]*c_thermo_temp\nvariable tensor vector c_thermo_press/2\n"
           "variable more vector v_twice^2\nrun 6\nrun 4\n" +
           print_each({"sum(f_one)", "min(f_one)", "max(f_both[2])", "ave(v_twice)", "trap(f_one)", "slope(f_both[2])",
                       "f_one[3]", "f_both[4][2]", "v_more[2]"}),
       kGroups +
           "variable third equal 1/3\nvariable r atom random(0,1,77)*v_third+normal(x,2,5)\n"
           "variable m atom gmask(some)+2*rmask(ball)+4*grmask(some,ball)+mass*vx^2\nrun 0\n" +
           print_each({"v_r[1]", "v_r[200]", "v_m[1]", "v_m[3]", "v_m[6]", "v_m[198]"}),
       // Last, since lmp crashes after a `clear` with an atomfile variable.
       kGroups + "variable s atomfile sets\nvariable a atom v_s*2+id\n" + print_each({"v_s[3]", "v_a[1]"}) +
           "next s\n" + print_each({"v_s[3]", "v_a[2]"})},
      "", 1e-9);
}

TEST_P(SameBits, GroupFunctions) {
  expect_bits_of_reference("variable out string unused\n" + kGroups + tabulate(group_formulas(), "run 3"));
}

/// A session that a test can look into.
class Variables : public InScratchFolder {
 protected:
  void run(const Texts& commands) {
    for (const std::string& command : commands) script::parse_command(script::split_into_words(command))(session);
  }

  void make_liquid() {
    run({"lattice fcc 0.8", "region cell block 0 3 0 3 0 3", "create_box 1 cell", "create_atoms 1 box", "mass 1 2",
         "velocity all create 1 7", "region ball sphere 1 1 1 1.2", "group some id 1:100:3"});
  }

  Parameter parameter_of(const std::string& formula) {
    run({"variable p equal " + formula});
    return script::variable_parameter(session, "p");
  }

  std::string random_atom_formula(int depth) {
    const auto any = [&](const Texts& texts) { return texts[random_() % texts.size()]; };
    if (depth == 0)
      return any({"vx", "vy", "vz", "type", "mass", "0.5", "2", "step", "lx", "gmask(some)", "rmask(ball)"});
    std::string form = any({"(A+B)", "(A-B)", "(A*B)", "(A/(1+abs(B)))", "(A<B)", "(A>=B)", "(A!=B)", "(A&&B)",
                            "(A||B)", "(A|^B)", "(!A+-B)", "(A^3*B^0)", "((1+A^2)^-2+B)", "(sign(A)*B)",
                            "(ternary(A>0,vy,vx)+B)", "(round(A)+B)", "(sqrt(abs(A))+B)"});
    form = replaced(form, "A", random_atom_formula(depth - 1));
    return replaced(form, "B", random_atom_formula(depth - 1));
  }

  script::Session session{on_cpu()};

 private:
  std::mt19937 random_{31};
};

TEST_F(Variables, AParameterKnowsWhatItReads) {
  make_liquid();
  run({"variable half equal lx/2", "variable n index 3", "variable late equal step>10"});
  for (const char* formula : {"2*PI", "v_half+v_n*dt", "vol/atoms", "1/count(some)"}) {
    EXPECT_FALSE(parameter_of(formula).varies()) << formula;
  }
  for (const char* formula : {"ramp(1,2)", "v_late*v_half", "swiggle(0,1,time+1)", "elapsed"}) {
    EXPECT_TRUE(parameter_of(formula).varies() && !parameter_of(formula).reads_state) << formula;
  }
  for (const char* formula : {"temp", "x[1]", "xcm(some,x)", "count(all,ball)", "random(0,1,5)", "c_thermo_temp"}) {
    EXPECT_TRUE(parameter_of(formula).reads_state) << formula;
  }
  EXPECT_EQ(parameter_of("v_late*step+time").value(200), 201);
  EXPECT_EQ(parameter_of("v_late*step+time").value(0), 0);
}

TEST_F(Variables, AFormulaOverAtomsSumsToTheValuesOfTheHost) {
  make_liquid();
  for (int trial = 0; trial < 150; ++trial) {
    const std::string text = random_atom_formula(2);
    run({"variable a atom " + text});
    reduce::Accumulator expected{};
    for (const double value : script::variable_per_atom(session, "a")) expected.add(value);
    const std::vector formulas{script::variable_formula(session, "a").value_or(std::nan(""))};
    ASSERT_NEAR(session.workspace.simulation.sum({}, formulas)[0], expected.round(),
                1e-11 * (1 + std::abs(expected.round())))
        << text;
  }
}

TEST_F(Variables, WhatAllAtomsShareIsOneTerm) {
  make_liquid();
  run({"variable a atom x*(cos(step*dt)+xcm(all,x)/2)", "variable u atom 2*step", "variable r atom x+random(0,1,5)"});
  EXPECT_EQ(script::variable_formula(session, "a").value_or(0.0).size(), 3);
  EXPECT_TRUE(script::variable_formula(session, "u").value_or(AtomProperty::x).is_uniform());
  EXPECT_FALSE(script::variable_formula(session, "r"));
}

TEST_F(Variables, NewerSpellingsHaveTheirDocumentedValues) {
  make_liquid();
  run({"variable l vector '[3, -1,2.5]'", "variable up vector sort(v_l)", "variable down vector rsort(v_l)*2",
       "variable safe atom ternary(x>0,1/x,7)", "variable tensor vector c_thermo_temp"});
  EXPECT_EQ(session.expand("${l} ${up} ${down}"), "[3,-1,2.5] [-1,2.5,3] [6,5,-2]");
  EXPECT_EQ(session.evaluate("v_safe[1]"), 7);
  EXPECT_EQ(session.evaluate("sign(-3)+10*sign(0)+ternary(0,1/0,100)"), 109);
  EXPECT_EQ(session.evaluate("extract_setting(dimension)+extract_setting(ntypes)"), 4);
  EXPECT_EQ(session.evaluate("v_tensor[2]"), session.evaluate("c_thermo_temp[2]"));
}

TEST_F(Variables, FaultsSayWhatToDo) {
  write_file("short", "3\n1 2\n");
  const std::vector<std::array<const char*, 2>> cases{
      {"print $(ramp(1))", "takes 2 arguments, not 1"},
      {"print $(xcm(all))", "xcm(GROUP,x|y|z[,REGION])"},
      {"print $(xcm(all,w))", "`w` is not a supported argument of `xcm`"},
      {"print $(sum(2))", "takes one vector"},
      {"print $(gmask(all))", "belongs in a variable of style atom"},
      {"print $(stagger(1,2))", "needs x > y > 0"},
      {"print $(random(0,1,0))", "seed"},
      {"print $(asin(2))", "asin(2) has no finite value"},
      {"variable a atom x\nprint $a", "is a value for each atom"},
      {"variable a atom 1/x\nprint $(v_a[2])", "in variable `a`: 1 / 0 has no finite value"},
      {"variable a vector 2\nprint $a", "names no vector"},
      {"variable a vector [1,2]\nprint $(v_a[3])", "above the last"},
      {"variable a vector [1,2]\nvariable b vector [1]\nvariable c vector v_a+v_b\nprint $c", "2 and 1 elements"},
      {"variable a vector v_b*sum(v_a)\nvariable b vector [1]\nprint $a", "depend on itself"},
      {"variable a format a %f\nprint $a", "depend on itself"},
      {"variable a atomfile short", "needs 3 lines"},
      {"variable a python f", "`python` is not a supported variable style"},
      {"variable a world 1 2", "one partition"},
  };
  for (const auto& [script, message] : cases) EXPECT_TRUE(contains(error_of(kLiquid + script), message)) << script;
}

}  // namespace
}  // namespace lockstep::test
