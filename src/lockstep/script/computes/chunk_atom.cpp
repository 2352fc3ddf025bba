#include "lockstep/script/computes/chunk_atom.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "lockstep/script/check/mistake.hpp"
#include "lockstep/script/checkpoint/archive.hpp"
#include "lockstep/script/computes/styles.hpp"
#include "lockstep/script/quantities.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

using Ids = ChunkRequest::Ids;

/// Refuses chunks whose ids depend on themselves.
class Entry {
 public:
  Entry(bool& is_inside, std::string_view id) : is_inside_(is_inside) {
    if (std::exchange(is_inside, true)) throw Error(fmt::format("the chunks of compute `{}` depend on themselves", id));
  }
  Entry(const Entry&) = delete;
  Entry& operator=(const Entry&) = delete;
  ~Entry() { is_inside_ = false; }

 private:
  bool& is_inside_;
};

bool is_box_still(const Session& session) {
  return !session.workspace.definition().box.follows_atoms() && !moves_box(session.workspace);
}

void parse_limit(Arguments& arguments, ChunkRequest& request) {
  request.limit = arguments.integer("the limit", 0, kMostBins);
  request.limits_first = !request.compresses;
  if (arguments.peek() == "max" || arguments.peek() == "exact" || request.limit > 0)
    request.limit_is_exact = arguments.one_of("kind of limit", {"max", "exact"}) == "exact";
}

void parse_keyword(Arguments& arguments, ChunkRequest& request) {
  const std::string_view keyword =
      arguments.keyword({"region", "nchunk", "limit", "ids", "compress", "discard", "bound", "pbc", "units"});
  if (keyword == "region") request.region = arguments.word("the region");
  if (keyword == "nchunk") request.counts_once = arguments.one_of("value of `nchunk`", {"once", "every"}) == "once";
  if (keyword == "limit") parse_limit(arguments, request);
  if (keyword == "ids")
    request.ids = static_cast<Ids>(arguments.index_among("value of `ids`", {"once", "nfreq", "every"}));
  if (keyword == "compress") request.compresses = arguments.yes_or_no(keyword);
  if (keyword == "discard")
    request.discard = static_cast<Discard>(arguments.index_among("value of `discard`", {"yes", "no", "mixed"}));
  request.bins.parse_keyword(keyword, arguments);
}

ChunkRequest parse_style(Arguments& arguments) {
  ChunkRequest request;
  if (Reference::begins(arguments.peek())) {
    request.source = Input{{}, Reference::parse(arguments.word("the chunks' ids"))};
    if (request.source->reference.range) throw SyntaxError("the chunks' ids come from one column, not from a range");
    return request;
  }
  const std::string_view style = arguments.one_of(
      "style of chunks", {"bin/1d", "bin/2d", "bin/3d", "bin/sphere", "bin/cylinder", "type", "molecule"});
  if (style.starts_with("bin")) {
    request.bins = BinRequest::parse(style, arguments);
    request.discard = Discard::mixed;
  } else {
    request.source = Input{style == "type" ? "type" : "mol"};
  }
  return request;
}

ComputeMaker parse_chunk_atom(Arguments& arguments) {
  ChunkRequest request = parse_style(arguments);
  while (!arguments.empty()) parse_keyword(arguments, request);
  if (request.source && request.discard == Discard::mixed) throw SyntaxError("`discard mixed` is only for bins");
  if (!request.source) request.limit = 0;
  return [=](Session& session, const Identity& identity) {
    const Workspace& workspace = session.workspace;
    if (!request.region.empty()) workspace.region(request.region);
    ChunkRequest resolved = request;
    if (request.source) {
      if (request.source->property == "mol") workspace.require_bonds();
      request.source->require_per_atom(session);
    } else {
      resolved.bins = request.bins.resolved(workspace.definition().box, workspace.lattice.spacing());
    }
    return std::make_shared<ChunkAtom>(identity, std::move(resolved));
  };
}

}  // namespace

ChunkAtom::ChunkAtom(const Identity& identity, ChunkRequest request)
    : Compute(identity), request_(std::move(request)), kept_ids_(identity, 1) {}

ChunkAtom& ChunkAtom::find(Session& session, std::string_view id) {
  Compute& compute = session.workspace.compute(id);
  if (auto* const chunks = dynamic_cast<ChunkAtom*>(&compute)) return *chunks;
  throw Mistake(fmt::format("compute `{}` ({}) is not a chunk/atom", id, compute.identity().style));
}

bool ChunkAtom::counts_once(const Session& session) const {
  if (request_.ids == Ids::once) return true;
  if (request_.counts_once) return *request_.counts_once;
  if (request_.compresses) return false;
  if (!request_.source) return request_.bins.unit == BinRequest::Unit::reduced || is_box_still(session);
  return request_.source->property == "type" || (request_.source->property == "mol" && request_.region.empty());
}

void ChunkAtom::begin(Session& session) {
  // Bins are cheap to lay out, so a fault in them shows before the run.
  if (counts_once(session) ? !is_counted_ : !request_.source) assign(session);
}

std::optional<AtomFormula> ChunkAtom::atom_formula(Session& session, int /*column*/) {
  // A formula may be used for a whole run, so it must not hold what changes during one.
  if (!counts_once(session) || !is_box_still(session) || request_.ids == Ids::nfreq) return std::nullopt;
  return assign(session).ids.formula();
}

std::shared_ptr<const void> ChunkAtom::hold() {
  if (holders_.expired()) is_fixed_for_holders_ = false;
  return hold_again();
}

std::shared_ptr<const void> ChunkAtom::hold_again() {
  if (auto token = holders_.lock()) return token;
  auto token = std::make_shared<const int>();
  holders_ = token;
  return token;
}

void ChunkAtom::archive_state(Session& /*session*/, Archive& archive) {
  archive("is_counted", is_counted_)("is_fixed_for_holders", is_fixed_for_holders_);
  archive.within("count", count_, is_counted_ ? 1 : 0, kMostBins)("compressed", compressed_)("bins", bins_);
  const auto is_id = [](double id) { return id >= 1 && id <= kMostBins; };
  archive.require(!bins_ || std::ranges::all_of(compressed_, is_id), "compressed");
  archive.require(
      bins_ ? bins_->coordinates() == coordinate_count() && !request_.source : request_.source || !is_counted_, "bins");
}

Chunks ChunkAtom::assign(Session& session) {
  const Entry entry(is_assigning_, id());
  const bool is_held = !holders_.expired();
  const bool stays_for_holders = is_held && is_fixed_for_holders_;
  const bool has_ids =
      request_.ids == Ids::once ? kept_ids_.exist(session) : request_.ids == Ids::nfreq && stays_for_holders;
  if (has_ids && is_counted_) return {kept_ids_[0], count_};

  AtomSelection selection{group()};
  if (!request_.region.empty()) selection.region = session.workspace.region(request_.region);
  const Box& box = session.workspace.definition().box;
  const bool recounts = !is_counted_ || !(counts_once(session) || stays_for_holders);
  if (recounts && !request_.source) bins_.emplace(request_.bins, box, request_.discard);
  const AtomValues raw = raw_ids(session, selection);
  if (recounts) count_chunks(session, selection, raw);
  is_counted_ = true;
  is_fixed_for_holders_ = is_held;
  if (has_ids) return {kept_ids_[0], count_};  // a restart file brought them

  AtomValues ids = final_ids(session, selection, raw);
  if (request_.ids == Ids::once || (request_.ids == Ids::nfreq && is_held))
    kept_ids_.set(session, 0, ids.list(session));
  return {std::move(ids), count_};
}

AtomValues ChunkAtom::raw_ids(Session& session, const AtomSelection& selection) const {
  if (bins_) return bins_->formula(session.workspace.definition().box);
  const Input source = request_.source.value_or(Input{});
  return source.per_atom(session, selection.group).mapped([](const auto& id) { return floor_of(id); });
}

void ChunkAtom::count_chunks(Session& session, const AtomSelection& selection, const AtomValues& raw) {
  double count = 0;
  if (bins_) {
    count = static_cast<double>(bins_->count());
  } else if (request_.source && request_.source->property == "type") {
    count = session.workspace.definition().atom_types();
  } else {
    count = std::max(1.0, extremes_of(session, selection, raw).largest);
  }
  const auto limit = static_cast<double>(request_.limit);
  if (request_.compresses) {
    const double highest = limit > 0 && request_.limits_first ? std::min(count, limit) : count;
    compressed_ = only_for(session, selection, raw.list(session));
    if (request_.discard == Discard::no) {
      for (double& id : compressed_) id = std::min(id, highest);
    }
    std::erase_if(compressed_, [&](double id) { return id < 1 || id > highest; });
    std::ranges::sort(compressed_);
    compressed_.erase(std::ranges::unique(compressed_).begin(), compressed_.end());
    count = std::max(1.0, static_cast<double>(compressed_.size()));
  }
  if (limit > 0) count = request_.limit_is_exact ? limit : std::min(count, limit);
  if (count > kMostBins) {
    throw Error(fmt::format("compute `{}` has {} chunks, and at most {} are possible; add `compress yes` or a `limit`",
                            id(), count, kMostBins));
  }
  count_ = static_cast<std::size_t>(count);
}

AtomValues ChunkAtom::final_ids(Session& session, const AtomSelection& selection, const AtomValues& raw) const {
  AtomValues ids = raw;
  if (request_.compresses) {
    std::vector<double> ranks = raw.list(session);
    for (double& id : ranks) {
      const auto found = std::ranges::lower_bound(compressed_, id);
      id = found != compressed_.end() && *found == id ? static_cast<double>(found - compressed_.begin() + 1) : 0;
    }
    ids = std::move(ranks);
  }
  if (request_.compresses || !bins_) {
    const auto last = static_cast<double>(count_);
    const double outside = request_.discard == Discard::no ? last : 0;
    ids = ids.mapped(
        [&](const auto& id) { return is_at_most(1.0, id) * is_at_most(id, last) * (id - outside) + outside; });
  }
  if (const std::optional<AtomFormula>& formula = ids.formula()) return only_for(selection, *formula);
  return only_for(session, selection, ids.list(session));
}

std::vector<double> ChunkAtom::original_ids() const {
  std::vector<double> ids = compressed_;
  ids.resize(count_);
  return ids;
}

std::size_t ChunkAtom::bin_of(std::size_t chunk) const {
  return chunk < compressed_.size() ? static_cast<std::size_t>(compressed_[chunk]) - 1 : chunk;
}

std::vector<double> ChunkAtom::coordinates(std::size_t which) const {
  std::vector<double> values(count_);
  for (std::size_t chunk = 0; bins_ && chunk < count_; ++chunk) values[chunk] = bins_->coordinate(bin_of(chunk), which);
  return values;
}

std::vector<double> ChunkAtom::volumes(const Box& box) const {
  std::vector<double> values(count_, box.volume());
  for (std::size_t chunk = 0; bins_ && chunk < count_; ++chunk) values[chunk] = bins_->volume(bin_of(chunk), box);
  return values;
}

std::vector<ComputeSyntax> chunk_atom_styles() {
  return {{"chunk/atom",
           "type | molecule | VALUE | bin/1d|bin/2d|bin/3d (x|y|z lower|center|upper|ORIGIN THICKNESS)... | "
           "bin/sphere X Y Z INNER OUTER N | bin/cylinder x|y|z ORIGIN THICKNESS C1 C2 INNER OUTER N "
           "[region REGION] [nchunk once|every] [limit N max|exact] [ids once|nfreq|every] [compress yes|no] "
           "[discard yes|no|mixed] [bound x|y|z lower|LO upper|HI] [pbc yes|no] [units box|lattice|reduced]",
           parse_chunk_atom}};
}

}  // namespace lockstep::script
