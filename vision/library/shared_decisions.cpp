#include "vision/library/shared_decisions.h"

namespace mien {
namespace {

/// `use` is also told whether the other folder holds this one.
void forOtherIndexes(PhotoIndex& index, const std::filesystem::path& gallery,
                     const std::function<void(PhotoIndex&, bool)>& use) {
    const std::filesystem::path own = resolvedPath(index.folder());
    for (const auto& [folder, file, trouble] : rememberedFolders(gallery)) {
        if (trouble || (file == index.file() && index.isRemembered()))
            continue;
        try {
            PhotoIndex other(folder, file);
            use(other, isWithin(own, folder));
        } catch (const Error&) {
            // An index of quite another folder must not make this one unusable.
            if (isWithin(own, folder) || isWithin(folder, own))
                throw;
        }
    }
}

} // namespace

std::vector<Decision> decisionsOfOtherFolders(PhotoIndex& index, const std::filesystem::path& gallery) {
    std::vector<Decision> all;
    forOtherIndexes(index, gallery, [&](PhotoIndex& other, bool /*isAbove*/) {
        std::ranges::move(other.decisions(), std::back_inserter(all));
    });
    return all;
}

PhotoIndex::Marks markEverywhere(PhotoIndex& index, const PhotoIndex::Marks& marks,
                                 const std::filesystem::path& gallery) {
    std::optional<std::vector<Decision>> decisions;
    forOtherIndexes(index, gallery, [&](PhotoIndex& other, bool isAbove) {
        if (!decisions)
            decisions = index.decisionsOf(marks);
        other.adopt(*decisions, isAbove ? PhotoIndex::Reach::All : PhotoIndex::Reach::Known);
    });
    return index.mark(marks);
}

} // namespace mien
