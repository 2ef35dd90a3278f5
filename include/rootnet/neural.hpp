#pragma once

#include <rootnet/core/detail/prologue.hpp>

#include <rootnet/neural/neural_seeds.hpp>
#include <rootnet/neural/pretrained_seeds.hpp>
#include <rootnet/neural/regressor.hpp>
#include <rootnet/neural/seed_model.hpp>
#include <rootnet/neural/seed_network.hpp>
#include <rootnet/neural/train_seeds.hpp>
#include <rootnet/roots.hpp>

#include <rootnet/core/detail/epilogue.hpp>
