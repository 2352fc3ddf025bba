#pragma once

// The computes and fixes of a script, as the rest of the script sees them.

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/engine/atom_formula.hpp"
#include "lockstep/script/arguments.hpp"

namespace lockstep::script {

class Archive;
struct Session;

inline constexpr std::int64_t kNever = std::numeric_limits<std::int64_t>::max();

/// The first multiple of `every` after `step`.
inline std::int64_t next_multiple(std::int64_t step, std::int64_t every) { return (step / every + 1) * every; }

/// Something that acts at some steps of a run, a minimisation or a rerun.
class Participant {
 public:
  virtual ~Participant() = default;

  /// Before the forces of the first step. Workspace::progress describes the run already.
  virtual void prepare(Session& /*session*/) {}

  /// Once they are known, and before the first output.
  virtual void begin(Session& /*session*/) {}

  /// The first step after `step` at which it acts.
  virtual std::int64_t next_step(Session& /*session*/, std::int64_t /*step*/) { return kNever; }

  /// At the end of that step.
  virtual void act(Session& /*session*/) {}

  virtual void end(Session& /*session*/) {}

  /// After `reset_timestep`.
  virtual void step_was_reset(Session& /*session*/) {}
};

/// What `c_ID` or `f_ID` can stand for.
struct Offer {
  bool scalar = false;
  bool vector = false;
  bool length_may_change = false;  ///< of that vector, with the atoms or with time
  int array_columns = 0;
  bool atom_vector = false;
  int atom_columns = 0;  ///< of an array with a row for each atom
};

/// A global array, by columns.
using Columns = std::vector<std::vector<double>>;

struct Identity {
  std::string id;
  std::string style;
  GroupMask group = kGroupAll;
  std::string arguments = {};  ///< in one spelling, so that equal settings give equal text
};

/// Each function is called only for what offer() lists, and gives the value at the current step, not normalised.
class Producer {
 public:
  explicit Producer(Identity identity) : identity_(std::move(identity)) {}
  Producer(const Producer&) = delete;
  Producer& operator=(const Producer&) = delete;
  virtual ~Producer() = default;

  const Identity& identity() const { return identity_; }
  const std::string& id() const { return identity_.id; }
  GroupMask group() const { return identity_.group; }

  virtual Offer offer() const { return {}; }
  virtual double scalar(Session& /*session*/) { return 0; }
  virtual std::vector<double> vector(Session& /*session*/) { return {}; }
  virtual Columns array(Session& /*session*/) { return {}; }

  /// In id order. Column 0 is the atom vector, and 1 the first of the array.
  virtual std::vector<double> per_atom(Session& /*session*/, int /*column*/) { return {}; }

  /// The same as a formula, if it is one. It can then be used where the atoms are.
  virtual std::optional<AtomFormula> atom_formula(Session& /*session*/, int /*column*/) { return std::nullopt; }

  /// For `[*]`. Override it if vector() cannot be called before a run.
  virtual std::size_t vector_size(Session& session) { return vector(session).size(); }

  /// Whether thermo output divides a value by the number of atoms. Element 0 is the scalar.
  virtual bool is_extensive(std::size_t /*element*/) const { return false; }

  /// Saves or loads all that it has gathered since it was defined. It is loaded into one that is newly defined.
  virtual void archive_state(Session& /*session*/, Archive& /*archive*/) {}

  /// Before it is discarded.
  virtual void remove(Session& /*session*/) {}

 private:
  Identity identity_;
};

class Compute : public Producer {
 public:
  using Producer::Producer;

  /// Set by the styles that measure a temperature. Their vector is the kinetic tensor.
  virtual std::optional<Thermometer> thermometer(Session& /*session*/) const { return std::nullopt; }

  /// Makes a pressure take its kinetic part from another compute.
  virtual void use_temperature(const std::string& /*compute_id*/) {}
};

/// One keyword of `fix_modify`, with its value.
struct FixSetting {
  std::string keyword;
  std::string value;
};

class ScriptFix : public Producer, public Participant {
 public:
  using Producer::Producer;

  /// Before any forces are computed. It hands the simulation what the fix does, with the variables as they are now.
  virtual void bind(Session& /*session*/) {}

  /// Before a fix of the same id and style takes its place.
  virtual void make_way(Session& session) { remove(session); }

  /// Whether it changes the size or the shape of the box during a run or a minimisation.
  virtual bool moves_box() const { return false; }

  /// Returns false if the style has no such setting.
  virtual bool modify(Session& /*session*/, const FixSetting& /*setting*/) { return false; }
};

/// `parse` sees only the words after the style. What it returns makes the compute or fix when the command runs.
template <class Made>
struct StyleSyntax {
  using Maker = std::function<std::shared_ptr<Made>(Session&, Identity)>;

  std::string_view name;
  std::string_view syntax;
  Maker (*parse)(Arguments&) = nullptr;
};

using ComputeSyntax = StyleSyntax<Compute>;
using FixSyntax = StyleSyntax<ScriptFix>;
using ComputeMaker = ComputeSyntax::Maker;
using FixMaker = FixSyntax::Maker;

}  // namespace lockstep::script
