#pragma once

#include <rootnet/core/detail/prologue.hpp>

#include <rootnet/network/activation.hpp>
#include <rootnet/network/backpropagation.hpp>
#include <rootnet/network/feedforward.hpp>
#include <rootnet/network/layer.hpp>
#include <rootnet/network/regression.hpp>
#include <rootnet/network/scaling.hpp>
#include <rootnet/network/training.hpp>
#include <rootnet/optimize.hpp>

#include <rootnet/core/detail/epilogue.hpp>
