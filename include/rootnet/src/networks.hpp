#pragma once

// The part of <rootnet/src.hpp> that needs Eigen: optimizers, neural seeds and eigenproblems.

#include <rootnet/roots.hpp>  // first, since another part defines what this declares

#include <rootnet/src/detail/begin_definitions.hpp>

#include <rootnet/eigenproblem.hpp>
#include <rootnet/neural/neural_seeds.hpp>
#include <rootnet/neural/train_seeds.hpp>
#include <rootnet/optimize/detail/bayesian_regularization_definition.hpp>
#include <rootnet/optimize/detail/bfgs_definition.hpp>
#include <rootnet/optimize/detail/levenberg_marquardt_definition.hpp>
#include <rootnet/optimize/detail/polish_definition.hpp>
#include <rootnet/optimize/detail/uncertainty_definition.hpp>
