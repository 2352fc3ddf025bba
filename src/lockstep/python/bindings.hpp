#pragma once

// The private module lockstep._core. python/lockstep/_core.pyi documents it, and the package checks its arguments.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <string_view>

namespace lockstep::python {

namespace nb = nanobind;

void bind_engine(nb::module_& module);
void bind_reductions(nb::module_& module);

/// A message may quote a file that is not UTF-8.
nb::str to_text(std::string_view bytes);

}  // namespace lockstep::python
