#pragma once

#include <QTemporaryDir>
#include <QTest>

#include <filesystem>
#include <fstream>
#include <string_view>

/// Fails with both numbers in the message, which QVERIFY would leave out.
#define MIEN_AT_MOST(value, limit)                                                                                     \
    do {                                                                                                               \
        const double measured = (value);                                                                               \
        const double allowed = (limit);                                                                                \
        QVERIFY2(measured <= allowed, qPrintable(QString(#value " is %1, above %2").arg(measured).arg(allowed)));      \
    } while (false)

#define MIEN_CONTAINS(text, part)                                                                                      \
    do {                                                                                                               \
        const QString whole = mien::test::toQString(text);                                                             \
        QVERIFY2(whole.contains(mien::test::toQString(part)), qPrintable("no " #part " in: " + whole));                \
    } while (false)

/// Waits for something that should happen by itself. The patience is for slow machines; it is no claim about speed.
#define MIEN_SOON(condition) QVERIFY2(QTest::qWaitFor([&] { return static_cast<bool>(condition); }, 60'000), #condition)

namespace mien::test {

inline QString toQString(const QString& text) {
    return text;
}
inline QString toQString(const std::string& text) {
    return QString::fromStdString(text);
}
inline QString toQString(const char* text) {
    return QString::fromUtf8(text);
}

/// What `action` throws, or "nothing was thrown".
template <typename Action>
std::string errorOf(Action action) {
    try {
        action();
    } catch (const std::exception& error) {
        return error.what();
    }
    return "nothing was thrown";
}

/// A folder that is removed with all that is in it.
class Scratch {
public:
    std::filesystem::path path() const { return folder_.path().toStdString(); }
    std::filesystem::path operator/(const std::string& name) const { return path() / name; }

    std::filesystem::path write(const std::string& name, std::string_view content) const {
        std::filesystem::path file = path() / name;
        std::filesystem::create_directories(file.parent_path());
        std::ofstream(file, std::ios::binary) << content;
        return file;
    }

private:
    QTemporaryDir folder_;
};

inline std::string readFile(const std::filesystem::path& file) {
    std::ifstream stream(file, std::ios::binary);
    return {std::istreambuf_iterator<char>(stream), {}};
}

} // namespace mien::test
