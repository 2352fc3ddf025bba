// Runs that blow up: the message, and the state that is saved.
#include <algorithm>
#include <filesystem>
#include <regex>

#include "lockstep/numerics/error.hpp"
#include "same_bits.hpp"

namespace lockstep::test {
namespace {

struct Explosion {
  std::string commands;
  std::string cause;
  bool is_repeatable = true;  ///< so that the step before the fault can be had
};

const std::string kRising = "variable rising equal 1+exp(step/4)\n";

const std::vector<Explosion> kExplosions{
    {"fix move all nve\ntimestep 0.04", "the time step is too long"},
    {"fix move all nve\nset atom 1 x 0.8 y 0.8 z 0.02", "atoms overlap at the start"},
    {kRising + "fix move all nve\nfix bath all langevin v_rising 1 0.1 7", "the time step is too long"},
    {"fix move all npt temp 1 1 0.5 iso 1 1 0.01\ntimestep 0.02", "Likely cause"},
    {"pair_style dpd 1 1.5 7\npair_coeff * * 25 400\nfix move all nve\ntimestep 0.02", "half a box"},
    {"fix move all nvt temp 1 1 1\nfix box all deform 1 x erate -0.99", "the largest force"},
    {kRising + "fix move all nve\nfix grow all adapt 1 pair lj/cut epsilon 1 1 v_rising", "half a box"},
    {"variable f atom exp(40*step*(id==9))\ngroup moving id > 9\nfix move moving nve\n"
     "fix push all addforce v_f 0 0",
     "atom 9 gets a force that is not finite from its variable at step 18"},
    {"change_box all boundary p p f z delta -0.3 0 units box\nfix move all nve", "is lost at step"},
    {kRising + "fix move all nve\nfix bath all langevin v_rising 1 0.1 7\nfix swap all viscosity 7 x z 4", "half a box",
     false},
};

std::string blow_up_of(const std::string& script, const Options& options) {
  try {
    script::Interpreter(options).run_text(script);
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

/// The number after the first match, or -1.
int number_after(const std::string& text, const std::string& pattern) {
  std::smatch match;
  return std::regex_search(text, match, std::regex(pattern + " ([0-9]+)")) ? std::stoi(match[1]) : -1;
}

TEST_P(SameBits, BlowUpsNameTheFirstBadStepAndSaveTheOneBefore) {
  const Options& options = GetParam().options;
  Options reference = on_cpu(options.precision);
  reference.device = Device::reference;
  for (const Explosion& explosion : kExplosions) {
    const std::string start = kLiquid + explosion.commands + '\n';
    const std::string message = blow_up_of(start + "run 200", options);
    SCOPED_TRACE(explosion.commands + '\n' + message);
    EXPECT_TRUE(contains(message, explosion.cause));
    EXPECT_TRUE(contains(message, "\n    run 200"));
    const int bad = number_after(message, "at step");
    const int good = number_after(message, "of step");
    ASSERT_GE(good, 0);
    const std::string saved = "read_restart blowup." + std::to_string(good) + ".restart\n";
    const std::string until = start + "run " + std::to_string(good) + " start 0 stop 200";
    EXPECT_EQ(hash_after(saved, options), hash_after(until, options));
    EXPECT_EQ(blow_up_of(saved + "fix move all nve/limit 0.0001\ntimestep 1e-9\nrun 2", options), "");
    if (!explosion.is_repeatable) {
      EXPECT_LT(good, bad);
      continue;
    }
    EXPECT_EQ(good, bad - 1);
    EXPECT_EQ(blow_up_of(start + "run 200", reference), message);
  }
}

TEST_P(SameBits, ABoxThatLeapsIsNoBlowUp) {
  for (const std::string deform : {"10 x final 20 30 units box", "1 y variable v_leap v_still"}) {
    const std::string start = kLiquid +
                              "variable leap equal 20+99*(step<7)\nvariable still equal 0\nfix move all nve\n" +
                              "fix box all deform " + deform + '\n';
    EXPECT_EQ(hash_after(start + "run 20", GetParam().options),
              hash_after(start + "thermo 1\nrun 20", GetParam().options));
  }
}

using BlowUps = InScratchFolder;

TEST_F(BlowUps, OutputDoesNotChangeTheStepAndHoldsNoNan) {
  for (const Explosion& explosion : kExplosions) {
    const std::string start = kLiquid + explosion.commands + '\n';
    const std::string message = error_of(start + "thermo 1\ndump d all custom 1 a.dump id x vx fx\nrun 200");
    EXPECT_EQ(number_after(message, "at step"), number_after(error_of(start + "run 200"), "at step")) << message;
    for (const char* const word : {"nan", "inf"}) EXPECT_FALSE(contains(read_file("a.dump"), word)) << message;
  }
}

TEST_F(BlowUps, ABadForceOnARestingAtomStopsTheRunWithin100Steps) {
  const std::string message =
      error_of(kLiquid +
               "variable f atom exp(40*step*(id==9))\ngroup moving id > 9\nfix move moving nve\n"
               "fix push all addforce v_f 0 0\nfix trace all print 33 alive file steps.txt screen no\nrun 5000");
  EXPECT_EQ(number_after(message, "at step"), 18) << message;
  EXPECT_LE(std::ranges::count(read_file("steps.txt"), '\n'), 5);  // the title, and steps 0 to 99
}

TEST_F(BlowUps, ALaterRunSavesItsOwnLastStep) {
  const std::string message = error_of(kLiquid + "fix move all nve\nrun 30\ntimestep 0.04\nrun 1000");
  EXPECT_GT(number_after(message, "at step"), 31);
  EXPECT_EQ(number_after(message, "of step"), number_after(message, "at step") - 1);
}

TEST_F(BlowUps, NothingIsSavedOfARunThatCannotStart) {
  EXPECT_TRUE(contains(blow_up_of(kLiquid + "set atom 1*2 x 1 y 1 z 1\nrun 10", on_cpu()), "it overlaps atom 2"));
  EXPECT_TRUE(std::filesystem::is_empty("."));
}

TEST_F(BlowUps, AMinimisationSavesItsStart) {
  const std::string start =
      kLiquid + "variable f atom (id==9)*exp(300*step*(1+0*x))\nfix push all addforce v_f 0 0 energy v_f\n";
  const std::string message = error_of(start + "min_style fire\nminimize 0 0 50 500");
  EXPECT_TRUE(contains(message, "blowup.0.restart"));
  EXPECT_EQ(error_of("read_restart blowup.0.restart\nrun 0"), "");
}

}  // namespace
}  // namespace lockstep::test
