// Opens each module's header, and epilogue.hpp closes it. The two nest, so neither has an include guard.

#if (__cplusplus <= 201703L && !(defined(_MSVC_LANG) && _MSVC_LANG > 201703L)) || \
    !(defined(__cpp_exceptions) || defined(_CPPUNWIND))
// Unlike #error, a missing file ends the compilation, so that this is the only message.
#include "rootnet's C++ headers need C++20 and exceptions. Without them, use <rootnet/rootnet.h>"
#endif

// Macros of <windows.h> that are ordinary names here. The program gets them back afterwards.
#pragma push_macro("min")
#pragma push_macro("max")
#pragma push_macro("small")
#undef min
#undef max
#undef small
