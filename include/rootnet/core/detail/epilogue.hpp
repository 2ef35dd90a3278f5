// Closes what prologue.hpp opened.

#pragma pop_macro("min")
#pragma pop_macro("max")
#pragma pop_macro("small")
