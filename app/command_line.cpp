#include "app/command_line.h"

#include "app/console.h"
#include "vision/faces/detector.h"
#include "vision/locations.h"
#include "vision/sources/urls.h"

#include <CLI/CLI.hpp>

namespace mien {
namespace {

using Command = int (*)(const Options&);

class Grammar {
public:
    explicit Grammar(Options& options) : options_(options) {
        program_.set_version_flag("--version", "mien " MIEN_VERSION);
        program_.require_subcommand(0, 1);
        program_.footer("With no subcommand, the viewer opens. \"mien SUBCOMMAND --help\" says more about each.");
        addSharedOptions(program_);
        program_.add_option("SOURCE", source_,
                            "A camera's number, path or id, a video, a photo, an RTSP or HTTP stream, or \"demo\"");
        addAnalysisCommands();
        addGalleryCommands();
        addMachineCommands();
    }

    CLI::App& program() { return program_; }

    /// Throws CLI::ParseError.
    Command parse(int count, const char* const* arguments) {
        program_.parse(count, arguments);
        if (!source_.empty() && chosen_ != runViewer)
            throw CLI::ExtrasError({source_});
        if (chosen_ == runVisits && options_.stored == !input_.empty())
            throw CLI::ValidationError("visits needs either an INPUT or --stored");
        for (const std::string& single : {source_, input_})
            if (!single.empty())
                options_.inputs.push_back(single);
        if (!matching_.empty())
            options_.strictness = matching_ == "strict"    ? Strictness::Strict
                                  : matching_ == "lenient" ? Strictness::Lenient
                                                           : Strictness::Balanced;
        if (options_.gallery.empty())
            options_.gallery = defaultGalleryFile();
        return chosen_;
    }

private:
    static CLI::Option* addPath(CLI::App& command, const std::string& name, std::filesystem::path& path,
                                const std::string& help) {
        return command
            .add_option_function<std::string>(
                name, [&path](const std::string& text) { path = text; }, help)
            ->type_name("FILE");
    }

    /// Every command takes these, so that they may stand anywhere.
    void addSharedOptions(CLI::App& command) {
        const std::string group = "Shared options";
        addPath(command, "--gallery", options_.gallery, "The gallery; by default mien/gallery.db under $XDG_DATA_HOME")
            ->group(group);
        command.add_option("--matching", matching_, "How readily a face gets a name; balanced by default")
            ->transform(CLI::IsMember({"strict", "balanced", "lenient"}, CLI::ignore_case).description(""))
            ->type_name("strict|balanced|lenient")
            ->group(group);
        command
            .add_option("--min-face", options_.minFace,
                        "The smallest face to look for, 12 or more; by default it suits the input's size")
            ->check(CLI::Range(Detector::smallestMinFace, 100'000).description(""))
            ->type_name("PX")
            ->group(group);
        command
            .add_option("--camera-mode", options_.cameraMode,
                        "Such as 1920x1080 or \"1280x720@30 MJPG\"; see \"mien cameras\"")
            ->type_name("MODE")
            ->group(group);
        addPath(command, "--expression-model", options_.expressionModel,
                "Your own MobileNetV2 model.json, in place of the expression network")
            ->group(group);
    }

    CLI::App& add(CLI::App& parent, const std::string& name, Command command, const std::string& help) {
        CLI::App& added = *parent.add_subcommand(name, help);
        added.footer("");
        addSharedOptions(added);
        if (command)
            added.callback([this, command] { chosen_ = command; });
        return added;
    }

    void addInputs(CLI::App& command, const std::string& help) {
        command.add_option("INPUT", options_.inputs, help)->required();
    }

    void addAnalysisCommands() {
        CLI::App& analyze = add(program_, "analyze", runAnalyze, "Print a line of JSON for each photo or frame");
        addInputs(analyze, "Photos, folders of photos, videos, cameras or streams");
        analyze.add_flag("--descriptors", options_.descriptors, "Add each face's 128 numbers");
        analyze.add_flag("--every-frame", options_.everyFrame,
                         "Run the whole search and every network on every frame of a video");
        addPath(analyze, "--render", options_.output, "Also write the photo or video with the viewer's overlay");

        CLI::App& enroll =
            add(program_, "enroll", runEnroll, "Add samples of one person to the gallery; have their consent");
        enroll.add_option("NAME", options_.name, "The person's name")->required();
        addInputs(enroll, "Photos, folders of photos, a video or a camera");
        enroll.add_option("--face", options_.face, "Which of several faces, counting from 1 at the left")
            ->check(CLI::Range(1, 1000).description(""))
            ->type_name("N");

        CLI::App& compare = add(program_, "compare", runCompare, "Say whether two photos show the same person");
        compare.add_option("PHOTO", options_.inputs, "Two photos")->required()->expected(2);
        compare.add_flag("--json", options_.json, "Print JSON");

        CLI::App& visits = add(program_, "visits", runVisits, "Print who was there and when, as CSV");
        visits.add_option("INPUT", input_, "A video, camera or stream");
        visits.add_flag("--stored", options_.stored, "Print the visits that the gallery has kept instead");

        CLI::App& blur = add(program_, "blur", runBlur, "Write a photo or video with its faces hidden");
        blur.add_option("INPUT", input_, "A photo or video")->required();
        addPath(blur, "OUTPUT", options_.output, "The file to write")->required();
        blur.add_option("--keep", options_.names, "Leave this enrolled person visible; may be repeated")
            ->allow_extra_args(false)
            ->type_name("NAME");
    }

    void addGalleryCommands() {
        CLI::App& gallery = add(program_, "gallery", nullptr, "List, edit, import and export the enrolled people");
        gallery.require_subcommand(1);
        const auto addEdit = [&](const char* name, Command command, const char* help) -> CLI::App& {
            CLI::App& edit = add(gallery, name, command, help);
            edit.add_option("NAME", options_.name, "An enrolled person")->required();
            return edit;
        };
        add(gallery, "list", runGalleryList, "List the people").add_flag("--json", options_.json, "Print JSON");
        addEdit("rename", runGalleryRename, "Give a person another name")
            .add_option("NEW_NAME", options_.otherName, "Their new name")
            ->required();
        addEdit("merge", runGalleryMerge, "Give one person's samples and visits to another")
            .add_option("INTO", options_.otherName, "The person who remains")
            ->required();
        addEdit("remove", runGalleryRemove, "Erase a person, with their samples and visits");
        add(gallery, "check", runGalleryCheck, "Verify the whole file");
        add(gallery, "import", runGalleryImport, "Add the people from a folder or file")
            .add_option("PATH", input_, "A folder of Name/*.jpg or Name.jpg, face-api.js's JSON, or another gallery")
            ->required();
        addPath(add(gallery, "export", runGalleryExport, "Write all people to a file"), "PATH", options_.output,
                "A .json file for face-api.js; any other name gets a gallery with the crops")
            ->required();
        add(gallery, "keep-visits", runGalleryKeepVisits,
            "Show or set for how long visits from cameras and streams are kept")
            .add_option("DAYS", options_.days, "0 keeps none, and erases those that were kept")
            ->check(CLI::Range(0, 3650).description(""));
    }

    void addMachineCommands() {
        add(program_, "cameras", runCameras, "List the cameras and their modes")
            .add_flag("--json", options_.json, "Print JSON");
        CLI::App& bench = add(program_, "bench", runBench, "Time the networks on this machine");
        bench.add_flag("--json", options_.json, "Print JSON");
        bench.add_flag("--float", options_.floats, "Time the float path, which the pipeline doesn't use on x86");
    }

    CLI::App program_{"Mien analyses and names the faces in cameras, videos and photos, offline.", "mien"};
    Options& options_;
    Command chosen_ = runViewer;
    std::string source_;
    std::string input_;
    std::string matching_;
};

} // namespace

Invocation parseCommandLine(int count, const char* const* arguments) {
    Invocation invocation;
    Grammar grammar(invocation.options);
    try {
        invocation.command = grammar.parse(count, arguments);
    } catch (const CLI::Success& request) {
        grammar.program().exit(request);
    } catch (const CLI::ParseError& error) {
        std::string message = error.what();
        for (const std::string argument : std::span(arguments, count))
            if (const std::size_t at = message.find(argument); at != std::string::npos)
                message.replace(at, argument.size(), withoutPassword(argument));
        tell(message + "\nAdd --help to see what is allowed.");
        invocation.status = 2;
    }
    return invocation;
}

} // namespace mien
