
#include "app/commands.h"
#include "app/console.h"
#include "ui/shell/help_menu.h"
#include "vision/analysis/analyzer.h"
#include "vision/base/limits.h"
#include "vision/base/locations.h"
#include "vision/base/log.h"
#include "vision/hiding/cover.h"
#include "vision/library/erasure.h"
#include "vision/media/streams/urls.h"

// CLI11 is slow to compile, so the whole grammar is in this one file.
#include <CLI/CLI.hpp>

namespace mien {
namespace {

/// CLI11 2.1 would take a path for a list of its parts.
CLI::Option* addPath(CLI::App* app, const char* name, std::filesystem::path& path, const char* help) {
    const auto assign = [&path](const std::string& text) { path = text; };
    return app->add_option_function<std::string>(name, assign, help)->type_name("FILE");
}

CLI::Validator within(int least, int most) {
    return CLI::Range(least, most).description("");
}

/// Ignores case; the stored value is spelt as in `words`.
void allowOnly(CLI::Option* option, const std::vector<std::string>& words) {
    option->transform(CLI::IsMember(words, CLI::ignore_case).description(""))->type_name(CLI::detail::join(words, "|"));
}

/// The grammar, and the options that it fills in.
struct CommandLine {
    CommandLine();
    void addSharedOptions(CLI::App* app);
    /// A command without an action only holds subcommands.
    CLI::App* addCommand(CLI::App* parent, const char* name, const char* help, const std::function<int()>& action = {});
    /// Adds a top-level command. Returns it with the options that `action` will get.
    template <typename Options>
    std::pair<CLI::App*, Options&> addCommand(const char* name, const char* help,
                                              int (*action)(const SharedOptions&, const Options&)) {
        const auto options = std::make_shared<Options>();
        return {addCommand(&program, name, help, [=, this] { return action(shared, *options); }), *options};
    }
    void addAnalysing();
    void addFolders();
    void addWatching();
    void addBlur();
    void addGallery();
    void addDevices();

    CLI::App program{"Mien analyses and names the faces in cameras, videos and photos, offline.", "mien"};
    SharedOptions shared;
    std::string source;
    std::function<int()> chosen = [this] { return runViewer(shared, source); };
    // For the commands that take only an argument or two.
    std::string firstWord;
    std::string secondWord;
    std::optional<int> days;
    bool asJson = false;
    bool fromTags = false;
};

CommandLine::CommandLine() {
    program.set_version_flag("--version",
                             std::string("mien " MIEN_VERSION) + (noticeOfBasicBuild() ? " (without YuNet)" : ""));
    program.require_subcommand(0, 1);
    program.footer("With no subcommand, the viewer opens. \"mien SUBCOMMAND --help\" says more about each.");
    addSharedOptions(&program);
    program.add_option(
        "SOURCE", source,
        "A camera's number, path or id, a video, a photo, a folder of photos, an RTSP or HTTP stream, or \"demo\"");
    addAnalysing();
    addFolders();
    addWatching();
    addBlur();
    addGallery();
    addDevices();
}

void CommandLine::addSharedOptions(CLI::App* app) {
    const auto choose = [this](const std::string& word) {
        using enum Strictness;
        shared.strictness = word == "strict" ? Strict : word == "lenient" ? Lenient : Balanced;
    };
    app->option_defaults()->group("Shared options");
    addPath(app, "--gallery", shared.gallery, "The gallery; by default mien/gallery.db under $XDG_DATA_HOME");
    allowOnly(app->add_option_function<std::string>("--matching", choose,
                                                    "How readily a face gets a name; balanced by default"),
              {"strict", "balanced", "lenient"});
    app->add_option("--min-face", shared.minFace,
                    "The smallest face to look for, 12 or more; by default it suits the input's size")
        ->check(within(FaceDetector::smallestMinFace, 100'000))
        ->type_name("PX");
    allowOnly(app->add_option("--detector", shared.detector,
                              "How faces are found; by default both, but mtcnn in video unless it is blurred"),
              {"mtcnn", "yunet", "both"});
    app->add_option("--camera-mode", shared.cameraMode,
                    R"(Such as 1920x1080 or "1280x720@30 MJPG"; see "mien cameras")")
        ->type_name("MODE");
    addPath(app, "--expression-model", shared.expressionModel,
            "Your own MobileNetV2 model.json, in place of the expression network");
    app->add_flag("--force", shared.force, "Replace files that exist, though never an input");
    app->add_flag("--verbose", shared.verbose, "Say what is going on, for a bug report; it adds no names or passwords");
    app->option_defaults()->group("Options");
}

CLI::App* CommandLine::addCommand(CLI::App* parent, const char* name, const char* help,
                                  const std::function<int()>& action) {
    CLI::App* command = parent->add_subcommand(name, help)->footer("");
    addSharedOptions(command);
    if (!action)
        return command->require_subcommand(1);
    return command->callback([this, action] {
        if (!source.empty())
            throw CLI::ExtrasError({source});
        chosen = action;
    });
}

void CommandLine::addAnalysing() {
    const auto [command, options] = addCommand("analyze", "Print a line of JSON for each photo or frame", analyze);
    command
        ->add_option("INPUT", options.inputs,
                     "Photos, folders of photos, videos, cameras, streams, or - for standard input")
        ->required();
    command->add_flag("--descriptors", options.descriptors, "Add each face's embeddings");
    command->add_flag("--eyes", options.eyes, "Add each face's lids, irises, gaze and blinks");
    command->add_flag("--mesh", options.mesh,
                      "Add each face's 478 points and 52 movements, and take its pose and eyes from them");
    command->add_flag("--liveness", options.liveness, "Add whether each face is a person's, or on a print or a screen");
    command->add_flag("--csv", options.csv, "Print a row of CSV for each face and frame instead");
    command->add_flag("--every-frame", options.everyFrame,
                      "Run the whole search and every network on every frame of a video");
    addPath(command, "--render", options.render, "Also write the photo or video with the viewer's overlay");
    command->add_flag("--keep-subtitles", options.keepsSubtitles,
                      "With --render, copy subtitle and data tracks, which can tell where a video was filmed");

    const auto [enrolling, enrolled] =
        addCommand("enroll", "Add samples of one person to the gallery; have their consent", enroll);
    enrolling->add_option("NAME", enrolled.name, "The person's name")->required();
    enrolling->add_option("INPUT", enrolled.inputs, "Photos, folders of photos, a video or a camera")->required();
    enrolling->add_option("--face", enrolled.face, "Which of several faces, counting from 1 at the left")
        ->check(within(1, 1000))
        ->type_name("N");

    const auto [comparing, compared] = addCommand("compare", "Say whether two photos show the same person", compare);
    comparing->add_option("PHOTO", compared.photos, "Two photos")->required()->expected(2);
    comparing->add_flag("--json", compared.json, "Print JSON");
}

void CommandLine::addFolders() {
    const auto addScanning = [](CLI::App* command, FolderOptions& options) {
        command->add_option("FOLDER", options.folders, "Folders of photos, with all that is below them")->required();
        command->add_flag("--remember", options.remembers,
                          "Keep the faces found on disk, so that only new photos are analysed the next time");
        command->add_option("--exclude", options.excluded, "Leave out this folder; may be repeated")
            ->allow_extra_args(false)
            ->type_name("FOLDER");
    };
    const auto [group, grouping] = addCommand("group", "Group the faces in folders of photos by person", groupFaces);
    addScanning(group, grouping);
    group->add_flag("--videos", grouping.takesVideos, "Search videos too");
    group->add_flag("--json", grouping.json, "Print JSON");
    addPath(group, "--save-crops", grouping.crops,
            "Also save each group's faces there, as \"gallery import\" reads them")
        ->type_name("FOLDER");

    const auto [find, finding] = addCommand("find", "List the photos that show a person", findPhotos);
    find->add_option("NAME_OR_PHOTO", finding.sought, "An enrolled or tagged person, or a photo of anyone")->required();
    addScanning(find, finding);
    find->add_option("--with", finding.others, "Only what shows this person too; may be repeated")
        ->allow_extra_args(false)
        ->type_name("NAME_OR_PHOTO");
    find->add_option("--from", finding.from, "Only what was taken from this day on: 2026-03-29, 2026-03 or 2026")
        ->type_name("DATE");
    find->add_option("--to", finding.to, "Only what was taken up to the end of this day, month or year")
        ->type_name("DATE");
    find->add_flag("--videos", finding.takesVideos, "Search videos too");
    find->add_flag("--copies", finding.withCopies, "Also list the copies of each photo");
    find->add_flag("-0,--null", finding.endsWithNull, "End each path with a null byte, for \"xargs -0\"");

    const auto [tag, tagging] =
        addCommand("tag", "Write the named faces to XMP sidecars, for other photo tools", tagPhotos);
    addScanning(tag, tagging);
    tag->add_option("--remove", tagging.removed, "Take this name out of the sidecars instead, whichever tool wrote it")
        ->type_name("NAME")
        ->excludes("--exclude")
        ->excludes("--remember");

    CLI::App* folders = addCommand(&program, "folders", "List and forget the remembered folders of photos");
    addCommand(folders, "list", "List them", [this] { return listFolders(shared); });
    addCommand(folders, "forget", "Erase a folder's index, with its corrections",
               [this] { return forgetOneFolder(shared, firstWord); })
        ->add_option("FOLDER", firstWord, "A remembered folder")
        ->required();
}

void CommandLine::addWatching() {
    const auto [visits, asked] = addCommand("visits", "Print who was there and when, as CSV", printVisits);
    visits->add_option("INPUT", asked.input, "A video, camera or stream");
    visits->add_flag("--stored", asked.stored, "Print the visits that the gallery has kept instead");
    visits->add_flag("--by-day", asked.byDay,
                     "With --stored: each person's first and last time, and time in view, by day");
    visits->add_flag("--with-camera", asked.withCamera, "With --stored: add a column for the camera");
    visits->add_flag("--with-blinks", asked.withBlinks, "Add a column for whether the face was seen to blink");
    visits->add_flag("--with-strangers", asked.withStrangers,
                     "With --stored: add a column for a kept stranger's number");
    visits->add_flag("--with-prints", asked.withPrints, "Add a column for whether it was a print or a screen");
    visits->add_flag("--gaps", asked.gaps, "With --stored: when Mien was watching no camera");
    visits->add_flag("--outages", asked.outages, "With --stored: when cameras gave no picture");
    visits->add_option("--from", asked.from, "With --stored: the first day, such as 2026-03-29")->type_name("DATE");
    visits->add_option("--to", asked.to, "With --stored: the last day")->type_name("DATE");

    const auto [command, options] =
        addCommand("watch", "Watch several sources without a window, and print each event as JSON", watch);
    command->add_option("SOURCE", options.sources,
                        "[NAME=]SOURCE, or a saved camera's name; by default all saved cameras");
    command
        ->add_option("--exec", options.program,
                     "Run this for each event, without a shell, with the event on its standard input")
        ->type_name("PROGRAM");
    command
        ->add_option("--mqtt", options.broker,
                     "Also publish to mqtt[s]://[USER@]HOST[:PORT][/TOPIC]; the password is $MIEN_MQTT_PASSWORD")
        ->type_name("URL");
    addPath(command, "--mqtt-ca", options.authorities,
            "The certificates that vouch for the broker, in place of the system's");
    command->add_flag("--mqtt-pictures", options.publishesPictures,
                      "Also publish each visit's picture, a stranger's too");
}

void CommandLine::addBlur() {
    const auto [command, options] =
        addCommand("blur", "Hide the faces in a photo, a video, a folder of them, or a live source", blur);
    command->add_option("INPUT", options.input, "A photo, video, folder, camera or stream")->required();
    addPath(command, "OUTPUT", options.output,
            "A file, a folder, a virtual camera's /dev/videoN or \"pipewire:\", or - for standard output")
        ->required();
    command->add_option("--keep", options.kept, "Leave this enrolled person visible; may be repeated")
        ->allow_extra_args(false)
        ->type_name("NAME");
    allowOnly(command->add_option("--style", options.style, "How a face is covered; blur by default"),
              {CoverStyle::fillNames.begin(), CoverStyle::fillNames.end()});
    command
        ->add_option("--picture", options.picture,
                     "Lay this over each face: smile, flower, cat, person, or a PNG or SVG file")
        ->type_name("PICTURE");
    command->add_flag("--heads", options.coversHeads, "Cover whole heads, from any side, with hair and ears");
    command->add_option("--size", options.size, "The size of a face's cover, from 90 to 200; 100 by default")
        ->check(within(CoverStyle::leastSize, CoverStyle::mostSize))
        ->type_name("PERCENT");
    addPath(command, "--plan", options.plan, "Use the covers that the editor saved, and don't search");
    command->add_flag("--keep-subtitles", options.keepsSubtitles,
                      "Copy subtitle and data tracks, which can tell where a video was filmed");
}

void CommandLine::addGallery() {
    CLI::App* gallery = addCommand(&program, "gallery", "List, edit, import and export the enrolled people");
    addCommand(gallery, "list", "List the people", [this] {
        return listPeople(shared, asJson);
    })->add_flag("--json", asJson, "Print JSON");
    CLI::App* rename = addCommand(gallery, "rename", "Give a person another name",
                                  [this] { return renamePerson(shared, firstWord, secondWord); });
    CLI::App* merge = addCommand(gallery, "merge", "Give one person's samples and visits to another",
                                 [this] { return mergePeople(shared, firstWord, secondWord); });
    CLI::App* remove =
        addCommand(gallery, "remove", "Erase a person, with their samples, visits and faces in remembered folders",
                   [this] { return removePerson(shared, firstWord); });
    for (CLI::App* command : {rename, merge, remove})
        command->add_option("NAME", firstWord, "An enrolled person")->required();
    rename->add_option("NEW_NAME", secondWord, "Their new name")->required();
    merge->add_option("INTO", secondWord, "The person who remains")->required();
    addCommand(gallery, "forget-corrections", "Erase the faces that were marked \"Not This Person\"",
               [this] { return forgetCorrections(shared); });
    addCommand(gallery, "check", "Verify the whole file", [this] { return checkGallery(shared); });
    CLI::App* import = addCommand(gallery, "import", "Add the people from a folder or file",
                                  [this] { return importPeople(shared, firstWord, fromTags); });
    import->add_flag("--from-tags", fromTags, "Take the names from the face tags in a folder's photos and sidecars");
    import->add_option("PATH", firstWord, "A folder of Name/*.jpg or Name.jpg, face-api.js's JSON, or another gallery")
        ->required();
    addCommand(gallery, "export", "Write all people to a file", [this] { return exportPeople(shared, firstWord); })
        ->add_option("PATH", firstWord, "A .json file for face-api.js; any other name gets a gallery with the crops")
        ->type_name("FILE")
        ->required();
    addCommand(gallery, "keep-visits", "Show or set for how long visits from cameras and streams are kept",
               [this] { return keepVisits(shared, days); })
        ->add_option("DAYS", days, "0 keeps none, and erases those that were kept")
        ->check(within(0, 3650));
    addCommand(gallery, "keep-strangers", "Show or set for how long strangers' faces are kept with their visits",
               [this] { return keepStrangers(shared, days); })
        ->add_option("DAYS", days, "0, the default, keeps none, and erases those that were kept")
        ->check(within(0, limits::strangerDays));
    allowOnly(addCommand(gallery, "keep-pictures", "Show or set whether enrolled people's visits keep their picture",
                         [this] { return keepPictures(shared, firstWord); })
                  ->add_option("STATE", firstWord, "off, the default, erases those that were kept"),
              {"on", "off"});
    CLI::App* publish = addCommand(gallery, "publish", "Show or set whether a person has sensors in Home Assistant",
                                   [this] { return publishPerson(shared, firstWord, secondWord); });
    publish->add_option("NAME", firstWord, "An enrolled person")->required();
    allowOnly(publish->add_option("STATE", secondWord, "off by default"), {"on", "off"});
}

void CommandLine::addDevices() {
    const auto [command, options] =
        addCommand("cameras", "List the cameras and their modes, or save one under a name", runCameras);
    command->add_flag("--json", options.asJson, "Print JSON");
    command->add_flag("--saved", options.saved, "List the saved cameras and streams instead");
    command->add_option("--save", options.toSave, "Save a camera or stream, for the viewer and for watch")
        ->type_name("NAME=SOURCE");
    command->add_option("--forget", options.toForget, "Forget a saved one")->type_name("NAME");
    command->add_option("--set", options.toSet, "Show or change a saved one's rotation, aspect and zones")
        ->type_name("NAME");
    allowOnly(command->add_option("--rotate", options.rotation, "With --set or --save: turn the picture clockwise"),
              {"0", "90", "180", "270"});
    command
        ->add_option("--aspect", options.aspect,
                     "With --set or --save: stretch the picture to this, such as 16:9, or none")
        ->type_name("W:H");
    command
        ->add_option("--zone", options.zones,
                     "With --set or --save: log only faces within these corners, as fractions such as \"0,0 0.5,0 "
                     "0.5,1 0,1\", or none; may be repeated")
        ->allow_extra_args(false)
        ->type_name("CORNERS");

    const auto [timing, timed] = addCommand("bench", "Time the networks on this machine", bench);
    timing->add_flag("--json", timed.json, "Print JSON");
    timing->add_flag("--float", timed.floats, "Time the float path, which the pipeline doesn't use on x86");
}

} // namespace

int runCommandLine(int count, const char* const* arguments) {
    CommandLine line;
    SharedOptions& shared = line.shared;
    const auto refuse = [&](std::string message) {
        for (const std::string argument : std::span(arguments, count))
            if (const std::size_t at = message.find(argument); at != std::string::npos)
                message.replace(at, argument.size(), withoutCredentials(argument));
        tell(message + "\nAdd --help to see what is allowed.");
        return 2;
    };
    try {
        line.program.parse(count, arguments);
        if (shared.gallery.empty())
            shared.gallery = defaultGalleryFile();
        if (shared.verbose) {
            echoLog([](const std::string& entry) { tell(entry); });
            tell(diagnosticsReport().trimmed().toStdString());
        }
        if (const auto notice = noticeOfBasicBuild(); notice && !shared.detector.empty() && shared.detector != "mtcnn")
            tell(notice->what());
        if (!line.program.get_subcommands().empty()) // the viewer finishes erasures in the background
            tell(finishErasures(shared.gallery));
        return line.chosen();
    } catch (const CLI::Success& request) {
        return line.program.exit(request);
    } catch (const CLI::ParseError& error) {
        return refuse(error.what());
    } catch (const UsageError& error) {
        return refuse(error.what());
    }
}

} // namespace mien
