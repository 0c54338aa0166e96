#pragma once

#include "vision/analysis/field.h"
#include "vision/base/error.h"

#include <QCoreApplication>

namespace mien {

/// The wording that several parts of the window share.
class Text {
    Q_DECLARE_TR_FUNCTIONS(Text)

public:
    /// Installs Mien's translation for the user's languages and, if there is one, Qt's as well.
    static void installTranslations();

    /// Translates an error's pattern, or other text that vision/ marks as `translatable`.
    static QString translated(const char* english) { return QCoreApplication::translate("", english); }

    static QString of(const Error& error);
    static QString of(const std::vector<Error>& errors);

    /// The phrases of one analysis's fields, such as "aged 28–42, probably female". Empty if the face lacks them.
    static QString of(const Face& face, const Fields& fields, Analysis analysis);
    /// Such as "1:05" or "1:02:05".
    static QString clock(double seconds);

    /// Like `clock`, with tenths of a second.
    static QString moment(double seconds);

    static QString samples(int count);
    static QString faces(std::size_t count);
    static QString photos(std::size_t count);

    /// Lets a label wrap within a very long word, such as a name without spaces.
    static QString wrappable(const QString& text);

    /// Without line breaks, or control characters, which XML forbids.
    static QString oneLine(QString text);

    /// Such as "0:12.4" or "0:12.4 – 0:15.0".
    static QString span(double from, double to) {
        return to > from ? tr("%1 – %2").arg(moment(from), moment(to)) : moment(from);
    }

    static QString blinks(int count);
    /// Such as "eyes open, 3 blinks seen".
    static QString of(const EyeState& eyes);

    /// For menus and buttons, where an ampersand would mark a shortcut.
    static QString literal(QString text) { return text.replace('&', "&&"); }
};

} // namespace mien
