#include "lockstep/parallel/link_rows.hpp"

#include <array>

#include "lockstep/parallel/directory.hpp"

namespace lockstep::parallel {
namespace {

/// Calls visit(at) for each of an atom's entries.
template <class Visit>
void for_each_entry(const Words& begin, std::uint32_t index, Visit visit) {
  if (begin.empty()) return;
  for (std::uint32_t at = begin[index]; at < begin[index + 1]; ++at) visit(at);
}

}  // namespace

bool has_links(const LinkProblem& links) {
  return !links.bonded.begin.empty() || !links.arms.begin.empty() || !links.excluded.begin.empty() ||
         !links.torsions.begin.empty();
}

void list_tied(const LinkProblem& links, std::uint32_t index, Words& tied) {
  for_each_entry(links.bonded.begin, index, [&](std::uint32_t at) { tied.push_back(links.bonded.partner[at]); });
  for (const PullLists* pulls : {&links.arms, &links.weighted}) {
    for_each_entry(pulls->begin, index, [&](std::uint32_t at) {
      tied.insert(tied.end(), {pulls->pull[at].partner, pulls->pull[at].third});
    });
  }
  for_each_entry(links.torsions.begin, index, [&](std::uint32_t at) {
    for (const std::uint32_t other : links.torsions.torsion[at].other) tied.push_back(other);
  });
}

void write_row(const LinkProblem& links, const PartnerLists& excluded, std::uint32_t index, const Words& numbers,
               Words& row) {
  const auto write = [&](const Words& begin, auto write_entry) {
    if (!begin.empty()) row.push_back(begin[index + 1] - begin[index]);
    for_each_entry(begin, index, write_entry);
  };
  write(links.bonded.begin, [&](std::uint32_t at) {
    row.push_back(numbers[links.bonded.partner[at]]);
    row.push_back(links.bond_type[at]);
  });
  for (const PullLists* pulls : {&links.arms, &links.weighted}) {
    write(pulls->begin, [&](std::uint32_t at) {
      const ListedPull& pull = pulls->pull[at];
      row.insert(row.end(), {numbers[pull.partner], numbers[pull.third], pull.column, pull.kind});
    });
  }
  write(links.torsions.begin, [&](std::uint32_t at) {
    const ListedTorsion& one = links.torsions.torsion[at];
    row.insert(row.end(), {numbers[one.other[0]], numbers[one.other[1]], numbers[one.other[2]], one.code});
  });
  write(excluded.begin, [&](std::uint32_t at) { row.push_back(excluded.partner[at]); });
}

void read_rows(std::span<const std::uint32_t> rows, std::uint32_t owned, const Words& numbers, LinkProblem& links,
               PartnerLists& excluded) {
  const Directory index_of(numbers);
  const std::array begins{&links.bonded.begin,   &links.arms.begin, &links.weighted.begin,
                          &links.torsions.begin, &excluded.begin,   &links.excluded.begin};
  for (Words* begin : begins) begin->resize(begin->empty() ? 0 : 1);
  for (Words* words : {&links.bonded.partner, &links.bond_type, &excluded.partner, &links.excluded.partner})
    words->clear();
  links.arms.pull.clear();
  links.weighted.pull.clear();
  links.torsions.torsion.clear();

  const std::uint32_t* next = rows.data();
  const auto read = [&](Words& begin, int words, auto read_entry) {
    if (begin.empty()) return;
    const std::uint32_t count = *next++;
    begin.push_back(begin.back() + count);
    for (std::uint32_t entry = 0; entry < count; ++entry, next += words) read_entry();
  };
  for (std::uint32_t index = 0; index < owned; ++index) {
    read(links.bonded.begin, 2, [&] {
      links.bonded.partner.push_back(index_of(next[0]));
      links.bond_type.push_back(next[1]);
    });
    for (PullLists* pulls : {&links.arms, &links.weighted})
      read(pulls->begin, 4, [&] { pulls->pull.push_back({index_of(next[0]), index_of(next[1]), next[2], next[3]}); });
    read(links.torsions.begin, 4, [&] {
      links.torsions.torsion.push_back({{index_of(next[0]), index_of(next[1]), index_of(next[2])}, next[3]});
    });
    read(excluded.begin, 1, [&] {
      excluded.partner.push_back(next[0]);
      if (const std::uint32_t other = index_of(next[0]); other != Directory::kAbsent)
        links.excluded.partner.push_back(other);
    });
    if (!excluded.begin.empty()) links.excluded.begin.push_back(links.excluded.partner.size());
  }
  // Ghosts have none, and nor has the idle atom after them.
  for (Words* begin : begins) {
    if (!begin->empty()) begin->resize(numbers.size() + 2, begin->back());
  }
}

}  // namespace lockstep::parallel
