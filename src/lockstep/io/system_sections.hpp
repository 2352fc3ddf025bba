#pragma once

#include <string_view>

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
    sections[std::string(name)] = std::move(writer.bytes);
  }

  /// A section that files of earlier versions lack.
  template <class Layout>
  void optional(std::string_view name, const Layout& layout) const {
    (*this)(name, layout);
  }
};

struct SectionReader {
  const Sections& sections;

  template <class Layout>
  void operator()(std::string_view name, const Layout& layout) const {
    try {
      const auto found = sections.find(name);
      if (found == sections.end()) throw Error("it is missing");
      ByteReader reader(found->second);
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
