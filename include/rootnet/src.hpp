#pragma once

// For separate compilation: define ROOTNET_SEPARATE_COMPILATION in every file of a program, and include this
// header in exactly one, before any other of rootnet's. Or give each of its parts a file, so that they
// compile side by side, as the CMake target rootnet::compiled does.

#include <rootnet/src/roots.hpp>

#include <rootnet/src/real_roots.hpp>

#include <rootnet/src/networks.hpp>
