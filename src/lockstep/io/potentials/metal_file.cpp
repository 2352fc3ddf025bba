#include "lockstep/io/potentials/metal_file.hpp"

#include <fmt/core.h>

#include <cmath>

#include "lockstep/io/potentials/table_file.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::io {
namespace {

class MetalReader {
 public:
  MetalReader(const std::string& path, std::string_view style) : lines_(path), style_(style) {}

  MetalFile read(std::string_view units) {
    try {
      energy_scale_ = energy_conversion(units_stated_in(next_line("a comment")), units);
      style_ == "eam" ? read_single() : read_alloy();
    } catch (const Error& error) {
      if (is_between_lines_) throw;
      lines_.fail(fmt::format("{} (the file is read as one for {})", error.what(), style_));
    }
    return std::move(file_);
  }

 private:
  std::string_view next_line(std::string_view wanted) {
    is_between_lines_ = true;
    const auto line = lines_.next();
    if (!line) throw Error(fmt::format("{} ends where {} needs {}", lines_.name(), style_, wanted));
    is_between_lines_ = false;
    return *line;
  }

  void next_words(std::string_view wanted, std::size_t least) {
    do {
      split_words(next_line(wanted), words_);
    } while (words_.empty());
    if (words_.size() < least) throw Error(fmt::format("this line must hold {}", wanted));
  }

  double positive(std::size_t word, std::string_view what) const {
    const double value = to_real(words_[word], what);
    if (value <= 0) throw Error(fmt::format("{} must be positive", what));
    return value;
  }

  void read_mass() {
    next_words("an atomic number and a mass", 2);
    to_real(words_[0], "the atomic number");
    file_.masses.push_back(positive(1, "the mass"));
  }

  void read_grid() {
    constexpr std::int64_t kMostPoints = 1'000'000;
    next_words("`Nrho drho Nr dr cutoff`", 5);
    density_count_ = to_integer(words_[0], "Nrho", 5, kMostPoints);
    distance_count_ = to_integer(words_[2], "Nr", 5, kMostPoints);
    grid_ = {positive(1, "drho"), positive(3, "dr"), positive(4, "the cutoff"), {}, {}, {}};
  }

  /// A curve begins on a line of its own.
  std::vector<double> read_curve(std::size_t count, double scale, std::string_view what) {
    std::vector<double> values;
    while (values.size() < count) {
      next_words(what, 1);
      for (std::size_t at = 0; at < words_.size() && values.size() < count; ++at)
        values.push_back(scale * to_real(words_[at], what));
    }
    return values;
  }

  void read_single() {
    // The format defines its effective charges by these rounded values of the hartree and the bohr.
    constexpr double kChargeUnit = 27.2 * 0.529;
    read_mass();
    read_grid();
    MetalElement& element = file_.elements.emplace_back(grid_);
    element.embedding = read_curve(density_count_, energy_scale_, "an embedding energy");
    element.products = {read_curve(distance_count_, std::sqrt(kChargeUnit * energy_scale_), "an effective charge")};
    element.densities = {read_curve(distance_count_, 1, "a density")};
  }

  void read_alloy() {
    next_line("a comment");
    next_line("a comment");
    next_words("the number of elements and their names", 2);
    const auto count = static_cast<std::size_t>(to_integer(words_[0], "the number of elements", 1, 1024));
    if (words_.size() != count + 1) throw Error(fmt::format("this line must name {} elements", count));
    file_.names.assign(words_.begin() + 1, words_.end());
    read_grid();
    while (file_.elements.size() < count) {
      read_mass();
      MetalElement& element = file_.elements.emplace_back(grid_);
      element.embedding = read_curve(density_count_, energy_scale_, "an embedding energy");
      while (element.densities.size() < (style_ == "eam/fs" ? count : 1))
        element.densities.push_back(read_curve(distance_count_, 1, "a density"));
    }
    for (std::size_t first = 0; first < count; ++first) {
      for (std::size_t second = 0; second <= first; ++second)
        file_.elements[first].products.push_back(read_curve(distance_count_, energy_scale_, "a pair energy"));
    }
  }

  LineReader lines_;
  std::string_view style_;
  std::vector<std::string_view> words_;
  bool is_between_lines_ = true;
  double energy_scale_ = 1;
  std::size_t density_count_ = 0;
  std::size_t distance_count_ = 0;
  MetalElement grid_;
  MetalFile file_;
};

}  // namespace

MetalFile read_metal_file(const std::string& path, std::string_view style, std::string_view units) {
  return MetalReader(path, style).read(units);
}

double energy_conversion(std::string_view stated_units, std::string_view units) {
  constexpr double kRealPerMetal = 23.060549;
  if (stated_units.empty() || stated_units == units) return 1;
  if (stated_units == "metal" && units == "real") return kRealPerMetal;
  if (stated_units == "real" && units == "metal") return 1 / kRealPerMetal;
  throw Error(fmt::format("the file is for units {}, but those in use are {}", excerpt(stated_units), units));
}

}  // namespace lockstep::io
