// The computes of where a group is, and of how it has moved since they were defined.
#include <cmath>
#include <utility>

#include "lockstep/script/checkpoint/archive.hpp"
#include "lockstep/script/computes/atom_sums.hpp"
#include "lockstep/script/computes/kept_columns.hpp"
#include "lockstep/script/computes/per_atom.hpp"
#include "lockstep/script/computes/per_state.hpp"
#include "lockstep/script/computes/styles.hpp"
#include "lockstep/script/computes/temperature.hpp"
#include "lockstep/script/reactions/newcomers.hpp"

namespace lockstep::script {
namespace {

/// A compute of a vector with a fixed size.
class VectorCompute : public Compute, public PerState<std::vector<double>> {
 public:
  VectorCompute(Identity identity, std::size_t size) : Compute(std::move(identity)), size_(size) {}

  Offer offer() const override { return {.vector = true}; }
  std::size_t vector_size(Session& /*session*/) final { return size_; }
  std::vector<double> vector(Session& session) final {
    return once(session, [&] { return measure(session); });
  }

 private:
  virtual std::vector<double> measure(Session& session) = 0;

  std::size_t size_;
};

class CentreOfMass final : public VectorCompute {
 public:
  explicit CentreOfMass(Identity identity) : VectorCompute(std::move(identity), 3) {}

 private:
  std::vector<double> measure(Session& session) override {
    return mass_centre(session, {group()}, AtomProperty::unwrapped_x);
  }
};

class Gyration final : public VectorCompute {
 public:
  explicit Gyration(Identity identity) : VectorCompute(std::move(identity), kTensorAxes.size()) {}

  Offer offer() const override { return {.scalar = true, .vector = true}; }
  double scalar(Session& session) override {
    const std::vector<double> tensor = vector(session);
    return std::sqrt(tensor[0] + tensor[1] + tensor[2]);
  }

 private:
  std::vector<double> measure(Session& session) override {
    const Formulas arm = unwrapped_positions(session, group(), true);
    Formulas products;
    for (const auto [row, column] : kTensorAxes) products.push_back(arm[row] * arm[column]);
    return weighted_means(session, {group()}, AtomProperty::mass, products);
  }
};

/// The mean along each axis, and their sum, of a term that relates each atom's vector to the one at the start.
class Correlation : public VectorCompute, public KeepsOrigins {
 public:
  explicit Correlation(const Identity& identity) : VectorCompute(identity, 4), origins_(identity, 3) {}

  void take_origins(Session& session) final {
    if (!origins_.are_complete(session)) origins_.complete(session, present(session));
  }
  void begin(Session& session) final { take_origins(session); }
  void remove(Session& session) final { origins_.remove(session); }

 protected:
  const KeptColumns& origins() const { return origins_; }

 private:
  virtual Formulas present(Session& session) const = 0;
  virtual void update_origins(Session& /*session*/, const Formulas& /*now*/) {}
  virtual AtomFormula term(const AtomFormula& now, const AtomFormula& origin) const = 0;

  std::vector<double> measure(Session& session) final {
    take_origins(session);
    Formulas terms = present(session);
    update_origins(session, terms);
    for (int axis = 0; axis < 3; ++axis) terms[axis] = term(terms[axis], origins_[axis]);
    std::vector<double> means = weighted_means(session, {group()}, 1.0, terms);
    means.push_back(means[0] + means[1] + means[2]);
    return means;
  }

  KeptColumns origins_;
};

struct DisplacementOptions {
  bool is_centred = false;
  bool from_average = false;
};

class MeanSquaredDisplacement final : public Correlation {
 public:
  MeanSquaredDisplacement(const Identity& identity, DisplacementOptions options)
      : Correlation(identity), options_(options) {}

  void archive_state(Session& /*session*/, Archive& archive) override {
    archive("samples", samples_)("averaged_step", averaged_step_);
  }

 private:
  Formulas present(Session& session) const override {
    return unwrapped_positions(session, group(), options_.is_centred);
  }

  AtomFormula term(const AtomFormula& now, const AtomFormula& origin) const override {
    return (now - origin) * (now - origin);
  }

  void update_origins(Session& session, const Formulas& now) override {
    // A step counts once, however often it is printed.
    const std::int64_t step = session.workspace.simulation.step();
    if (!options_.from_average || std::exchange(averaged_step_, step) == step) return;
    for (int axis = 0; axis < 3; ++axis)
      origins().set(session, axis, AtomValues((origins()[axis] * samples_ + now[axis]) / (samples_ + 1)).list(session));
    ++samples_;
  }

  DisplacementOptions options_;
  double samples_ = 1;
  std::int64_t averaged_step_ = -1;
};

class VelocityCorrelation final : public Correlation {
 public:
  using Correlation::Correlation;

 private:
  Formulas present(Session& /*session*/) const override { return along_axes(AtomProperty::vx); }
  AtomFormula term(const AtomFormula& now, const AtomFormula& origin) const override { return now * origin; }
};

class AtomDisplacement final : public PerAtomCompute, public Participant, public KeepsOrigins {
 public:
  explicit AtomDisplacement(const Identity& identity) : PerAtomCompute(identity), origins_(identity, 3) {}

  Offer offer() const override { return {.atom_columns = 4}; }
  void take_origins(Session& session) override {
    if (!origins_.are_complete(session)) origins_.complete(session, along_axes(AtomProperty::unwrapped_x));
  }
  void prepare(Session& session) override { take_origins(session); }
  void remove(Session& session) override { origins_.remove(session); }

 private:
  AtomValues values(Session& session, std::size_t index) override {
    take_origins(session);
    Formulas shift = along_axes(AtomProperty::unwrapped_x);
    for (int axis = 0; axis < 3; ++axis) shift[axis] = shift[axis] - origins_[axis];
    return index < 3 ? shift[index] : root_of(shift[0] * shift[0] + shift[1] * shift[1] + shift[2] * shift[2]);
  }

  KeptColumns origins_;
};

template <class Made>
ComputeMaker parse_plain(Arguments& /*arguments*/) {
  return [](Session& /*session*/, Identity identity) { return std::make_shared<Made>(std::move(identity)); };
}

/// For the computes that take their origins when they are defined.
template <class Made, class... Settings>
ComputeMaker starting_now(const Settings&... settings) {
  return [=](Session& session, const Identity& identity) {
    auto made = std::make_shared<Made>(identity, settings...);
    made->take_origins(session);
    return made;
  };
}

ComputeMaker parse_msd(Arguments& arguments) {
  DisplacementOptions options;
  while (!arguments.empty()) {
    const std::string_view keyword = arguments.keyword({"com", "average"});
    (keyword == "com" ? options.is_centred : options.from_average) = arguments.yes_or_no(keyword);
  }
  return starting_now<MeanSquaredDisplacement>(options);
}

ComputeMaker parse_vacf(Arguments& /*arguments*/) { return starting_now<VelocityCorrelation>(); }

ComputeMaker parse_displace_atom(Arguments& /*arguments*/) { return starting_now<AtomDisplacement>(); }

}  // namespace

std::vector<ComputeSyntax> motion_styles() {
  return {{"com", "", parse_plain<CentreOfMass>},
          {"gyration", "", parse_plain<Gyration>},
          {"msd", "[com yes|no] [average yes|no]", parse_msd},
          {"vacf", "", parse_vacf},
          {"displace/atom", "", parse_displace_atom}};
}

}  // namespace lockstep::script
