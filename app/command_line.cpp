#include "app/command_line.h"

#include "app/console.h"
#include "ui/shell/diagnostics.h"
#include "vision/analysis/analyzer.h"
#include "vision/base/locations.h"
#include "vision/base/log.h"
#include "vision/library/erasure.h"
#include "vision/media/streams/urls.h"

#include <CLI/CLI.hpp>

namespace mien {

struct Syntax::Parsed {
    SharedOptions shared;
    Action chosen;
    std::string defaultArgument;
};

Parameter Parameter::required() const {
    return {option->required()};
}

Parameter Parameter::taking(int count) const {
    return {option->expected(count)};
}

Parameter Parameter::repeatable() const {
    return {option->allow_extra_args(false)};
}

Parameter Parameter::within(int least, int most) const {
    return {option->check(CLI::Range(least, most).description(""))};
}

Parameter Parameter::oneOf(const std::vector<std::string>& words) const {
    return {option->transform(CLI::IsMember(words, CLI::ignore_case).description(""))
                ->type_name(CLI::detail::join(words, "|"))};
}

Parameter Parameter::shownAs(const char* placeholder) const {
    return {option->type_name(placeholder)};
}

Parameter Syntax::add(const char* name, bool& value, const char* help) const {
    return {app_->add_flag(name, value, help)};
}

Parameter Syntax::add(const char* name, std::optional<int>& value, const char* help) const {
    return {app_->add_option(name, value, help)};
}

Parameter Syntax::add(const char* name, std::string& value, const char* help) const {
    return {app_->add_option(name, value, help)};
}

Parameter Syntax::add(const char* name, std::filesystem::path& value, const char* help) const {
    const auto assign = [&value](const std::string& text) { value = text; };
    return {app_->add_option_function<std::string>(name, assign, help)->type_name("FILE")};
}

Parameter Syntax::add(const char* name, std::vector<std::string>& values, const char* help) const {
    return {app_->add_option(name, values, help)};
}

Syntax::Syntax(CLI::App& app, Parsed& parsed) : app_(&app), parsed_(&parsed) {
    SharedOptions& shared = parsed.shared;
    const auto choose = [&shared](const std::string& word) {
        using enum Strictness;
        shared.strictness = word == "strict" ? Strict : word == "lenient" ? Lenient : Balanced;
    };
    const std::array options{
        add("--gallery", shared.gallery, "The gallery; by default mien/gallery.db under $XDG_DATA_HOME"),
        Parameter{app.add_option_function<std::string>("--matching", choose,
                                                       "How readily a face gets a name; balanced by default")}
            .oneOf({"strict", "balanced", "lenient"}),
        Parameter{app.add_option("--min-face", shared.minFace,
                                 "The smallest face to look for, 12 or more; by default it suits the input's size")}
            .within(FaceDetector::smallestMinFace, 100'000)
            .shownAs("PX"),
        add("--detector", shared.detector,
            "How faces are found; by default both, but mtcnn in video unless it is blurred")
            .oneOf({"mtcnn", "yunet", "both"}),
        add("--camera-mode", shared.cameraMode, "Such as 1920x1080 or \"1280x720@30 MJPG\"; see \"mien cameras\"")
            .shownAs("MODE"),
        add("--expression-model", shared.expressionModel,
            "Your own MobileNetV2 model.json, in place of the expression network"),
        add("--force", shared.force, "Replace files that exist, though never an input"),
        add("--verbose", shared.verbose, "Say what is going on, for a bug report; it adds no names or passwords")};
    for (const Parameter& one : options)
        one.option->group("Shared options");
}

Syntax Syntax::command(const char* name, const char* help, const Action& action) const {
    CLI::App& added = *app_->add_subcommand(name, help);
    added.footer("");
    if (!action) {
        added.require_subcommand(1);
    } else {
        added.callback([parsed = parsed_, action] {
            if (!parsed->defaultArgument.empty())
                throw CLI::ExtrasError({parsed->defaultArgument});
            parsed->chosen = action;
        });
    }
    return {added, *parsed_};
}

void Syntax::byDefault(const char* argument, const char* help,
                       int (*action)(const SharedOptions&, const std::string&)) const {
    add(argument, parsed_->defaultArgument, help);
    parsed_->chosen = [parsed = parsed_, action](const SharedOptions& shared) {
        return action(shared, parsed->defaultArgument);
    };
}

int Syntax::run(int count, const char* const* arguments, void (*declare)(Syntax)) {
    CLI::App program("Mien analyses and names the faces in cameras, videos and photos, offline.", "mien");
    program.set_version_flag("--version",
                             std::string("mien " MIEN_VERSION) + (noticeOfBasicBuild() ? " (without YuNet)" : ""));
    program.require_subcommand(0, 1);
    program.footer("With no subcommand, the viewer opens. \"mien SUBCOMMAND --help\" says more about each.");
    Parsed parsed;
    declare({program, parsed});

    const auto refuse = [&](std::string message) {
        for (const std::string argument : std::span(arguments, count))
            if (const std::size_t at = message.find(argument); at != std::string::npos)
                message.replace(at, argument.size(), withoutPassword(argument));
        tell(message + "\nAdd --help to see what is allowed.");
        return 2;
    };
    try {
        program.parse(count, arguments);
        if (parsed.shared.gallery.empty())
            parsed.shared.gallery = defaultGalleryFile();
        if (parsed.shared.verbose) {
            echoLog([](const std::string& line) { tell(line); });
            tell(diagnosticsReport().trimmed().toStdString());
        }
        if (const auto warning = noticeOfBasicBuild();
            warning && (parsed.shared.detector == "yunet" || parsed.shared.detector == "both"))
            tell(warning->what());
        if (!program.get_subcommands().empty()) // the viewer does it in the background
            tell(finishErasures(parsed.shared.gallery));
        return parsed.chosen(parsed.shared);
    } catch (const CLI::Success& request) {
        return program.exit(request);
    } catch (const CLI::ParseError& error) {
        return refuse(error.what());
    } catch (const UsageError& error) {
        return refuse(error.what());
    }
}

} // namespace mien
