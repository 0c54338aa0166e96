#include "app/commands.h"
#include "app/console.h"
#include "app/json_output.h"
#include "app/scanning.h"
#include "vision/base/extension.h"
#include "vision/base/limits.h"
#include "vision/gallery/enrolment/transfer.h"
#include "vision/library/erasure.h"

namespace mien {
namespace {

Person enrolled(const SharedOptions& options, const std::string& name) {
    return Gallery(options.gallery, Access::Read).people.named(name);
}

std::string summary(std::int64_t people, std::int64_t samples) {
    return counted(people, "person", "people") + " and " + counted(samples, "sample", "samples");
}

} // namespace

int listPeople(const SharedOptions& shared, bool asJson) {
    const std::vector<Person> people = Gallery(shared.gallery, Access::Read).people.all();
    if (asJson) {
        print(peopleJson(people));
        return 0;
    }
    for (const Person& person : people)
        print(person.name + '\t' + counted(person.samples, "sample", "samples") + '\n');
    if (people.empty())
        tell("Nobody is enrolled in " + shared.gallery.string() + ". Add someone with \"mien enroll NAME PHOTO\".");
    return 0;
}

int renamePerson(const SharedOptions& shared, const std::string& name, const std::string& other) {
    const Person person = enrolled(shared, name);
    Gallery gallery(shared.gallery, Access::Amend);
    gallery.rename(person.id, other);
    std::vector<Person> others = gallery.people.all();
    std::erase_if(others, [&](const Person& one) { return one.id == person.id; });
    tell(warningsOfSimilarNames(std::array{Enrolment{other, {}}}, others));
    print("Renamed " + person.name + " to " + enrolled(shared, other).name + ".\n");
    return 0;
}

int mergePeople(const SharedOptions& shared, const std::string& name, const std::string& other) {
    const Person person = enrolled(shared, name);
    const Person into = enrolled(shared, other);
    Gallery(shared.gallery, Access::Amend).merge(person.id, into.id);
    print("Merged " + person.name + " into " + into.name + ".\n");
    return 0;
}

int removePerson(const SharedOptions& shared, const std::string& name) {
    const Person person = enrolled(shared, name);
    Gallery gallery(shared.gallery, Access::Amend, optionsForErasing());
    const Erasure erasure = erasePerson(person.id, gallery);
    print("Erased " + person.name + ", with " + counted(person.samples, "sample", "samples") + " and any visits.\n");
    if (const auto faces = static_cast<std::int64_t>(erasure.countFaces()); faces > 0)
        print("Erased " + counted(faces, "face", "faces") + " from the remembered folders.\n");
    tell(erasure.failures);
    std::vector<std::filesystem::path> folders;
    for (const RememberedFolder& one :
         erasure.failures.empty() ? rememberedFolders(shared.gallery) : std::vector<RememberedFolder>())
        folders.push_back(one.folder);
    if (const int sidecars = findNameInSidecars(folders, person.name, false).saved; sidecars > 0)
        tell("The name is still in " + counted(sidecars, "sidecar", "sidecars") +
             " of the remembered folders. \"mien tag --remove NAME FOLDER\" takes it out.");
    return erasure.failures.empty() ? 0 : 1;
}

int forgetCorrections(const SharedOptions& shared) {
    print("Erased " + counted(Gallery(shared.gallery, Access::Amend).forgetCorrections(), "face", "faces") + ".\n");
    return 0;
}

int checkGallery(const SharedOptions& shared) {
    if (std::error_code error; !std::filesystem::exists(shared.gallery, error))
        throw Error("%1 doesn't exist.", {shared.gallery});
    const Gallery gallery(shared.gallery, Access::Read);
    gallery.check();
    const std::vector<Person> people = gallery.people.all();
    std::int64_t samples = 0;
    for (const Person& person : people)
        samples += person.samples;
    print(shared.gallery.string() + " is whole: " + summary(std::ssize(people), samples) + ".\n");
    return 0;
}

int importPeople(const SharedOptions& shared, const std::string& from, bool fromTags) {
    // Read first, which refuses a bad gallery before the long part.
    const std::vector<Person> enrolled = Gallery(shared.gallery, Access::Read).people.all();
    std::error_code error;
    Import found = fromTags ? readTaggedFolder(shared, from)
                   : std::filesystem::is_directory(from, error)
                       ? readImportFolder(from, Analyzer(), shared.settings(), ProgressBar().progress())
                       : readImportFile(from);
    for (const Import::Unclear& unclear : found.unclear)
        found.skipped.push_back(unclear.photo.refusal());
    std::ranges::copy(warningsOfSimilarNames(found.people, enrolled), std::back_inserter(found.warnings));
    for (const Error& warning : found.warnings)
        tell(std::string("Warning: ") + warning.what());
    for (const Error& reason : found.skipped)
        tell(std::string("Skipped: ") + reason.what());
    if (found.people.empty() && !found.skipped.empty())
        throw Error("No photo in %1 could be enrolled.", {from});
    if (interruption().stop_requested())
        throw Cancelled();

    Gallery gallery(shared.gallery, Access::Write);
    const Gallery::Added added = gallery.add(found.people);
    print("Added " + summary(added.people, added.samples) + "; " + std::to_string(added.repeats) + " there already, " +
          std::to_string(found.skipped.size()) + " skipped.\n");
    if (const std::optional<Error> advice = adviceOnSamples(found.people, gallery))
        tell(advice->what());
    return 0;
}

int exportPeople(const SharedOptions& shared, const std::filesystem::path& file) {
    const auto format = extensionOf(file) == ".json" ? ExportFormat::FaceApiJson : ExportFormat::Gallery;
    const int people = exportGallery(Gallery(shared.gallery, Access::Read), shared.destination(file), format,
                                     ProgressBar().progress());
    print("Exported " + counted(people, "person", "people") + " to " + file.string() + ".\n");
    return 0;
}

int keepVisits(const SharedOptions& shared, const std::optional<int>& wanted) {
    if (wanted)
        Gallery(shared.gallery, Access::Write).setVisitDays(*wanted);
    const int days = Gallery(shared.gallery, Access::Read).visits.days();
    print(days > 0 ? "Visits are kept for " + counted(days, "day", "days") + ".\n" : "Visits are not kept.\n");
    return 0;
}

int keepPictures(const SharedOptions& shared, const std::string& wanted) {
    if (!wanted.empty())
        Gallery(shared.gallery, Access::Write).setKeepsPictures(wanted == "on");
    print(Gallery(shared.gallery, Access::Read).pictures.areKept() ? "Enrolled people's visits keep their picture.\n"
                                                                   : "Enrolled people's visits keep no picture.\n");
    return 0;
}

int publishPerson(const SharedOptions& shared, const std::string& name, const std::string& wanted) {
    Gallery gallery(shared.gallery, wanted.empty() ? Access::Read : Access::Amend);
    const Person person = gallery.people.named(name);
    if (!wanted.empty())
        gallery.setPublished(person.id, wanted == "on");
    print(person.name + (gallery.published().contains(person.id) ? " has" : " has no") +
          " sensors in Home Assistant.\n");
    return 0;
}

int keepStrangers(const SharedOptions& shared, const std::optional<int>& wanted) {
    if (wanted)
        Gallery(shared.gallery, Access::Write).setStrangerDays(*wanted);
    const int days = Gallery(shared.gallery, Access::Read).strangers.days();
    print(days > 0 ? "Strangers' faces are kept for " + counted(days, "day", "days") + ".\n"
                   : "Strangers' faces are not kept.\n");
    return 0;
}

} // namespace mien
