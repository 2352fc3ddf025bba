#pragma once

#include <string_view>
#include <utility>

#include "lockstep/io/bytes.hpp"
#include "lockstep/io/section_file.hpp"
#include "lockstep/model/system.hpp"

namespace lockstep::io {

// A visitor of sections is called with a section's name and a function that states its layout.

struct SectionWriter {
  Sections& sections;

  template <class Layout>
  void operator()(std::string_view name, const Layout& layout) const {
    ByteWriter writer;
    layout(writer);
    if (writer.stowed.depot() != nullptr) {
      writer.stowed.append(std::exchange(writer.bytes, {}));
      sections.stowed[std::string(name)] = std::move(writer.stowed);
    }
    sections[std::string(name)] = std::move(writer.bytes);
  }

  /// A section that files of earlier versions lack.
  template <class Layout>
  void optional(std::string_view name, const Layout& layout) const {
    (*this)(name, layout);
  }
};

inline ByteReader reader_of(const LongList<char>& bytes) {
  const auto fill = [&bytes, first = std::size_t{0}](std::span<char> next) mutable {
    bytes.read({std::exchange(first, first + next.size()), next.size()}, next.data());
  };
  return {bytes.size(), fill, bytes.depot()};
}

struct SectionReader {
  const Sections& sections;

  template <class Layout>
  void operator()(std::string_view name, const Layout& layout) const {
    try {
      const auto found = sections.find(name);
      if (found == sections.end()) throw Error("it is missing");
      const auto stowed = sections.stowed.find(name);
      ByteReader reader = stowed != sections.stowed.end() ? reader_of(stowed->second) : ByteReader(found->second);
      layout(reader);
      reader.finish();
    } catch (const Error& error) {
      throw Error("section `" + std::string(name) + "` is faulty: " + error.what());
    }
  }

  template <class Layout>
  void optional(std::string_view name, const Layout& layout) const {
    if (sections.contains(name)) (*this)(name, layout);
  }
};

/// Adds sections that hold every bit of the system.
void put_system(const System& system, Sections& sections);

/// Throws Error unless the sections hold a consistent system whose styles this release has.
System get_system(const Sections& sections);

}  // namespace lockstep::io
