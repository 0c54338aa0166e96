#pragma once

namespace mien {

/// Has the allocator reuse the memory of freed frames. Otherwise each frame's pages go back to the system, to be
/// faulted in and cleared again.
void reuseFrameMemory();

} // namespace mien
