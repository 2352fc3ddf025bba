#include "lockstep/engine/fixes/contacts.hpp"

#include <cmath>
#include <span>
#include "lockstep/numerics/error.hpp"

namespace lockstep::formulas {
namespace {

using Kind = Shape::Kind;

bool is_bounded_along(const Shape& solid, int axis) {
  return solid.kind == Kind::block || (solid.kind == Kind::cylinder && axis == solid.axis);
}

Triple radial(const Shape& solid) {
  return triple(
      [&](int axis) { return is_bounded_along(solid, axis) ? F(0) : F(along(x, axis)) - solid.centre[axis]; });
}

std::vector<Contact> from_within(const Shape& solid) {
  std::vector<Contact> contacts;
  for (int axis = 0; axis < 3; ++axis) {
    for (const double inwards : {1.0, -1.0}) {
      const double place = (inwards > 0 ? solid.lo : solid.hi)[axis];
      if (!is_bounded_along(solid, axis) || std::abs(place) >= Region::kFar / 2) continue;
      contacts.push_back(
          {1, (F(along(x, axis)) - place) * inwards, triple([&](int k) { return k == axis ? inwards : 0; })});
    }
  }
  if (solid.kind != Kind::block) {
    const F distance = sqrt(dot(radial(solid), radial(solid)));
    contacts.push_back({distance, solid.radius - distance, ratio(-1, distance) * radial(solid)});
  }
  return contacts;
}

Contact from_without(const Shape& solid) {
  const F from_centre = sqrt(dot(radial(solid), radial(solid)));
  const F beyond = ratio(larger(from_centre - solid.radius, 0), from_centre);
  const Triple gap = triple([&](int axis) {
    const F place = along(x, axis);
    return is_bounded_along(solid, axis) ? larger(place - solid.hi[axis], 0) - larger(solid.lo[axis] - place, 0)
                                         : beyond * radial(solid)[axis];
  });
  const F distance = sqrt(dot(gap, gap));
  return {1, distance, ratio(1, distance) * gap};
}

Contact with_plane(const Shape& plane, bool is_outside) {
  const Triple normal = F(is_outside ? -1 : 1) * numbers(plane.normal);
  return {1, dot(property(x) - numbers(plane.centre), normal), normal};
}

std::vector<Contact> of_solid(const Shape& solid, bool is_outside) {
  if (solid.kind == Kind::plane) return {with_plane(solid, is_outside)};
  if (solid.kind != Kind::prism) return is_outside ? std::vector{from_without(solid)} : from_within(solid);
  if (is_outside) throw Error("a wall on the outside of a prism is not supported; use a block, or planes");
  std::vector<Contact> contacts;
  for (const Shape& face : faces_of(solid)) contacts.push_back(with_plane(face, false));
  return contacts;
}

/// The terms that make the last one.
std::span<const Shape> last_part(std::span<const Shape> shapes) {
  std::size_t first = shapes.size();
  for (int missing = 1; missing > 0;) {
    const Kind kind = shapes[--first].kind;
    missing += kind == Kind::either || kind == Kind::both ? 1 : -1;
  }
  return shapes.subspan(first);
}

F holds(std::span<const Shape> shapes, bool is_inverted, const Triple& point) {
  const F inside = F::in_region({{shapes.begin(), shapes.end()}}, point);
  return is_inverted ? unless(inside) : inside;
}

// NOLINTNEXTLINE(misc-no-recursion): regions nest at most kDeepestRegion deep
std::vector<Contact> contacts_of(std::span<const Shape> shapes, bool is_inverted) {
  const Shape& last = shapes.back();
  const bool is_outside = last.is_outside != is_inverted;
  if (shapes.size() == 1) {
    std::vector<Contact> contacts = of_solid(last, is_outside);
    for (Contact& contact : contacts) contact.exists = both(contact.exists, holds(shapes, is_inverted, property(x)));
    return contacts;
  }
  const std::span<const Shape> second = last_part(shapes.first(shapes.size() - 1));
  const std::span<const Shape> parts[] = {shapes.first(shapes.size() - 1 - second.size()), second};
  // The surface of an intersection lies in the other part, and that of a union outside it.
  const bool is_union = (last.kind == Kind::either) != is_outside;
  std::vector<Contact> contacts;
  for (int part = 0; part < 2; ++part) {
    for (Contact& contact : contacts_of(parts[part], is_outside)) {
      contact.exists = both(contact.exists, holds(parts[1 - part], is_outside != is_union,
                                                  property(x) - contact.distance * contact.direction));
      contacts.push_back(contact);
    }
  }
  return contacts;
}

}  // namespace

std::vector<Contact> contacts_with(const Region& region) {
  return region.is_everywhere() ? std::vector<Contact>() : contacts_of(region.shapes, false);
}

}  // namespace lockstep::formulas
