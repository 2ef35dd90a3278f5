// Linked beside main.cpp, this finds any definition in a header that lacks `inline`.

#include <rootnet/rootnet.hpp>

#if __has_include(<nlohmann/json.hpp>)
#include <rootnet/io.hpp>
#endif
