#pragma once

#include <rootnet/network/activation.hpp>
#include <rootnet/network/backpropagation.hpp>
#include <rootnet/network/feedforward.hpp>
