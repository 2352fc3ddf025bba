// The computes with a row for each chunk.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "lockstep/script/averages/history.hpp"
#include "lockstep/script/computes/chunk_atom.hpp"
#include "lockstep/script/computes/per_state.hpp"
#include "lockstep/script/computes/styles.hpp"
#include "lockstep/script/computes/temperature.hpp"

namespace lockstep::script {
namespace {

/// A single column is offered as a vector.
class PerChunkCompute : public Compute, public PerState<Columns> {
 public:
  PerChunkCompute(Identity identity, std::string chunks, std::size_t columns)
      : Compute(std::move(identity)), chunks_(std::move(chunks)), columns_(static_cast<int>(columns)) {}

  Offer offer() const final {
    return {.vector = columns_ == 1, .length_may_change = true, .array_columns = columns_ > 1 ? columns_ : 0};
  }
  std::vector<double> vector(Session& session) final { return array(session)[0]; }
  Columns array(Session& session) final {
    return once(session, [&] { return measure(session, chunk_atom(session).assign(session)); });
  }

 protected:
  ChunkAtom& chunk_atom(Session& session) const { return ChunkAtom::find(session, chunks_); }

  /// The last term is the mass, by whose sums those of the others are divided.
  Columns per_mass(Session& session, const Chunks& chunks, const std::vector<AtomValues>& terms) const {
    require_masses(session);
    Columns means = chunks.sums(session, group(), terms);
    const std::vector<double> masses = std::move(means.back());
    means.pop_back();
    for (std::vector<double>& column : means) {
      for (std::size_t chunk = 0; chunk < chunks.count; ++chunk)
        column[chunk] = masses[chunk] > 0 ? column[chunk] / masses[chunk] : 0;
    }
    return means;
  }

  Columns centres(Session& session, const Chunks& chunks, AtomProperty first = AtomProperty::unwrapped_x) const {
    const AtomFormula mass = AtomProperty::mass;
    return per_mass(session, chunks, {mass * first, mass * along(first, 1), mass * along(first, 2), mass});
  }

 private:
  virtual Columns measure(Session& session, const Chunks& chunks) = 0;

  std::string chunks_;
  int columns_;
};

/// For each atom, the value of its chunk, or 0 if it has none.
std::vector<double> by_atom(const std::vector<double>& by_chunk, std::vector<double> ids) {
  for (double& id : ids)
    id = id >= 1 && id <= static_cast<double>(by_chunk.size()) ? by_chunk[static_cast<std::size_t>(id) - 1] : 0;
  return ids;
}

class ChunkCentres final : public PerChunkCompute {
 public:
  ChunkCentres(Identity identity, std::string chunks, AtomProperty first)
      : PerChunkCompute(std::move(identity), std::move(chunks), 3), first_(first) {}

 private:
  Columns measure(Session& session, const Chunks& chunks) override { return centres(session, chunks, first_); }

  AtomProperty first_;
};

class ChunkGyration final : public PerChunkCompute {
 public:
  ChunkGyration(Identity identity, std::string chunks, bool is_tensor)
      : PerChunkCompute(std::move(identity), std::move(chunks), is_tensor ? kTensorAxes.size() : 1),
        is_tensor_(is_tensor) {}

 private:
  // Distances are taken from the centres first. One pass would lose digits for a chunk far from the origin.
  Columns measure(Session& session, const Chunks& assigned) override {
    const std::vector<double> ids = assigned.ids.list(session);
    const Chunks chunks{ids, assigned.count};
    Columns arms = centres(session, chunks);
    for (int axis = 0; axis < 3; ++axis) {
      arms[axis] = by_atom(arms[axis], ids);
      const AtomValues positions = AtomFormula(along(AtomProperty::unwrapped_x, axis));
      std::ranges::transform(positions.list(session), arms[axis], arms[axis].begin(), std::minus{});
    }
    const std::vector<double> masses = AtomValues(AtomProperty::mass).list(session);
    std::vector<AtomValues> terms;
    for (const auto [row, column] : std::span(kTensorAxes).first(is_tensor_ ? 6 : 3)) {
      std::vector<double> products = masses;
      for (std::size_t atom = 0; atom < products.size(); ++atom) products[atom] *= arms[row][atom] * arms[column][atom];
      terms.emplace_back(std::move(products));
    }
    terms.emplace_back(masses);
    Columns tensor = per_mass(session, chunks, terms);
    if (is_tensor_) return tensor;
    std::vector<double> radii(chunks.count);
    for (std::size_t chunk = 0; chunk < chunks.count; ++chunk)
      radii[chunk] = std::sqrt(tensor[0][chunk] + tensor[1][chunk] + tensor[2][chunk]);
    return {radii};
  }

  bool is_tensor_;
};

class ChunkDisplacement final : public PerChunkCompute {
 public:
  ChunkDisplacement(const Identity& identity, std::string chunks)
      : PerChunkCompute(identity, std::move(chunks), 4), kept_(identity, 4) {}

  void begin(Session& session) override {
    if (origins_.empty()) array(session);
  }
  void remove(Session& session) override { kept_.remove(session); }

  void archive_state(Session& /*session*/, Archive& archive) override {
    archive_columns(archive, "origins", origins_, table_of(3));
  }

 private:
  /// So that a restart file holds the origins, each atom keeps that of its first chunk, and the chunk's id.
  void take_origins(Session& session, const Chunks& chunks, const Columns& now) {
    origins_ = now;
    if (!kept_.exist(session)) {
      const std::vector<double> ids = chunks.ids.list(session);
      for (int axis = 0; axis < 3; ++axis) kept_.set(session, axis, by_atom(now[axis], ids));
      kept_.set(session, 3, ids);
      return;
    }
    const std::vector<double> ids = kept_.list(session, 3);
    for (int axis = 0; axis < 3; ++axis) {
      const std::vector<double> kept = kept_.list(session, axis);
      for (std::size_t atom = 0; atom < ids.size(); ++atom) {
        if (ids[atom] >= 1 && ids[atom] <= static_cast<double>(chunks.count))
          origins_[axis][static_cast<std::size_t>(ids[atom]) - 1] = kept[atom];
      }
    }
  }

  Columns measure(Session& session, const Chunks& chunks) override {
    Columns squares = centres(session, chunks);
    if (origins_.empty()) take_origins(session, chunks, squares);
    if (origins_[0].size() != chunks.count) {
      throw Error(fmt::format("compute `{}` (msd/chunk) began with {} chunks and now has {}; give them `nchunk once`",
                              id(), origins_[0].size(), chunks.count));
    }
    squares.emplace_back(chunks.count);
    for (int axis = 0; axis < 3; ++axis) {
      for (std::size_t chunk = 0; chunk < chunks.count; ++chunk) {
        const double shift = squares[axis][chunk] - origins_[axis][chunk];
        squares[axis][chunk] = shift * shift;
        squares[3][chunk] += shift * shift;
      }
    }
    return squares;
  }

  Columns origins_;
  KeptColumns kept_;
};

class ChunkProperties final : public PerChunkCompute {
 public:
  ChunkProperties(Identity identity, std::string chunks, const std::vector<std::string>& names)
      : PerChunkCompute(std::move(identity), std::move(chunks), names.size()), names_(names) {}

  void check(Session& session) const {
    const ChunkAtom& source = chunk_atom(session);
    for (const std::string& name : names_) {
      if (name == "id" && !source.compresses()) throw Error("`id` needs chunks with `compress yes`");
      if (name.starts_with("coord") && coordinate_in(name) >= source.coordinate_count())
        throw Error(fmt::format("the chunks of compute `{}` have no `{}`", source.id(), name));
    }
  }

 private:
  static std::size_t coordinate_in(const std::string& name) { return name.back() - '1'; }

  Columns measure(Session& session, const Chunks& chunks) override {
    check(session);
    const AtomValues one[] = {AtomFormula(1.0)};
    Columns columns;
    for (const std::string& name : names_) {
      columns.push_back(name == "count" ? chunks.sums(session, kGroupAll, one)[0]
                        : name == "id"  ? chunk_atom(session).original_ids()
                                        : chunk_atom(session).coordinates(coordinate_in(name)));
    }
    return columns;
  }

  std::vector<std::string> names_;
};

template <class Made, class... Settings>
ComputeMaker chunk_maker_of(const std::string& chunks, const Settings&... settings) {
  return [=](Session& session, const Identity& identity) {
    ChunkAtom::find(session, chunks);
    return std::make_shared<Made>(identity, chunks, settings...);
  };
}

std::string parse_chunks(Arguments& arguments) { return arguments.name("the chunk/atom compute"); }

template <AtomProperty First>
ComputeMaker parse_centres(Arguments& arguments) {
  return chunk_maker_of<ChunkCentres>(parse_chunks(arguments), First);
}

ComputeMaker parse_msd_chunk(Arguments& arguments) {
  return chunk_maker_of<ChunkDisplacement>(parse_chunks(arguments));
}

ComputeMaker parse_gyration_chunk(Arguments& arguments) {
  const std::string chunks = parse_chunks(arguments);
  return chunk_maker_of<ChunkGyration>(chunks, arguments.accept("tensor"));
}

ComputeMaker parse_property_chunk(Arguments& arguments) {
  const std::string chunks = parse_chunks(arguments);
  std::vector<std::string> names;
  do {
    names.emplace_back(arguments.one_of("property of a chunk", {"count", "id", "coord1", "coord2", "coord3"}));
  } while (!arguments.empty());
  return [=](Session& session, Identity identity) {
    auto made = std::make_shared<ChunkProperties>(std::move(identity), chunks, names);
    made->check(session);
    return made;
  };
}

}  // namespace

std::vector<ComputeSyntax> per_chunk_styles() {
  return {{"com/chunk", "CHUNKS", parse_centres<AtomProperty::unwrapped_x>},
          {"vcm/chunk", "CHUNKS", parse_centres<AtomProperty::vx>},
          {"msd/chunk", "CHUNKS", parse_msd_chunk},
          {"gyration/chunk", "CHUNKS [tensor]", parse_gyration_chunk},
          {"property/chunk", "CHUNKS count|id|coord1|coord2|coord3...", parse_property_chunk}};
}

}  // namespace lockstep::script
