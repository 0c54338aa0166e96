#include "ui/common/text.h"

#include "vision/base/locations.h"
#include "vision/hiding/plan_report.h"

#include <QLibraryInfo>
#include <QRegularExpression>
#include <QTranslator>

namespace mien {

void Text::installTranslations() {
    const auto install = [](const QString& catalogue, const QString& folder) {
        auto* translator = new QTranslator(qApp);
        return translator->load(QLocale(), catalogue, "_", folder) && QCoreApplication::installTranslator(translator);
    };
    try {
        if (install("mien", QString::fromStdString(dataFolder() / "translations")))
            install("qtbase", QLibraryInfo::path(QLibraryInfo::TranslationsPath));
    } catch (const Error&) {
        // The window says that the data folder is missing.
    }
}

QString Text::of(const Error& error) {
    return QString::fromStdString(Error::fill(translated(error.pattern()).toStdString(), error.arguments()));
}

QString Text::of(const std::vector<Error>& errors) {
    QStringList lines;
    for (const Error& error : errors)
        lines << of(error);
    return lines.join('\n');
}

QString Text::of(const Face& face, const Fields& fields, Analysis analysis) {
    QStringList phrases;
    for (const Field& field : fields) {
        const std::vector<float> values = field.analysis == analysis ? field.read(face) : std::vector<float>();
        if (values.empty() || !field.phrase)
            continue;
        if (field.range)
            phrases << translated(field.phrase).arg(field.range(values[0]).first).arg(field.range(values[0]).second);
        else if (field.kind == Field::Kind::Number)
            phrases << translated(field.phrase).arg(qRound(values[0]));
        else if (field.isSureOf(values))
            phrases << translated(field.phrase).arg(translated(field.classes.at(likeliest(values)).c_str()));
    }
    return phrases.join(", ");
}

QString Text::clock(double seconds) {
    const auto whole = static_cast<qint64>(std::max(seconds, 0.0));
    const auto twoDigits = [](qint64 value) { return QString(":%1").arg(value % 60, 2, 10, QChar('0')); };
    return whole < 3600 ? QString::number(whole / 60) + twoDigits(whole)
                        : QString::number(whole / 3600) + twoDigits(whole / 60) + twoDigits(whole);
}

QString Text::moment(double seconds) {
    return QString::fromStdString(momentText(seconds));
}

QString Text::faces(std::size_t count) {
    return count == 1 ? tr("1 face") : tr("%Ln faces", nullptr, static_cast<int>(count));
}

QString Text::photos(std::size_t count) {
    return count == 1 ? tr("1 photo") : tr("%Ln photos", nullptr, static_cast<int>(count));
}

QString Text::blinks(int count) {
    return count == 1 ? tr("1 blink") : tr("%Ln blinks", nullptr, count);
}

QString Text::of(const EyeState& eyes) {
    const QString state = eyes.areOpen ? tr("eyes open") : tr("eyes shut");
    return eyes.blinks ? tr("%1, %2 seen").arg(state, blinks(*eyes.blinks)) : state;
}

QString Text::wrappable(const QString& text) {
    // \X is a whole character with its accents.
    static const QRegularExpression longWord(R"(\S{40,})");
    static const QRegularExpression piece(R"((\X{10})(?=\X))");
    QString result;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& word : longWord.globalMatch(text)) {
        result.append(text.mid(done, word.capturedStart() - done)).append(word.captured().replace(piece, "\\1\u200B"));
        done = word.capturedEnd();
    }
    return result + text.mid(done);
}

QString Text::oneLine(QString text) {
    static const QRegularExpression unprintable(R"([\p{Cc}\x{FFFE}\x{FFFF}])");
    return text.replace(unprintable, " ").simplified();
}

QString Text::samples(int count) {
    return count == 1 ? tr("1 sample") : tr("%Ln samples", nullptr, count);
}

} // namespace mien
