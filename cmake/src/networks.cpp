#include <rootnet/src/networks.hpp>
