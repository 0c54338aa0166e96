#include "app/commands.h"
#include "app/console.h"
#include "app/json_output.h"
#include "vision/base/extension.h"
#include "vision/base/limits.h"
#include "vision/gallery/enrolment/transfer.h"
#include "vision/library/erasure.h"

namespace mien {
namespace {

using TwoNames = std::pair<std::string, std::string>;

Person enrolled(const SharedOptions& options, const std::string& name) {
    return Gallery(options.gallery, Access::Read).people.named(name);
}

std::string summary(std::int64_t people, std::int64_t samples) {
    return counted(people, "person", "people") + " and " + counted(samples, "sample", "samples");
}

int listPeople(const SharedOptions& options, const bool& asJson) {
    const std::vector<Person> people = Gallery(options.gallery, Access::Read).people.all();
    if (asJson) {
        print(peopleJson(people));
        return 0;
    }
    for (const Person& person : people)
        print(person.name + '\t' + counted(person.samples, "sample", "samples") + '\n');
    if (people.empty())
        tell("Nobody is enrolled in " + options.gallery.string() + ". Add someone with \"mien enroll NAME PHOTO\".");
    return 0;
}

int renamePerson(const SharedOptions& options, const TwoNames& names) {
    const Person person = enrolled(options, names.first);
    Gallery(options.gallery, Access::Amend).rename(person.id, names.second);
    print("Renamed " + person.name + " to " + enrolled(options, names.second).name + ".\n");
    return 0;
}

int mergePeople(const SharedOptions& options, const TwoNames& names) {
    const Person person = enrolled(options, names.first);
    const Person into = enrolled(options, names.second);
    Gallery(options.gallery, Access::Amend).merge(person.id, into.id);
    print("Merged " + person.name + " into " + into.name + ".\n");
    return 0;
}

int removePerson(const SharedOptions& options, const std::string& name) {
    const Person person = enrolled(options, name);
    Gallery gallery(options.gallery, Access::Amend);
    const Erasure erasure = erasePerson(person.id, gallery);
    print("Erased " + person.name + ", with " + counted(person.samples, "sample", "samples") + " and any visits.\n");
    if (const auto faces = static_cast<std::int64_t>(erasure.countFaces()); faces > 0)
        print("Erased " + counted(faces, "face", "faces") + " from the remembered folders.\n");
    tell(erasure.failures);
    return erasure.failures.empty() ? 0 : 1;
}

int checkGallery(const SharedOptions& options) {
    if (std::error_code error; !std::filesystem::exists(options.gallery, error))
        throw Error("%1 doesn't exist.", {options.gallery});
    const Gallery gallery(options.gallery, Access::Read);
    gallery.check();
    const std::vector<Person> people = gallery.people.all();
    std::int64_t samples = 0;
    for (const Person& person : people)
        samples += person.samples;
    print(options.gallery.string() + " is whole: " + summary(std::ssize(people), samples) + ".\n");
    return 0;
}

int importPeople(const SharedOptions& options, const std::string& from) {
    static_cast<void>(Gallery(options.gallery, Access::Read)); // refuses a bad gallery before the long part
    std::error_code error;
    Import found = std::filesystem::is_directory(from, error)
                       ? readImportFolder(from, Analyzer(), options.settings(), ProgressBar().progress())
                       : readImportFile(from);
    for (const Import::Unclear& unclear : found.unclear)
        found.skipped.push_back(unclear.photo.refusal());
    for (const Error& warning : found.warnings)
        tell(std::string("Warning: ") + warning.what());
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

int exportPeople(const SharedOptions& options, const std::filesystem::path& file) {
    const auto format = extensionOf(file) == ".json" ? ExportFormat::FaceApiJson : ExportFormat::Gallery;
    const int people = exportGallery(Gallery(options.gallery, Access::Read), options.destination(file), format,
                                     ProgressBar().progress());
    print("Exported " + counted(people, "person", "people") + " to " + file.string() + ".\n");
    return 0;
}

int keepVisits(const SharedOptions& options, const std::optional<int>& wanted) {
    if (wanted)
        Gallery(options.gallery, Access::Write).setVisitDays(*wanted);
    const int days = Gallery(options.gallery, Access::Read).visits.days();
    print(days > 0 ? "Visits are kept for " + counted(days, "day", "days") + ".\n" : "Visits are not kept.\n");
    return 0;
}

int forgetCorrections(const SharedOptions& options) {
    print("Erased " + counted(Gallery(options.gallery, Access::Amend).forgetCorrections(), "face", "faces") + ".\n");
    return 0;
}

int keepStrangers(const SharedOptions& options, const std::optional<int>& wanted) {
    if (wanted)
        Gallery(options.gallery, Access::Write).setStrangerDays(*wanted);
    const int days = Gallery(options.gallery, Access::Read).strangers.days();
    print(days > 0 ? "Strangers' faces are kept for " + counted(days, "day", "days") + ".\n"
                   : "Strangers' faces are not kept.\n");
    return 0;
}

} // namespace

void addGallery(Syntax program) {
    const Syntax gallery = program.command("gallery", "List, edit, import and export the enrolled people");
    const auto [list, asJson] = gallery.command("list", "List the people", listPeople);
    list.add("--json", asJson, "Print JSON");

    const auto [rename, renamed] = gallery.command("rename", "Give a person another name", renamePerson);
    rename.add("NAME", renamed.first, "An enrolled person").required();
    rename.add("NEW_NAME", renamed.second, "Their new name").required();

    const auto [merge, merged] =
        gallery.command("merge", "Give one person's samples and visits to another", mergePeople);
    merge.add("NAME", merged.first, "An enrolled person").required();
    merge.add("INTO", merged.second, "The person who remains").required();

    const auto [remove, removed] =
        gallery.command("remove", "Erase a person, with their samples and visits", removePerson);
    remove.add("NAME", removed, "An enrolled person").required();

    gallery.command("forget-corrections", "Erase the faces that were marked \"Not This Person\"",
                    Syntax::Action(forgetCorrections));
    gallery.command("check", "Verify the whole file", Syntax::Action(checkGallery));

    const auto [importing, from] = gallery.command("import", "Add the people from a folder or file", importPeople);
    importing.add("PATH", from, "A folder of Name/*.jpg or Name.jpg, face-api.js's JSON, or another gallery")
        .required();

    const auto [exporting, to] = gallery.command("export", "Write all people to a file", exportPeople);
    exporting.add("PATH", to, "A .json file for face-api.js; any other name gets a gallery with the crops").required();

    const auto [keep, days] =
        gallery.command("keep-visits", "Show or set for how long visits from cameras and streams are kept", keepVisits);
    keep.add("DAYS", days, "0 keeps none, and erases those that were kept").within(0, 3650);

    const auto [keepFaces, faceDays] = gallery.command(
        "keep-strangers", "Show or set for how long strangers' faces are kept with their visits", keepStrangers);
    keepFaces.add("DAYS", faceDays, "0, the default, keeps none, and erases those that were kept")
        .within(0, limits::strangerDays);
}

} // namespace mien
