#pragma once

// For separate compilation: define ROOTNET_SEPARATE_COMPILATION in every file of a program, and include this
// header in exactly one, before any other of rootnet's. The CMake target rootnet::compiled does both.

#if !defined(ROOTNET_SEPARATE_COMPILATION)
#error "<rootnet/src.hpp> needs ROOTNET_SEPARATE_COMPILATION, defined in every file of the program"
#endif
#if defined(ROOTNET_DECL)
#error "include <rootnet/src.hpp> before any other header of rootnet"
#endif

#define ROOTNET_SOURCE

#include <rootnet/c/detail/definitions.hpp>
#include <rootnet/eigenproblem.hpp>
#include <rootnet/exact.hpp>
#include <rootnet/exact/detail/definitions.hpp>
#include <rootnet/neural/neural_seeds.hpp>
#include <rootnet/neural/train_seeds.hpp>
#include <rootnet/optimize/detail/bayesian_regularization_definition.hpp>
#include <rootnet/optimize/detail/bfgs_definition.hpp>
#include <rootnet/optimize/detail/levenberg_marquardt_definition.hpp>
#include <rootnet/optimize/detail/polish_definition.hpp>
#include <rootnet/optimize/detail/uncertainty_definition.hpp>
#include <rootnet/roots.hpp>
#include <rootnet/roots/detail/entry.hpp>
#include <rootnet/roots/detail/exact_fallback_definition.hpp>
#include <rootnet/roots/detail/real/compiled.hpp>
#include <rootnet/roots/detail/two_word_rows_definition.hpp>
