#include "lockstep/engine/inputs.hpp"

#include <span>

namespace lockstep {

void fill_force_inputs(Plan& plan, std::int64_t step, bool reading_state) {
  for (const Plan::Input& input : plan.inputs) {
    if (input.is_on_forces && input.parameter.reads_state == reading_state)
      plan.steps.cells[input.cell] = input.parameter.at(step);
  }
}

std::vector<double> force_inputs(const Plan& plan, bool reading_state) {
  std::vector<double> values;
  for (const Plan::Input& input : plan.inputs) {
    if (input.is_on_forces && input.parameter.reads_state == reading_state)
      values.push_back(plan.steps.cells[input.cell]);
  }
  return values;
}

void keep_force_inputs(Plan& plan, const std::vector<double>& values, bool reading_state) {
  auto next = values.begin();
  for (const Plan::Input& input : plan.inputs) {
    if (input.is_on_forces && input.parameter.reads_state == reading_state && next != values.end())
      plan.steps.cells[input.cell] = *next++;
  }
}

std::unique_ptr<Storage> schedule_inputs(Plan& plan, const PassSequence& sequence, Backend& backend) {
  const std::int64_t first = sequence.clock().step;
  const std::int64_t last = sequence.last_step();
  std::vector<double> values;
  for (const Plan::Input& input : plan.inputs) {
    for (std::int64_t step = first; step <= last && !input.parameter.reads_state; ++step) {
      const bool is_used = input.begins_step ? step < last : step > first || sequence.needs_forces();
      const bool is_closing = input.closes_step && first == last;
      values.push_back(is_used || is_closing ? input.parameter.at(step + (input.begins_step ? 1 : 0)) : 0);
    }
  }
  if (values.empty()) return nullptr;
  std::unique_ptr<Storage> storage = backend.keep(std::as_bytes(std::span(values)));
  const auto* next = reinterpret_cast<const double*>(storage->address());
  for (const Plan::Input& input : plan.inputs) {
    if (input.parameter.reads_state) continue;
    auto& feed = plan.steps.operations[input.feed].as<operation::Feed>();
    feed.values = next;
    feed.first_step = first;
    next += last - first + 1;
  }
  return storage;
}

void read_state_inputs(Plan& plan, const PassSequence& sequence) {
  for (const Plan::Input& input : plan.inputs) {
    if (!input.parameter.reads_state || input.begins_step == sequence.needs_forces()) continue;
    plan.steps.cells[input.cell] = input.parameter.at(sequence.clock().step + (input.begins_step ? 1 : 0));
  }
}

}  // namespace lockstep
