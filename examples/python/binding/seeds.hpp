#pragma once

#include "arrays.hpp"
#include "interrupts.hpp"

#include <rootnet/io.hpp>
#include <rootnet/neural/pretrained_seeds.hpp>
#include <rootnet/neural/train_seeds.hpp>

#include <pybind11/stl/filesystem.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

namespace binding {

using rootnet::NeuralSeeds;

template <class T>
NeuralSeeds train_seeds(const Array<T>& matrix, const std::vector<std::size_t>& hidden_units,
                        std::optional<std::size_t> iterations, std::uint64_t seed) {
  const Rows<T> rows(matrix);
  rootnet::Adam optimizer = rootnet::seed_optimizer_for(rows.degree());
  optimizer.max_iterations = iterations.value_or(optimizer.max_iterations);
  return interruptibly(rootnet::SeedOptions{.hidden_units = hidden_units, .seed = seed},
                       [&, view = rows.view(), degree = rows.degree()](const rootnet::SeedOptions& watched) {
                         return rootnet::train_seeds(view, degree, watched, optimizer);
                       });
}

inline void save(const NeuralSeeds& seeds, const std::filesystem::path& path) try {
  const WithoutGil released;
  rootnet::save_model(seeds, path);
} catch (const std::system_error& error) {
  PyErr_SetObject(PyExc_OSError, py::make_tuple(error.code().value(), error.what()).ptr());
  throw py::error_already_set();
}

/// What pickle does from protocol 2 on, for every protocol.
inline py::tuple reduce(const py::object& seeds) {
  return py::make_tuple(py::module_::import("copyreg").attr("__newobj__"),
                        py::make_tuple(py::type::of(seeds)), seeds.attr("__getstate__")());
}

inline void add_seeds(py::module_& core) {
  using rootnet::SeedReport;
  py::class_<SeedReport>(core, "SeedReport", "What training did. Sweeps are means over the held-out rows.")
      .def_readonly("training_rows", &SeedReport::training_rows)
      .def_readonly("held_out_rows", &SeedReport::held_out_rows)
      .def_readonly("skipped_rows", &SeedReport::skipped_rows)
      .def_readonly("polygon_sweeps", &SeedReport::polygon_sweeps)
      .def_readonly("neural_sweeps", &SeedReport::neural_sweeps)
      .def_readonly("declined_share", &SeedReport::declined_share)
      .def("__reduce__", refuse_to_pickle);
  py::class_<NeuralSeeds>(core, "NeuralSeeds",
                          "A network that predicts the roots of polynomials of one degree.")
      .def_property_readonly("degree", &NeuralSeeds::degree)
      .def_property_readonly("report", &NeuralSeeds::report)
      .def("save", save, py::arg("path"), "Writes a model file, which C++ and the command read too.")
      .def("__reduce__", reduce)
      .def(py::pickle([](const NeuralSeeds& seeds) { return rootnet::model_to_json(seeds); },
                      [](const std::string& text) { return rootnet::model_from_json<NeuralSeeds>(text); }));

  core.def("train_float_seeds", train_seeds<double>);
  core.def("train_complex_seeds", train_seeds<Complex>);
  core.def("pretrained_seeds", rootnet::pretrained_seeds, py::return_value_policy::copy);
  core.def("load_seeds", rootnet::load_model<NeuralSeeds>, py::arg("path"), "Reads a model file.",
           py::call_guard<WithoutGil>());
}

}  // namespace binding
