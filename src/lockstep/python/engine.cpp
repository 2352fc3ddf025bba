// An interpreter that Python can share between threads and callbacks.
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "lockstep/model/box_changes.hpp"
#include "lockstep/python/arrays.hpp"
#include "lockstep/python/bindings.hpp"
#include "lockstep/python/loading.hpp"
#include "lockstep/python/watch.hpp"
#include "lockstep/script/interpreter.hpp"
#include "lockstep/script/quantities.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::python {
namespace {

using script::Session;
using Numbers = nb::ndarray<const double, nb::c_contig, nb::device::cpu>;

std::span<const double> span_of(const Numbers& numbers) { return {numbers.data(), numbers.size()}; }

std::string string_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

nb::ndarray<nb::numpy, double> to_numpy(Matrix matrix) {
  auto* const values = new std::vector<double>(std::move(matrix.values));
  const nb::capsule owner(values, [](void* kept) noexcept { delete static_cast<std::vector<double>*>(kept); });
  if (matrix.columns == 0) return {values->data(), {values->size()}, owner};
  return {values->data(), {values->size() / matrix.columns, matrix.columns}, owner};
}

/// Gives a variable a value for as long as it lives.
template <class T>
class Temporary {
 public:
  Temporary(T& variable, T value) : variable_(variable), before_(std::exchange(variable, std::move(value))) {}
  Temporary(const Temporary&) = delete;
  Temporary& operator=(const Temporary&) = delete;
  ~Temporary() { variable_ = std::move(before_); }

 private:
  T& variable_;
  T before_;
};

/// The GIL guards its members. The work itself is done without it.
class Engine {
 public:
  Engine(const script::Settings& settings, bool keeps_rows)
      : interpreter_(settings), watch_(interpreter_->session().workspace.progress, keeps_rows) {
    interpreter_->session().observer = &watch_;
    interpreter_->session().log.on_warning = [this](std::string_view text) { warnings_.emplace_back(text); };
  }

  /// Also allowed in a pause, on its thread.
  template <class Work>
  auto read(const Work& work) {
    if (!interpreter_) throw Error("the simulation is closed");
    if (state_ != State::idle && (state_ != State::paused || user_ != std::this_thread::get_id())) {
      throw Error("the simulation is in use by another thread; wait for that, or read from a callback");
    }
    user_ = std::this_thread::get_id();
    const Temporary turn(state_, State::busy);
    const nb::gil_scoped_release released;
    return work(interpreter_->session());
  }

  template <class Work>
  auto change(const Work& work) {
    if (state_ == State::paused && user_ == std::this_thread::get_id()) {
      throw Error("a callback may read the simulation, but not change or run it; do that between two runs");
    }
    return read(work);
  }

  std::optional<int> run(const nb::bytes& source, bool is_path, std::vector<std::int64_t> intervals,
                         const nb::callable& pause) {
    const std::string text = string_of(source);
    std::exception_ptr thrown;
    const std::optional<int> status = change([&](Session& session) {
      watch_.begin(std::move(intervals), [&](std::optional<std::int64_t> step) {
        const nb::gil_scoped_acquire held;
        if (!held) return true;
        const Temporary turn(state_, State::paused);
        // A formula that a callback evaluates must not use up numbers that the run would draw.
        const Temporary random(session.variables.random, session.variables.random);
        return nb::cast<bool>(pause(step));
      });
      try {
        is_path ? interpreter_->run_file(text) : interpreter_->run_text(text);
      } catch (const std::exception&) {
        watch_.end();
        throw;
      }
      thrown = watch_.end();
      return std::exchange(session.quit_status, {});
    });
    if (thrown) std::rethrow_exception(thrown);
    return status;
  }

  nb::list take_warnings() {
    nb::list texts;
    if (state_ == State::busy) return texts;
    for (const std::string& text : std::exchange(warnings_, {})) texts.append(to_text(text));
    return texts;
  }

  nb::list take_thermo() {
    nb::list blocks;
    for (ThermoBlock& block : interpreter_ ? read([&](Session&) { return watch_.take_rows(); }) : watch_.take_rows()) {
      blocks.append(
          nb::make_tuple(block.names, block.holds_integers, to_numpy({std::move(block.values), block.names.size()})));
    }
    return blocks;
  }

  void close() {
    if (!interpreter_) return;
    std::exception_ptr thrown;
    change([&](Session&) {
      try {
        interpreter_->finish();
      } catch (const Error&) {
        thrown = std::current_exception();
      }
    });
    interpreter_.reset();
    if (thrown) std::rethrow_exception(thrown);
  }

 private:
  enum class State : std::uint8_t { idle, busy, paused };

  std::vector<std::string> warnings_;
  std::optional<script::Interpreter> interpreter_;
  Watch watch_;
  State state_ = State::idle;
  std::thread::id user_;
};

void construct(Engine* engine, int device, int gpu, int threads, bool is_double, const nb::bytes& log,
               const nb::bytes& screen, bool prints, int echo, bool allows_programs,
               std::vector<std::pair<std::string, std::vector<std::string>>> variables, bool keeps_rows) {
  script::Settings settings;
  settings.options.device = static_cast<Device>(device);
  settings.options.gpu = gpu;
  settings.options.threads = threads;
  settings.options.precision = is_double ? Precision::float64 : Precision::mixed;
  settings.log_path = string_of(log);
  settings.screen_path = string_of(screen);
  settings.screen_to_standard_output = prints;
  settings.echo = static_cast<script::Echo>(echo);
  settings.allows_programs = allows_programs;
  settings.variables = std::move(variables);
  new (engine) Engine(settings, keeps_rows);
}

/// The units, the atom style and the boundary of each axis.
std::vector<std::string> describe_setting(Session& session) {
  const System& system = session.workspace.definition();
  std::vector<std::string> words{std::string(system.units.name), std::string(name_of(session.workspace.atom_style))};
  for (const auto& [lower, upper] : system.box.faces.component)
    words.push_back(lower == upper ? std::string{letter_of(lower)} : std::string{letter_of(lower), letter_of(upper)});
  return words;
}

/// As LAMMPS numbers them: a number, a value for each atom, a vector or a text.
int kind_of(const script::Variable& variable) {
  using Style = script::Variable::Style;
  if (variable.shape() == script::VariableShape::per_atom) return 1;
  if (variable.shape() == script::VariableShape::vector) return 2;
  return variable.style == Style::equal || variable.style == Style::internal ? 0 : 3;
}

bool box_changes(Session& session) {
  return session.workspace.definition().box.follows_atoms() || moves_box(session.workspace);
}

void create(Engine& engine, std::vector<double> box, std::vector<int> types, std::vector<std::string> names,
            const Numbers& atoms, const std::vector<Numbers>& links) {
  NewSystem given{std::move(box), std::move(types), {std::move(names), span_of(atoms)}, {}};
  for (std::size_t kind = 0; kind < given.links.size(); ++kind) given.links[kind] = span_of(links.at(kind));
  engine.change([&](Session& session) { create_system(session, given); });
}

/// These make a method of a function that takes the session first.
template <auto Read, class... Arguments>
auto reading(Engine& engine, Arguments... arguments) {
  return to_numpy(engine.read([&](Session& session) { return Read(session, arguments...); }));
}

template <auto Write>
void writing(Engine& engine, const std::string& name, const Numbers& values) {
  engine.change([&](Session& session) { Write(session, name, span_of(values)); });
}

}  // namespace

void bind_engine(nb::module_& module) {
  using Text = const std::string&;
  nb::class_<Engine>(module, "Engine")
      .def("__init__", construct)
      .def("run", &Engine::run)
      .def("close", &Engine::close)
      .def("take_warnings", &Engine::take_warnings)
      .def("take_thermo", &Engine::take_thermo)
      .def("setting", [](Engine& engine) { return engine.read(describe_setting); })
      .def("evaluate",
           [](Engine& engine, Text formula) {
             return engine.read([&](Session& session) { return session.evaluate(formula); });
           })
      .def("variable_text",
           [](Engine& engine, Text name) {
             return to_text(engine.read([&](Session& session) { return variable_text(session, name); }));
           })
      .def("variable_kind",
           [](Engine& engine, Text name) {
             return engine.read([&](Session& session) { return kind_of(session.variables.find(name)); });
           })
      .def("box_changes", [](Engine& engine) { return engine.read(box_changes); })
      .def("state_hash",
           [](Engine& engine) {
             return engine.read([](Session& session) { return state_hash(session.workspace.simulation.system()); });
           })
      .def("per_atom", reading<read_per_atom, Text, Text>)
      .def("vector", reading<read_vector, Text>)
      .def("array", reading<read_array, Text>)
      .def("links", [](Engine& engine, int kind) { return reading<read_links>(engine, static_cast<LinkKind>(kind)); })
      .def("set_properties",
           [](Engine& engine, const std::vector<std::string>& names, const Numbers& values) {
             engine.change([&](Session& session) { write_properties(session, {names, span_of(values)}); });
           })
      .def("add_to_group", writing<add_to_group>)
      .def("store_in_fix", writing<store_in_fix>)
      .def("load",
           [](Engine& engine, const nb::bytes& path, std::int64_t frame, bool keeps_atom_style) {
             const std::string file = string_of(path);
             return engine.change([&](Session& session) { return load_file(session, file, frame, keeps_atom_style); });
           })
      .def("create", create);
}

}  // namespace lockstep::python
