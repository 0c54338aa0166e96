#pragma once

#include <filesystem>
#include <vector>

namespace mien {

/// Whether an input names a folder. "demo" is always the demo.
bool isFolder(const std::string& address);

/// The photos in and below a folder, in the order of their names' bytes. Hidden files, a NAS's own folders and other
/// files are passed over, and a folder that several links lead to is entered once. A file that is named like a photo,
/// or a folder that can't be listed, is included even so: reading it will say what is wrong.
std::vector<std::filesystem::path> photosBelow(const std::filesystem::path& folder);

} // namespace mien
