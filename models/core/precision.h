#pragma once

namespace mien {

/// `Reduced` multiplies in 16-bit integers where that is faster: on x86, which does two integer products in the time of
/// one float product, and only in wide layers. It also halves the memory of those layers' weights.
enum class Precision { Float, Reduced };

} // namespace mien
