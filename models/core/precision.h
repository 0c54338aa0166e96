#pragma once

namespace mien {

/// `Reduced` multiplies in 16-bit integers where that pays: on x86, which does two such products for each float one,
/// and in layers wide enough to repay the conversion. It also halves their weights' memory.
enum class Precision { Float, Reduced };

} // namespace mien
