#include "app/commands.h"
#include "app/console.h"
#include "app/json_output.h"
#include "vision/extension.h"
#include "vision/gallery/transfer.h"

namespace mien {
namespace {

/// Looks the name up before the file is opened for writing, which would create it.
Person enrolled(const Options& options, const std::string& name) {
    return Gallery(options.gallery, Access::Read).personNamed(name);
}

std::string summary(std::int64_t people, std::int64_t samples) {
    return counted(people, "person", "people") + " and " + counted(samples, "sample", "samples");
}

} // namespace

int runGalleryList(const Options& options) {
    const std::vector<Person> people = Gallery(options.gallery, Access::Read).people();
    if (options.json) {
        print(peopleJson(people));
        return 0;
    }
    for (const Person& person : people)
        print(person.name + '\t' + counted(person.samples, "sample", "samples") + '\n');
    if (people.empty())
        tell("Nobody is enrolled in " + options.gallery.string() + ". Add someone with \"mien enroll NAME PHOTO\".");
    return 0;
}

int runGalleryRename(const Options& options) {
    const Person person = enrolled(options, options.name);
    Gallery(options.gallery, Access::Write).rename(person.id, options.otherName);
    print("Renamed " + person.name + " to " + enrolled(options, options.otherName).name + ".\n");
    return 0;
}

int runGalleryMerge(const Options& options) {
    const Person person = enrolled(options, options.name);
    const Person into = enrolled(options, options.otherName);
    Gallery(options.gallery, Access::Write).merge(person.id, into.id);
    print("Merged " + person.name + " into " + into.name + ".\n");
    return 0;
}

int runGalleryRemove(const Options& options) {
    const Person person = enrolled(options, options.name);
    Gallery(options.gallery, Access::Write).remove(person.id);
    print("Erased " + person.name + ", with " + counted(person.samples, "sample", "samples") + " and any visits.\n");
    return 0;
}

int runGalleryCheck(const Options& options) {
    if (std::error_code error; !std::filesystem::exists(options.gallery, error))
        throw Error("%1 doesn't exist.", {options.gallery});
    const Gallery gallery(options.gallery, Access::Read);
    gallery.check();
    const std::vector<Person> people = gallery.people();
    std::int64_t samples = 0;
    for (const Person& person : people)
        samples += person.samples;
    print(options.gallery.string() + " is whole: " + summary(std::ssize(people), samples) + ".\n");
    return 0;
}

int runGalleryImport(const Options& options) {
    static_cast<void>(Gallery(options.gallery, Access::Read)); // refuses a bad gallery before the long part
    const std::filesystem::path from = options.inputs.at(0);
    std::error_code error;
    const Import found = std::filesystem::is_directory(from, error)
                             ? readImportFolder(from, Analyzer(), ProgressBar().progress())
                             : readImportFile(from);
    for (const Error& reason : found.skipped)
        tell(std::string("Skipped: ") + reason.what());
    if (found.people.empty() && !found.skipped.empty())
        throw Error("No photo in %1 could be enrolled.", {from});
    if (interruption().stop_requested())
        throw Cancelled();

    const Gallery::Added added = Gallery(options.gallery, Access::Write).add(found.people);
    print("Added " + summary(added.people, added.samples) + "; " + std::to_string(added.repeats) + " there already, " +
          std::to_string(found.skipped.size()) + " skipped.\n");
    return 0;
}

int runGalleryExport(const Options& options) {
    const auto format = extensionOf(options.output) == ".json" ? ExportFormat::FaceApiJson : ExportFormat::Gallery;
    const int people =
        exportGallery(Gallery(options.gallery, Access::Read), options.output, format, ProgressBar().progress());
    print("Exported " + counted(people, "person", "people") + " to " + options.output.string() + ".\n");
    return 0;
}

int runGalleryKeepVisits(const Options& options) {
    if (options.days)
        Gallery(options.gallery, Access::Write).setVisitDays(*options.days);
    const int days = Gallery(options.gallery, Access::Read).visitDays();
    print(days > 0 ? "Visits are kept for " + counted(days, "day", "days") + ".\n" : "Visits are not kept.\n");
    return 0;
}

} // namespace mien
