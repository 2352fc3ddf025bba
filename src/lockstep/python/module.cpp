#include <exception>

#include "lockstep/numerics/error.hpp"
#include "lockstep/python/bindings.hpp"
#include "lockstep/script/interpreter.hpp"

namespace lockstep::python {
namespace {

void translate_error(const std::exception_ptr& thrown, void* type) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    PyErr_SetObject(static_cast<PyObject*>(type), to_text(error.what()).ptr());
  }
}

}  // namespace

nb::str to_text(std::string_view bytes) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size is passed too
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "backslashreplace"));
}

}  // namespace lockstep::python

// NOLINTNEXTLINE(performance-unnecessary-value-param): nanobind's macro declares it
NB_MODULE(_core, module) {
  using namespace lockstep::python;
  // A simulation that lives until the process ends is no leak.
  nb::set_leak_warnings(false);
  PyObject* const error = PyErr_NewExceptionWithDoc(
      "lockstep.Error", "A fault of the input or of a run, with the message that the program prints.",
      PyExc_RuntimeError, nullptr);
  module.attr("Error") = nb::borrow(error);
  nb::register_exception_translator(translate_error, error);
  module.attr("__version__") = to_text(lockstep::script::product_version());
  bind_engine(module);
  bind_reductions(module);
}
