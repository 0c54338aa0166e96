#pragma once

#include "tests/support/testing.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

#include <csignal>

namespace mien::test {

struct Run {
    int status;
    QString output;
    QString errors;

    QList<QJsonObject> records() const {
        QList<QJsonObject> all;
        for (const QString& line : output.split('\n', Qt::SkipEmptyParts))
            all << QJsonDocument::fromJson(line.toUtf8()).object();
        return all;
    }

    QJsonObject face(int record = 0) const { return records().value(record)["faces"].toArray().at(0).toObject(); }
};

/// Runs the real program, in a folder of the suite's files.
class ProgramUser {
protected:
    /// With no display, gallery or settings.
    void startAfresh() {
        environment_ = QProcessEnvironment::systemEnvironment();
        for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "DBUS_SESSION_BUS_ADDRESS"})
            environment_.remove(name);
        environment_.insert("XDG_DATA_HOME", toQString(home_.emplace().path()));
        environment_.insert("XDG_CONFIG_HOME", toQString(*home_ / "config"));
    }

    /// With `interruptAfter`, Ctrl-C is pressed once that holds of what has been printed.
    Run mien(const std::vector<std::string>& arguments,
             const std::function<bool(const QString&)>& interruptAfter = {}) {
        QStringList words;
        for (const std::string& argument : arguments)
            words << toQString(argument);
        QProcess process;
        process.setProcessEnvironment(environment_);
        process.setWorkingDirectory(toQString(files_.path()));
        process.start(MIEN_PROGRAM, words);
        QString output;
        if (interruptAfter) {
            for (int tries = 0; tries < 600 && !interruptAfter(output); ++tries) {
                process.waitForReadyRead(100);
                output += process.readAllStandardOutput();
            }
            if (process.processId() > 0)
                kill(static_cast<pid_t>(process.processId()), SIGINT);
        }
        const bool ended = process.waitForFinished(120'000) && process.exitStatus() == QProcess::NormalExit;
        return {ended ? process.exitCode() : -1, output + process.readAllStandardOutput(),
                process.readAllStandardError()};
    }

    /// Runs a line of bash, in which $0 is the program.
    Run shell(const QString& line) {
        QProcess process;
        process.setProcessEnvironment(environment_);
        process.setWorkingDirectory(toQString(files_.path()));
        process.start("bash", {"-c", line, MIEN_PROGRAM});
        const bool ended = process.waitForFinished(120'000);
        return {ended ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
    }

    Scratch files_;
    std::optional<Scratch> home_;
    QProcessEnvironment environment_;
};

} // namespace mien::test
