#pragma once

// Saving and loading models. This header needs nlohmann-json, so <rootnet/rootnet.hpp> leaves it out.

#include <rootnet/core/detail/prologue.hpp>

#include <rootnet/io/model_file.hpp>

#include <rootnet/core/detail/epilogue.hpp>
