#pragma once

// How functions are compiled.

/// Marks a function that <rootnet/src.hpp> compiles once if ROOTNET_SEPARATE_COMPILATION is defined. Without
/// that macro, the header that declares it includes its definition.
#if defined(ROOTNET_SEPARATE_COMPILATION)
#define ROOTNET_DECL
#else
#define ROOTNET_DECL inline
#endif

/// Begins an explicit instantiation: a definition in <rootnet/src.hpp>, and a declaration elsewhere.
#if defined(ROOTNET_SOURCE)
#define ROOTNET_TEMPLATE template
#else
#define ROOTNET_TEMPLATE extern template
#endif
