// fix ave/chunk.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "lockstep/script/averages/history.hpp"
#include "lockstep/script/averages/result_file.hpp"
#include "lockstep/script/averages/sampling.hpp"
#include "lockstep/script/averages/styles.hpp"
#include "lockstep/script/checkpoint/archive.hpp"
#include "lockstep/script/computes/chunk_atom.hpp"
#include "lockstep/script/computes/temperature.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

enum class Norm : std::uint8_t { all, sample, none };

struct ChunkAverageRequest {
  Sampling sampling;
  std::string chunks;
  Inputs inputs;
  Norm norm = Norm::all;
  std::string bias;
  std::optional<double> atom_degrees;  ///< of freedom; the dimension, unless given
  double chunk_degrees = 0;
  ResultOptions options;
};

/// Its sums have a column for the number of atoms, and then one for each input.
class ChunkAverage final : public SamplingFix {
 public:
  ChunkAverage(Identity identity, const ChunkAverageRequest& request, Session& session)
      : SamplingFix(std::move(identity), request.sampling, session),
        request_(request),
        inputs_(spread_per_atom(session, request.inputs)),
        compresses_(chunk_atom(session).compresses()),
        coordinates_(chunk_atom(session).coordinate_count()),
        history_(request.options.history) {
    check(session);
    std::string headings = compresses_ ? "# Chunk OrigID" : "# Chunk";
    for (std::size_t which = 1; which <= coordinates_; ++which) headings += fmt::format(" Coord{}", which);
    const std::string& group_name = session.workspace.groups.name_of(group());
    file_.open(session, request.options,
               {fmt::format("# Chunk-averaged data for fix {} and group {}", id(), group_name),
                "# Timestep Number-of-chunks Total-count", headings + " Ncount" + headings_of(inputs_)});
  }

  Offer offer() const override { return {.array_columns = static_cast<int>(count_column() + 1 + inputs_.size())}; }

  Columns array(Session& session) override {
    if (!result_.empty()) return result_;
    Columns zeros(offer().array_columns, std::vector<double>(chunk_atom(session).assign(session).count));
    return zeros;
  }

  void prepare(Session& session) override { check(session); }
  void remove(Session& /*session*/) override { file_.close(); }

  void archive_state(Session& session, Archive& archive) override {
    SamplingFix::archive_state(session, archive);
    archive_columns(archive, "sums", sums_, table_of(1 + inputs_.size()));
    archive_columns(archive, "result", result_, table_of(offer().array_columns));
    history_.archive_in(archive, table_of(1 + inputs_.size()));
    // The compute that it held may be gone, or defined anew.
    const auto is_held = [&](const std::shared_ptr<Compute>& compute) {
      const auto* const chunks = dynamic_cast<const ChunkAtom*>(compute.get());
      return chunks != nullptr && chunks->is_held_by(hold_);
    };
    bool holds_chunks = std::ranges::any_of(session.workspace.computes, is_held);
    archive("holds_chunks", holds_chunks);
    if (archive.is_loading()) hold_ = holds_chunks ? chunk_atom(session).hold_again() : nullptr;
  }

 private:
  ChunkAtom& chunk_atom(Session& session) const { return ChunkAtom::find(session, request_.chunks); }
  std::size_t count_column() const { return (compresses_ ? 1 : 0) + coordinates_; }

  void check(Session& session) const {
    if (chunk_atom(session).compresses() != compresses_ || chunk_atom(session).coordinate_count() != coordinates_)
      throw Error(fmt::format("compute `{}` has other columns now; define fix `{}` again", request_.chunks, id()));
    if (!request_.bias.empty()) thermometer_of(session, request_.bias);
    for (const Input& input : inputs_) input.require_per_atom(session);
  }

  AtomValues term_of(Session& session, const Input& input) const {
    if (input.property == "density/number") return AtomFormula(1.0);
    if (input.property == "density/mass") return Input{"mass"}.per_atom(session, group());
    if (input.property == "temp") return twice_kinetic_energy(session, unbiased_velocity(session, request_.bias));
    return input.per_atom(session, group());
  }

  /// Turns sums over that many samples into values. The counts stay.
  void normalise(Session& session, Columns& sums, double samples) const {
    const Units& units = session.workspace.definition().units;
    const Box& box = session.workspace.definition().box;
    const std::vector<double> volumes = chunk_atom(session).volumes(box);
    const double atom_degrees = request_.atom_degrees.value_or(box.dimension);
    for (std::size_t input = 0; input < inputs_.size(); ++input) {
      const std::string& name = inputs_[input].property;
      const bool is_temperature = name == "temp";
      const bool is_density = name.starts_with("density");
      const double density_unit = name == "density/mass" ? units.density_per_mass : 1;
      for (std::size_t chunk = 0; chunk < volumes.size(); ++chunk) {
        const double atoms = sums[0][chunk];
        double divisor = request_.norm == Norm::none ? 1 : atoms;
        if (is_temperature) divisor = (samples * request_.chunk_degrees + atom_degrees * atoms) * units.boltzmann;
        if (is_density) divisor = samples * volumes[chunk] / density_unit;
        double& value = sums[input + 1][chunk];
        value = divisor != 0 ? value / divisor + 0.0 : 0;
      }
    }
  }

  void sample(Session& session, bool is_first) override {
    if (is_first) {
      sums_.clear();
      if (!history_.combines()) hold_.reset();
      hold_ = chunk_atom(session).hold();
    }
    std::vector<AtomValues> terms{AtomFormula(1.0)};
    for (const Input& input : inputs_) terms.push_back(term_of(session, input));
    Columns sums = chunk_atom(session).assign(session).sums(session, group(), terms);
    for (std::size_t input = 0; input < inputs_.size(); ++input) {
      if (!std::ranges::all_of(sums[input + 1], [](double sum) { return std::isfinite(sum); }))
        throw Error(fmt::format("`{}` is not finite in fix `{}`", inputs_[input].text(), id()));
    }
    if (request_.norm != Norm::all) normalise(session, sums, 1);
    add_to(sums_, sums);
  }

  void conclude(Session& session) override {
    if (request_.norm == Norm::all) {
      normalise(session, sums_, repeat());
      for (double& atoms : sums_[0]) atoms /= repeat();
    } else {
      divide(sums_, repeat());
    }
    Columns means = history_.add(sums_);
    divide(means, history_.count());
    const ChunkAtom& chunks = chunk_atom(session);
    result_.clear();
    if (compresses_) result_.push_back(chunks.original_ids());
    for (std::size_t which = 0; which < coordinates_; ++which) result_.push_back(chunks.coordinates(which));
    for (std::vector<double>& column : means) result_.push_back(std::move(column));
    if (!history_.combines()) hold_.reset();
    if (file_.is_open()) file_.write(text_at(session.workspace.simulation.step()));
  }

  std::string text_at(std::int64_t step) const {
    const io::NumberFormat plain(" %g");
    const std::vector<double>& counts = result_[count_column()];
    const double atoms = std::accumulate(counts.begin(), counts.end(), 0.0) * history_.count();
    std::string text = fmt::format("{} {} {:.15g}\n", step, counts.size(), atoms);
    for (std::size_t chunk = 0; chunk < counts.size(); ++chunk) {
      text += fmt::format("  {}", chunk + 1);
      if (compresses_) text += fmt::format(" {:.0f}", result_[0][chunk]);
      for (std::size_t column = compresses_ ? 1 : 0; column < result_.size(); ++column)
        (column > count_column() ? request_.options.format : plain).append_to(text, result_[column][chunk]);
      text += '\n';
    }
    return text;
  }

  ChunkAverageRequest request_;
  Inputs inputs_;
  bool compresses_;
  std::size_t coordinates_;
  ResultFile file_;
  std::shared_ptr<const void> hold_;

  Columns sums_;
  History history_;
  Columns result_;
};

FixMaker parse_ave_chunk(Arguments& arguments) {
  ChunkAverageRequest request;
  request.sampling = Sampling::parse(arguments);
  request.chunks = arguments.name("the chunk/atom compute");
  request.inputs =
      parse_inputs(arguments, {"vx", "vy", "vz", "fx", "fy", "fz", "density/number", "density/mass", "mass", "temp"});
  while (!arguments.empty()) {
    const std::string_view keyword =
        arguments.keyword(ResultOptions::keywords({"norm", "bias", "adof", "cdof", "format"}));
    if (keyword == "norm") request.norm = static_cast<Norm>(arguments.index_among("norm", {"all", "sample", "none"}));
    if (keyword == "bias") request.bias = arguments.name("the temperature compute");
    if (keyword == "adof") request.atom_degrees = arguments.real("the degrees of freedom of an atom");
    if (keyword == "cdof") request.chunk_degrees = arguments.real("the degrees of freedom of a chunk");
    request.options.parse(keyword, arguments);
  }
  request.options.check();
  return [=](Session& session, Identity identity) {
    return std::make_shared<ChunkAverage>(std::move(identity), request, session);
  };
}

}  // namespace

std::vector<FixSyntax> chunk_average_styles() {
  return {{"ave/chunk",
           "EVERY REPEAT FREQUENCY CHUNKS VALUE... [norm all|sample|none] [ave one|running|window M] [bias COMPUTE] "
           "[adof N] [cdof N] [file|append FILE] [overwrite] [format FORMAT] [title1|title2|title3 TEXT]",
           parse_ave_chunk}};
}

}  // namespace lockstep::script
