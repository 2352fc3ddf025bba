#include "lockstep/script/session.hpp"

#include "lockstep/io/number_format.hpp"
#include "lockstep/script/formulas/binding.hpp"
#include "lockstep/script/words.hpp"

namespace lockstep::script {
namespace {

/// While it lives, variables that the fixes read ask for no forces, and draw numbers that a run will draw again.
class ProvisionalSetUp {
 public:
  explicit ProvisionalSetUp(Session& session) : session_(session), random_(session.variables.random) {
    session.workspace.progress.is_active = true;
  }
  ProvisionalSetUp(const ProvisionalSetUp&) = delete;
  ProvisionalSetUp& operator=(const ProvisionalSetUp&) = delete;
  ~ProvisionalSetUp() {
    session_.workspace.progress.is_active = false;
    session_.variables.random = random_;
  }

 private:
  Session& session_;
  RandomStreams random_;
};

}  // namespace

double Session::evaluate(std::string_view formula) {
  return bind_formula(*this, Formula(formula)).number(workspace.simulation.step());
}

std::string Session::expand(std::string_view text) {
  return substitute(
      text, {.variable = [this](std::string_view name) { return variable_text(*this, name); },
             .formula = [this](std::string_view formula,
                               std::string_view format) { return io::NumberFormat(format)(evaluate(formula)); }});
}

void Session::report_engine_warnings() {
  for (const std::string& warning : workspace.simulation.take_warnings()) log.warn(warning);
}

void Session::ensure_forces() {
  workspace.require_box();
  if (workspace.simulation.has_forces()) return;
  if (workspace.progress.is_active) {
    throw Error(
        "a fix reads its variables before the forces of a step are known, so they cannot use forces, `pe`, `press` "
        "or the output of a fix that acts at each step; take the last step's value from `fix ave/time 1 1 1`");
  }
  const ProvisionalSetUp set_up(*this);
  for (const auto& fix : workspace.fixes) fix->bind(*this);
  workspace.simulation.begin_run(workspace.simulation.step(), workspace.simulation.step());
  workspace.forces_are_provisional = true;
}

void Session::reset_step(std::int64_t step) {
  if (step == workspace.simulation.step()) return;
  workspace.reset_step(step);
  for (const auto& fix : workspace.fixes) fix->step_was_reset(*this);
  workspace.outputs.step_was_reset(*this);
}

}  // namespace lockstep::script
