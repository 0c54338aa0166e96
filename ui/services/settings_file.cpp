#include "ui/services/settings_file.h"

#include <QDateTime>
#include <QDir>
#include <QLockFile>
#include <QRandomGenerator>
#include <QRegularExpression>
#include <QSettings>

#include <filesystem>
#include <map>

namespace mien::settingsFile {
namespace {

/// Finds lines that QSettings would silently skip or truncate.
class LineChecker {
public:
    /// Line numbers start at 1.
    std::optional<int> firstFaultIn(const QByteArrayList& lines) {
        for (const QByteArray& line : lines)
            if (++number_; !isValid(line))
                return number_;
        for (const auto& [index, camera] : cameras_)
            if (camera.values.value("name").isEmpty() || camera.values.value("address").isEmpty())
                return camera.firstLine;
        return std::nullopt;
    }

private:
    struct CameraLines {
        int firstLine;
        QMap<QString, QString> values = {};
    };

    bool isValid(const QByteArray& bytes) {
        // Qt reads on into the next line after an open quote or a last backslash, and stops at a bare semicolon.
        static const QString whole = R"((?:[^"\\;]|\\.|"(?:[^"\\]|\\.)*+")*+)";
        static const QRegularExpression comment("^(;.*|#" + whole + "(;.*)?|)$");
        static const QRegularExpression header(R"(^\[([\w%.-]+)\]\s*(;.*)?$)");
        static const QRegularExpression entry(R"(^([\w%.\\/-]+)\s*=\s*()" + whole + R"()((?<=\s);.*)?$)");
        static const QRegularExpression control(R"([\x00-\x08\x0A-\x1F])");
        const QString text = QString::fromUtf8(bytes.data(), bytes.size());
        const QString line = text.trimmed();
        if (text.contains(control))
            return false;
        if (comment.match(line).hasMatch())
            return true;
        if (const QRegularExpressionMatch match = header.match(line); match.hasMatch()) {
            section_ = match.captured(1).toLower() == "general" ? "" : match.captured(1) + '/';
            return true;
        }
        const QRegularExpressionMatch match = entry.match(line);
        return match.hasMatch() && text.toUtf8() == bytes &&
               acceptEntry(match.captured(1).replace('\\', '/'), match.captured(2).remove('"').trimmed());
    }

    bool acceptEntry(const QString& key, const QString& value) {
        static const QRegularExpression ofACamera(
            R"(^cameras/(\d{1,9})/(name|address|mode|hasSecrets|rotation|aspect|zones|edition)$)");
        const QString path = section_ + key;
        const QRegularExpressionMatch match = ofACamera.match(path);
        if (!match.hasMatch()) // only a camera's key starts with a digit, so such a key has lost its header
            return path == "cameras/size" || (!path.startsWith("cameras/") && !key.front().isDigit());
        QMap<QString, QString>& values =
            cameras_.try_emplace(match.captured(1), CameraLines{number_}).first->second.values;
        const bool isNew = !values.contains(match.captured(2));
        values[match.captured(2)] = value;
        return isNew;
    }

    int number_ = 0;
    QString section_;
    std::map<QString, CameraLines> cameras_;
};

/// Throws Error if the file is unreadable or damaged.
QByteArrayList readValidLines() {
    QFile file(QString::fromStdString(path()));
    if (!file.exists())
        return {};
    if (!file.open(QFile::ReadOnly))
        throw Error("%1 can't be read: %2.", {path(), file.errorString().toStdString()});
    QByteArray bytes = file.readAll();
    if (bytes.startsWith("\xEF\xBB\xBF"))
        bytes.remove(0, 3);
    QByteArrayList lines = bytes.replace("\r\n", "\n").replace('\r', '\n').split('\n');
    if (const std::optional<int> line = LineChecker().firstFaultIn(lines))
        throw Error("%1 is damaged at line %2, so a camera or a setting may be missing. Mien changes nothing in the "
                    "file until you mend or delete that entry.",
                    {path(), std::to_string(*line)});
    return lines;
}

/// A copy that replaces the file only if it proves complete: on a full disk, Qt 6.4 saves what fits and reports
/// success. Only one draft may exist at a time.
class SettingsDraft {
public:
    explicit SettingsDraft(const QFileInfo& target) : target_(target) {}
    SettingsDraft(const SettingsDraft&) = delete;
    SettingsDraft& operator=(const SettingsDraft&) = delete;

    /// Also removes drafts left by crashed runs.
    ~SettingsDraft() {
        for (const QFileInfo& draft : target_.dir().entryInfoList({target_.fileName() + ".draft-*"}, QDir::Files))
            QFile::remove(draft.filePath());
    }

    bool write(QByteArrayList lines, const std::function<void(QSettings&)>& edit) {
        lines.removeIf([](const QByteArray& line) { return line.trimmed().startsWith('#'); }); // Qt takes them for keys
        const QByteArray bytes = lines.join('\n');
        QFile file(newName());
        if (!file.open(QFile::WriteOnly | QFile::Unbuffered, QFile::ReadOwner | QFile::WriteOwner) ||
            file.write(bytes) != bytes.size())
            return false;
        file.close();

        QSettings settings(file.fileName(), QSettings::IniFormat);
        edit(settings);
        settings.sync();
        const QStringList keys = settings.allKeys();
        if (settings.status() != QSettings::NoError || !file.rename(newName()) || !file.open(QFile::ReadWrite))
            return false;
        const QByteArray written = file.readAll();
        const bool isWhole = (keys.empty() || written == bytes || written.endsWith('\n')) &&
                             QSettings(file.fileName(), QSettings::IniFormat).allKeys() == keys;
        // Readers notice a change only by its size and its time.
        const QDateTime time = std::max(QDateTime::currentDateTime(), target_.lastModified().addMSecs(1));
        file.setFileTime(time, QFile::FileModificationTime);
        std::error_code error;
        if (isWhole && written != bytes)
            std::filesystem::rename(file.filesystemFileName(), target_.filesystemFilePath(), error);
        return isWhole && !error;
    }

private:
    /// QSettings caches a file by its name, so each reading needs a new name.
    QString newName() const {
        return target_.filePath() + ".draft-" + QString::number(QRandomGenerator::global()->generate64());
    }

    QFileInfo target_;
};

} // namespace

std::string path() {
    return QSettings("mien", "mien").fileName().toStdString();
}

std::optional<Error> damage() {
    try {
        readValidLines();
        return std::nullopt;
    } catch (const Error& error) {
        return error;
    }
}

void change(const std::function<void(QSettings&)>& edit) {
    using namespace std::chrono_literals;
    const QString name = QString::fromStdString(path());
    QDir().mkpath(QFileInfo(name).path());
    QLockFile lock(name + ".changing");
    lock.setStaleLockTime(10s);
    const bool isLocked = lock.tryLock(1min);
    const QFileInfo file(name);
    const QFileInfo target(file.exists() ? file.canonicalFilePath() : name); // so that a link stays one
    if (!isLocked || (file.exists() && !file.isWritable()) || !SettingsDraft(target).write(readValidLines(), edit))
        throw Error("%1 can't be written. Its disk may be full, or it may be read-only.", {path()});
}

} // namespace mien::settingsFile
