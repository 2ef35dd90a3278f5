// rootnet._core: the library's calls on NumPy arrays. The package around it settles types and shapes.

#include "modes.hpp"
#include "real_roots.hpp"
#include "roots.hpp"
#include "seeds.hpp"

#include <rootnet/version.hpp>

PYBIND11_MODULE(_core, core) {
  core.attr("version") = py::make_tuple(ROOTNET_VERSION_MAJOR, ROOTNET_VERSION_MINOR, ROOTNET_VERSION_PATCH);
  binding::add_seeds(core);
  binding::add_roots(core);
  binding::add_real_roots(core);
  binding::add_modes(core);
}
