// fix ave/atom and store/state.
#include <algorithm>
#include <functional>
#include <utility>

#include "lockstep/io/atom_columns.hpp"
#include "lockstep/script/averages/sampling.hpp"
#include "lockstep/script/averages/styles.hpp"
#include "lockstep/script/checkpoint/archive.hpp"
#include "lockstep/script/computes/atom_sums.hpp"
#include "lockstep/script/computes/kept_columns.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

/// A fix that offers one kept column for each input. More columns may follow those.
template <class Base>
class ColumnsFix : public Base {
 public:
  template <class... Rest>
  ColumnsFix(Inputs inputs, std::size_t columns_per_input, const Identity& identity, const Rest&... rest)
      : Base(identity, rest...), inputs_(std::move(inputs)), kept_(identity, columns_per_input * inputs_.size()) {}

  Offer offer() const final { return per_atom_offer(inputs_.size()); }
  std::vector<double> per_atom(Session& session, int column) final {
    return kept_.list(session, index_of_column(column));
  }
  std::optional<AtomFormula> atom_formula(Session& /*session*/, int column) final {
    return kept_[index_of_column(column)];
  }
  void remove(Session& session) final { kept_.remove(session); }

  void prepare(Session& session) final {
    for (const Input& input : inputs_) input.require_per_atom(session);
  }

 protected:
  const Inputs& inputs() const { return inputs_; }
  const KeptColumns& kept() const { return kept_; }

  std::vector<double> for_group(Session& session, const AtomValues& values) const {
    return only_for(session, {this->group()}, values.list(session));
  }

 private:
  Inputs inputs_;
  KeptColumns kept_;
};

/// The sums follow the results among its columns.
class AtomAverage final : public ColumnsFix<SamplingFix> {
 public:
  AtomAverage(const Identity& identity, const Sampling& sampling, const Inputs& inputs, Session& session)
      : ColumnsFix(inputs, 2, identity, sampling, session) {
    for (std::size_t column = 0; column < 2 * inputs.size(); ++column) kept().set(session, column, {});
  }

 private:
  void sample(Session& session, bool is_first) override {
    for (std::size_t input = 0; input < inputs().size(); ++input) {
      const std::size_t column = inputs().size() + input;
      std::vector<double> sums = for_group(session, inputs()[input].per_atom(session, group()));
      if (!is_first) std::ranges::transform(kept().list(session, column), sums, sums.begin(), std::plus{});
      kept().set(session, column, std::move(sums));
    }
  }

  void conclude(Session& session) override {
    for (std::size_t input = 0; input < inputs().size(); ++input) {
      std::vector<double> means = kept().list(session, inputs().size() + input);
      for (double& mean : means) mean /= repeat();
      kept().set(session, input, std::move(means));
    }
  }
};

class StoredState final : public ColumnsFix<ScriptFix> {
 public:
  StoredState(const Identity& identity, std::int64_t every, const Inputs& inputs, bool is_centred, Session& session)
      : ColumnsFix(inputs, 1, identity), every_(every), is_centred_(is_centred) {
    if (kept().exist(session)) return;  // a restart file brought them
    store(session, [](const Input& input) { return !input.property.empty(); });
    for (std::size_t input = 0; input < inputs.size(); ++input) {
      if (inputs[input].property.empty()) kept().set(session, input, {});
    }
    awaits_references_ = true;
  }

  void begin(Session& session) override {
    if (std::exchange(awaits_references_, false))
      store(session, [](const Input& input) { return input.property.empty(); });
  }

  std::int64_t next_step(Session& session, std::int64_t step) override {
    return every_ == 0 || session.workspace.progress.is_minimizing ? kNever : next_multiple(step, every_);
  }

  void act(Session& session) override {
    store(session, [](const Input& /*input*/) { return true; });
  }

  void archive_state(Session& /*session*/, Archive& archive) override {
    archive("awaits_references", awaits_references_);
  }

 private:
  void store(Session& session, bool (*is_due)(const Input&)) {
    // All are read before any is written, so that a fault changes nothing.
    std::vector<std::pair<std::size_t, std::vector<double>>> lists;
    for (std::size_t index = 0; index < inputs().size(); ++index) {
      const Input& input = inputs()[index];
      if (!is_due(input)) continue;
      AtomValues values = input.per_atom(session, group());
      if (const std::string& name = input.property; is_centred_ && (name == "xu" || name == "yu" || name == "zu")) {
        const double centre = mass_centre(session, {group()}, AtomProperty::unwrapped_x)[name[0] - 'x'];
        values = values.mapped([&](const auto& position) { return position - centre; });
      }
      lists.emplace_back(index, for_group(session, values));
    }
    for (auto& [index, list] : lists) kept().set(session, index, std::move(list));
  }

  std::int64_t every_;
  bool is_centred_;
  bool awaits_references_ = false;
};

FixMaker parse_ave_atom(Arguments& arguments) {
  const Sampling sampling = Sampling::parse(arguments);
  return [=, inputs = parse_inputs(arguments, motion_properties())](Session& session, const Identity& identity) {
    return std::make_shared<AtomAverage>(identity, sampling, spread_per_atom(session, inputs), session);
  };
}

FixMaker parse_store_state(Arguments& arguments) {
  const std::int64_t every = arguments.steps("the number of steps between updates");
  const Inputs inputs = parse_inputs(arguments, names_in(io::atom_columns()));
  const bool is_centred = arguments.accept("com") && arguments.yes_or_no("com");
  return [=](Session& session, const Identity& identity) {
    return std::make_shared<StoredState>(identity, every, spread_per_atom(session, inputs), is_centred, session);
  };
}

}  // namespace

std::vector<FixSyntax> per_atom_fix_styles() {
  return {{"ave/atom", "EVERY REPEAT FREQUENCY VALUE...", parse_ave_atom},
          {"store/state", "EVERY VALUE... [com yes|no]", parse_store_state}};
}

}  // namespace lockstep::script
