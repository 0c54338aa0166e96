#include "vision/gallery/enrolment/transfer.h"
#include "vision/gallery/names.h"
#include "vision/media/folders.h"

#include <regex>

namespace mien {
namespace {

namespace fs = std::filesystem;

/// The photos of a person's folder, or loose ones whose names differ only by a number.
struct PhotoSet {
    std::vector<Sample> samples;
    std::vector<GroupPhoto> groupPhotos;
};

std::string nameOfLoosePhoto(const fs::path& file) {
    return normalisedName(file.stem());
}

/// "Name" for "Name_1", "Name-02" and "Name (2)".
std::string withoutNumber(const std::string& name) {
    static const std::regex numbered(R"((.*[^ _-])([_-]\d+| ?\(\d+\)))");
    std::smatch parts;
    return std::regex_match(name, parts, numbered) ? parts.str(1) : name;
}

void addPerson(Import& result, Enrolment person) {
    std::ranges::copy(doubtsAbout(person), std::back_inserter(result.warnings));
    if (!person.samples.empty())
        result.people.push_back(std::move(person));
}

/// Groups numbered photos by face. The bare name goes to the group of the unnumbered photo or, without one, to the
/// largest group of several. Any other group is named after its first file.
void addLoosePhotos(Import& result, const std::string& bareName, PhotoSet set) {
    adoptMatchingFaces(set.samples, set.groupPhotos);
    const auto isBare = [&](const Sample& sample) { return nameOfLoosePhoto(sample.origin) == bareName; };
    std::map<std::string, std::vector<Sample>> people;
    bool isFirst = std::ranges::none_of(set.samples, isBare);
    for (const std::vector<std::size_t>& group : groupByFace(set.samples)) {
        const bool getsBareName = (std::exchange(isFirst, false) && group.size() > 1) ||
                                  std::ranges::any_of(group, [&](std::size_t i) { return isBare(set.samples[i]); });
        std::vector<Sample>& own =
            people[getsBareName ? bareName : nameOfLoosePhoto(set.samples[group.front()].origin)];
        for (const std::size_t member : group)
            own.push_back(set.samples[member]);
    }
    for (auto& [name, samples] : people)
        addPerson(result, {name, std::move(samples)});
    for (GroupPhoto& photo : set.groupPhotos)
        result.unclear.push_back({nameOfLoosePhoto(photo.file), std::move(photo)});
}

} // namespace

Import readImportFolder(const fs::path& folder, const Analyzer& analyzer, const AnalysisSettings& settings,
                        const Progress& progress) {
    const FolderListing listing = photosBelow(folder);
    listing.requirePhotos(folder);

    Import result;
    result.warnings = listing.passedOver;
    std::map<std::string, PhotoSet> inFolders;
    std::map<std::string, PhotoSet> loose;
    const auto add = [&](const PhotoResult& photo) {
        try {
            if (photo.error)
                throw Error(*photo.error);
            std::ranges::copy(photo.warnings, std::back_inserter(result.warnings));
            const fs::path within = photo.file.lexically_relative(folder);
            PhotoSet& set = within.has_parent_path() ? inFolders[normalisedName(*within.begin())]
                                                     : loose[withoutNumber(nameOfLoosePhoto(within))];
            if (photo.faces.size() > 1)
                set.groupPhotos.push_back(groupPhotoOf(photo));
            else
                set.samples.push_back(sampleOf(chooseFace(photo.faces, photo.file), photo.file.filename()));
        } catch (const Error& error) {
            result.skipped.push_back(Error::naming(photo.file, error));
        }
    };
    findFacesToEnrol(analyzer, listing.files, settings, add, progress);

    for (auto& [name, set] : inFolders) {
        progress.throwIfCancelled();
        adoptMatchingFaces(set.samples, set.groupPhotos);
        addPerson(result, {name, std::move(set.samples)});
        for (GroupPhoto& photo : set.groupPhotos)
            result.unclear.push_back({name, std::move(photo)});
    }
    for (auto& [name, set] : loose) {
        progress.throwIfCancelled();
        addLoosePhotos(result, name, std::move(set));
    }
    std::ranges::stable_sort(result.people, {}, &Enrolment::name);
    return result;
}

} // namespace mien
