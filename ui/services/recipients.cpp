#include "ui/services/recipients.h"

#include "vision/base/error.h"

#include <QFileInfo>
#include <QStandardPaths>

namespace mien {

std::filesystem::path findProgram(const std::string& name) {
    const QString text = QString::fromStdString(name);
    const QString found =
        QStandardPaths::findExecutable(text.contains('/') ? QFileInfo(text).absoluteFilePath() : text);
    if (!found.isEmpty())
        return found.toStdString();
    if (QFileInfo(text).isFile())
        throw Error("%1 can't be run. Give its path with a slash, and allow it with \"chmod +x\".", {name});
    throw Error("There is no program \"%1\". It takes no arguments here: put a command line into a script.", {name});
}

} // namespace mien
