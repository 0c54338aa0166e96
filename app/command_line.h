#pragma once

#include "vision/analysis/settings.h"
#include "vision/base/destination.h"

#include <filesystem>
#include <functional>

namespace CLI {
class App;
class Option;
} // namespace CLI

// The grammar of the command line. CLI11 is slow to compile, so only command_line.cpp includes it.
namespace mien {

/// The options that every command takes, so that they may stand anywhere.
struct SharedOptions {
    std::filesystem::path gallery;
    std::filesystem::path expressionModel;
    std::string detector;
    int minFace = 0;
    std::optional<Strictness> strictness;
    std::string cameraMode;
    bool force = false;
    bool verbose = false;

    Destination destination(const std::filesystem::path& path) const { return {path, force}; }

    AnalysisSettings settings(Analyses analyses = Analyses::usual()) const {
        return {.analyses = analyses,
                .detector = detector,
                .minFace = minFace,
                .strictness = strictness.value_or(Strictness::Balanced)};
    }
};

/// A command was given options that don't go together. The exit status is 2.
struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// An option or a positional argument, to be refined.
struct Parameter {
    Parameter required() const;
    /// Exactly this many values at a time.
    Parameter taking(int count) const;
    /// One value at a time, any number of times.
    Parameter repeatable() const;
    Parameter within(int least, int most) const;
    /// In any case; the value gets the spelling given here.
    Parameter oneOf(const std::vector<std::string>& words) const;
    Parameter shownAs(const char* placeholder) const;

    CLI::Option* option;
};

/// The program, or one of its commands.
class Syntax {
public:
    using Action = std::function<int(const SharedOptions&)>;

    /// Parses the command line, runs the command that it names, and returns the exit status. `declare` adds the
    /// commands to the program.
    static int run(int count, const char* const* arguments, void (*declare)(Syntax program));

    /// Adds a command, and returns it with the options that `action` will get. The action returns the exit status,
    /// or throws Error.
    template <typename Options>
    std::pair<Syntax, Options&> command(const char* name, const char* help,
                                        int (*action)(const SharedOptions&, const Options&)) const {
        const auto options = std::make_shared<Options>();
        return {command(name, help, [=](const SharedOptions& shared) { return action(shared, *options); }), *options};
    }

    /// Without an action, the command only holds others.
    Syntax command(const char* name, const char* help, const Action& action = {}) const;

    /// What runs if no command is named, with its one argument.
    void byDefault(const char* argument, const char* help,
                   int (*action)(const SharedOptions&, const std::string&)) const;

    /// A name in capitals is a positional argument.
    Parameter add(const char* name, bool& value, const char* help) const;
    Parameter add(const char* name, std::optional<int>& value, const char* help) const;
    Parameter add(const char* name, std::string& value, const char* help) const;
    Parameter add(const char* name, std::filesystem::path& value, const char* help) const;
    Parameter add(const char* name, std::vector<std::string>& values, const char* help) const;

private:
    struct Parsed;
    Syntax(CLI::App& app, Parsed& parsed);

    CLI::App* app_;
    Parsed* parsed_;
};

} // namespace mien
