#pragma once

#include <rootnet/core/detail/prologue.hpp>

#include <rootnet/optimize/adam.hpp>
#include <rootnet/optimize/bayesian_regularization.hpp>
#include <rootnet/optimize/bfgs.hpp>
#include <rootnet/optimize/levenberg_marquardt.hpp>
#include <rootnet/optimize/objective.hpp>
#include <rootnet/optimize/optimizer.hpp>
#include <rootnet/optimize/particle_swarm.hpp>
#include <rootnet/optimize/uncertainty.hpp>

#include <rootnet/core/detail/epilogue.hpp>
