#include "lockstep/parallel/neighbourhood.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <tuple>
#include <utility>

#include "lockstep/backend/topology.hpp"
#include "lockstep/model/links.hpp"
#include "lockstep/parallel/directory.hpp"
#include "lockstep/parallel/shared_problem.hpp"

namespace lockstep::parallel {
namespace {

/// A link of any kind, with the numbers of its atoms.
struct TravellingLink {
  std::uint32_t list;  ///< as in Founding::links
  std::uint32_t number;
  std::int32_t type;
  std::array<std::uint32_t, 4> ends;  ///< a short link repeats its last

  bool is_bond() const { return list < 2; }
  auto name() const { return std::pair(list, number); }
};

/// The links of each atom on a rank's part of the shelf.
class Incidence {
 public:
  Incidence(Ranks& ranks, const Stock& stock, const Founding& founding) {
    const Stock::Part& atoms = stock.part(founding.atoms);
    begin_.assign(atoms.items<Atom>().size() + 1, 0);
    if (founding.ids.count == 0) return;
    std::vector<Bytes> incoming;
    ranks.exchange(address(ranks, stock, founding), incoming);
    const auto for_each = [&](const auto& take) {
      for (const Bytes& bytes : incoming) {
        for (Unpacker unpacker(bytes); !unpacker.is_empty();) {
          const std::size_t place = atoms.striping.place(unpacker.next<std::uint32_t>());
          take(place, unpacker.next<TravellingLink>());
        }
      }
    };
    for_each([&](std::size_t place, const TravellingLink& /*link*/) { ++begin_[place]; });
    std::partial_sum(begin_.begin(), begin_.end(), begin_.begin());
    links_.resize(begin_.back());
    for_each([&](std::size_t place, const TravellingLink& link) { links_[--begin_[place]] = link; });
  }

  std::span<const TravellingLink> of(std::size_t place) const {
    return std::span(links_).subspan(begin_[place], begin_[place + 1] - begin_[place]);
  }

 private:
  /// Each of this rank's links goes to the holder of each of its atoms.
  static std::vector<Bytes> address(const Ranks& ranks, const Stock& stock, const Founding& founding) {
    std::vector<Bytes> outgoing(ranks.size());
    const Striping& striping = stock.part(founding.atoms).striping;
    const System kinds;
    std::uint32_t list = 0;
    for_each_link_list(kinds, [&]<class Link>(const LongList<Link>& /*kind*/) {
      const Stock::Part& part = stock.part(founding.links[list]);
      std::size_t place = 0;
      for (const Link& link : part.items<Link>()) {
        const auto members = ends_of(link);
        TravellingLink sent{
            list, static_cast<std::uint32_t>(part.striping.number(ranks.rank(), place++)), link.type, {}};
        for (std::size_t end = 0; end < sent.ends.size(); ++end) {
          sent.ends[end] = end < members.size() ? founding.ids.find(link.*members[end]).value() : sent.ends[end - 1];
        }
        for (const std::uint32_t end : std::span(sent.ends).first(members.size()))
          Packer{outgoing[striping.holder(end)]}(end, sent);
      }
      ++list;
    });
    return outgoing;
  }

  std::vector<std::size_t> begin_;
  std::vector<TravellingLink> links_;
};

/// In ascending order.
Words own_numbers(Ranks& ranks, const Striping& striping, const std::vector<int>& owners) {
  std::vector<Bytes> outgoing(ranks.size());
  for (std::size_t place = 0; place < owners.size(); ++place)
    Packer{outgoing[owners[place]]}(static_cast<std::uint32_t>(striping.number(ranks.rank(), place)));
  std::vector<Bytes> incoming;
  ranks.exchange(outgoing, incoming);
  Words numbers;
  for (const Bytes& bytes : incoming) {
    for (Unpacker unpacker(bytes); !unpacker.is_empty();) unpacker(numbers.emplace_back());
  }
  std::ranges::sort(numbers);
  return numbers;
}

/// Appends the numbers of the links' atoms that are not among them yet.
void add_ends(std::span<const TravellingLink> links, Words& numbers) {
  const Directory index_of(numbers);
  Words unknown;
  for (const TravellingLink& link : links) {
    for (const std::uint32_t end : link.ends) {
      if (index_of(end) == Directory::kAbsent) unknown.push_back(end);
    }
  }
  std::ranges::sort(unknown);
  numbers.insert(numbers.end(), unknown.begin(), std::unique(unknown.begin(), unknown.end()));
}

/// Adds all links of its own atoms, and then `rings - 1` times the bonds of the atoms that the last links have reached.
std::vector<TravellingLink> fetch_rings(Ranks& ranks, Stock& stock, const Founding& founding, int rings,
                                        Neighbourhood& near) {
  const Stock::Part& part = stock.part(founding.atoms);
  const Incidence incidence(ranks, stock, founding);
  std::vector<TravellingLink> links;
  for (int ring = 0; ring <= rings; ++ring) {
    const auto is_wanted = [&](const TravellingLink& link) { return ring == 0 || (ring < rings && link.is_bond()); };
    const auto answer = [&](std::size_t place, Packer& packer) {
      packer(part.items<Atom>()[place],
             static_cast<std::uint32_t>(std::ranges::count_if(incidence.of(place), is_wanted)));
      for (const TravellingLink& link : incidence.of(place)) {
        if (is_wanted(link)) packer(link);
      }
    };
    const std::size_t earlier_links = links.size();
    near.atoms.reserve(near.numbers.size());
    stock.ask(part.striping, std::span(near.numbers).subspan(near.atoms.size()), answer,
              [&](std::size_t /*at*/, Unpacker& unpacker) {
                unpacker(near.atoms.emplace_back());
                for (auto left = unpacker.next<std::uint32_t>(); left > 0; --left) unpacker(links.emplace_back());
              });
    if (links.size() > earlier_links) add_ends(std::span(links).subspan(earlier_links), near.numbers);
  }
  std::ranges::sort(links, {}, &TravellingLink::name);
  links.erase(std::ranges::unique(links, {}, &TravellingLink::name).begin(), links.end());
  return links;
}

/// Its atoms' ids count from 1, in the order of the numbers.
void add_links(std::span<const TravellingLink> links, const Words& numbers, System& system) {
  if (links.empty()) return;
  const Directory index_of(numbers);
  auto next = links.begin();
  std::uint32_t list = 0;
  for_each_link_list(system, [&]<class Link>(LongList<Link>& own) {
    for (; next != links.end() && next->list == list; ++next) {
      Link link{.type = next->type};
      auto end = next->ends.begin();
      for (const auto member : ends_of(link)) link.*member = static_cast<AtomId>(index_of(*end++) + 1);
      own.push_back(link);
    }
    ++list;
  });
}

void agree_on_lists(Ranks& ranks, std::size_t atoms, LinkProblem& links) {
  const auto for_each_list = [&](const auto& visit) {
    std::apply([&](auto&... each) { (visit(each), ...); },
               std::tie(links.bonded, links.arms, links.excluded, links.weighted, links.torsions));
  };
  std::vector<std::uint64_t> longest;
  for_each_list([&](const auto& lists) { longest.push_back(lists.most); });
  ranks.begin().keep_largest(longest);
  ranks.wait();
  auto most = longest.begin();
  for_each_list([&](auto& lists) {
    lists.most = static_cast<std::uint32_t>(*most++);
    lists.begin.resize(lists.most > 0 ? atoms + 1 : 0);
  });
}

}  // namespace

Neighbourhood fetch_neighbourhood(Ranks& ranks, Stock& stock, const Founding& founding, const std::vector<int>& owners,
                                  Problem& problem) {
  Neighbourhood near;
  near.numbers = own_numbers(ranks, stock.part(founding.atoms).striping, owners);
  near.owned = static_cast<std::uint32_t>(near.numbers.size());
  System system = unpack_link_rules(founding.link_rules);
  const int rings = founding.ids.count == 0 ? 0 : std::max(special_depth(system.force_field, problem.has_coulomb()), 1);
  add_links(fetch_rings(ranks, stock, founding, rings, near), near.numbers, system);

  std::vector<AtomId> ids;
  ids.reserve(near.atoms.size());
  for (Atom& atom : near.atoms) ids.push_back(std::exchange(atom.id, static_cast<AtomId>(ids.size() + 1)));
  near.atoms.swap(system.atoms);
  std::string fault;
  const auto attempt = [&](const auto& work) {
    try {
      work();
    } catch (const Error& error) {
      fault = error.what();
    }
  };
  attempt([&] { problem.list_by_atom(system, near.owned); });
  near.atoms.swap(system.atoms);
  for (std::size_t index = 0; index < ids.size(); ++index) near.atoms[index].id = ids[index];
  agree_on_lists(ranks, near.atoms.size(), problem);
  attempt([&] { problem.limit_pulls(); });
  ranks.refuse_any(fault);
  return near;
}

}  // namespace lockstep::parallel
