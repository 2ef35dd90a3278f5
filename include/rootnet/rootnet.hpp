#pragma once

// Everything but <rootnet/io.hpp>, which needs nlohmann-json.

#include <rootnet/core.hpp>
