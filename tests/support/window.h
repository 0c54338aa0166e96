#pragma once

#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "ui/common/message_dialog.h"
#include "ui/playback/labels.h"
#include "ui/shell/main_window.h"
#include "ui/viewer/face_view.h"

#include <QAbstractButton>
#include <QAction>
#include <QComboBox>
#include <QDropEvent>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QMenu>
#include <QMimeData>
#include <QPushButton>
#include <QSettings>
#include <QToolButton>

namespace mien::test {

inline QStringList rowsOf(const QAbstractItemView& list) {
    QStringList rows;
    for (int row = 0; row < list.model()->rowCount(); ++row)
        rows << list.model()->index(row, 0).data().toString();
    return rows;
}

inline QString allText(const QWidget& dialog) {
    QString text;
    for (const QLabel* label : dialog.findChildren<QLabel*>())
        text += label->isVisible() ? label->text() : "";
    return text;
}

inline void typeName(EnrolDialog& dialog, const QString& name) {
    auto* field = dialog.findChild<QLineEdit*>();
    QTest::keyClicks(field, name);
    QTest::keyClick(field, Qt::Key_Return);
}

inline void choose(QListView& list, const QString& name) {
    list.setCurrentIndex(list.model()->index(static_cast<int>(rowsOf(list).indexOf(name)), 0));
}

/// A user's home, with their settings, gallery and pictures, and the real window running in it.
class Desk {
public:
    Desk() {
        qputenv("HOME", home.path().c_str());
        qputenv("XDG_CONFIG_HOME", (home / "config").c_str());
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, toQString(home / "config"));
    }

    /// Closes any window that is open, and opens another.
    void launch(const std::string& source = {}) {
        window.reset();
        window.emplace(Launch{.source = source, .gallery = galleryFile()});
        window->show();
    }

    std::filesystem::path galleryFile() const { return home / "gallery.db"; }
    ViewFramePtr frame() { return window->feed().presenter().frame(); }
    std::vector<Face> faces() { return frame() ? frame()->result.faces : std::vector<Face>(); }
    FaceView& view() { return *window->findChild<FaceView*>(); }

    template <typename Child>
    Child& child(const QString& name) {
        for (Child* candidate : window->findChildren<Child*>())
            if (candidate->objectName() == name || candidate->property("accessibleName") == name)
                return *candidate;
        throw std::runtime_error("the window has no " + name.toStdString());
    }

    QAction& action(const QString& name) {
        for (const QMenu* menu : window->findChildren<QMenu*>())
            for (QAction* candidate : menu->actions())
                if (candidate->objectName() == name)
                    return *candidate;
        throw std::runtime_error("no menu has " + name.toStdString());
    }

    void trigger(const QString& name) { action(name).trigger(); }

    /// The open dialog of this kind, or null.
    template <typename Dialog>
    Dialog* dialog() {
        const QList<Dialog*> all = window->findChildren<Dialog*>();
        const auto open = std::ranges::find_if(all, &QWidget::isVisible);
        return open == all.end() ? nullptr : *open;
    }

    /// Where a point of the picture is in the view.
    QPoint inView(cv::Point2f point) {
        return pictureToView(frame()->pixels.size(), view().pictureRect(), frame()->style.mirrored)
            .map(QPointF(point.x, point.y))
            .toPoint();
    }

    void click(cv::Point2f point) {
        view().repaint();
        QTest::mouseClick(&view(), Qt::LeftButton, {}, inView(point));
    }

    /// The first click chooses the face, unless it is chosen already.
    void clickToName(cv::Point2f point) {
        window->choice().choose(std::nullopt);
        click(point);
        click(point);
    }

    /// Picks an item of one of the settings' lists, and leaves the dialog open.
    void pickSetting(const QString& name, int index) {
        if (!dialog<SettingsDialog>())
            trigger("settings");
        auto& list = child<QComboBox>(name);
        list.setCurrentIndex(index);
        Q_EMIT list.activated(index);
    }

    void answerFileDialog(const std::filesystem::path& file) {
        dialog<QFileDialog>()->findChild<QLineEdit*>("fileNameEdit")->setText(toQString(file));
        static_cast<QDialog*>(dialog<QFileDialog>())->accept();
    }

    /// The names that the overlay shows, in alphabetical order.
    QStringList namesOnScreen() {
        QStringList names;
        if (frame())
            for (const Label& label :
                 layOutLabels(faces(), frame()->pixels.size(), view().pictureRect(), frame()->style, view().font()))
                names << label.title;
        names.sort();
        return names;
    }

    static void drop(QWidget& target, const std::vector<std::filesystem::path>& files) {
        QList<QUrl> urls;
        for (const std::filesystem::path& file : files)
            urls << QUrl::fromEncoded("file://" + QByteArray(file.c_str()).toPercentEncoding("/"));
        QMimeData data;
        data.setUrls(urls);
        // Newer versions of Qt want a QPointF here, which older ones don't take.
        QT_IGNORE_DEPRECATIONS(QDragEnterEvent enter(QPoint(5, 5), Qt::CopyAction, &data, Qt::LeftButton, {});)
        QDropEvent release({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QCoreApplication::sendEvent(&target, &enter);
        if (enter.isAccepted())
            QCoreApplication::sendEvent(&target, &release);
    }

    /// A file in the home folder that ends so, or an empty path.
    std::filesystem::path saved(const std::string& suffix) const {
        for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(home.path()))
            if (entry.path().filename().string().starts_with("Mien ") && entry.path().extension() == suffix)
                return entry;
        return {};
    }

    Scratch home;
    std::optional<MainWindow> window;
};

inline ViewFramePtr frameOf(Desk& desk, const std::string& camera) {
    const CameraWall::Camera* found = desk.window->wall().find(camera);
    return found ? found->feed.presenter().frame() : nullptr;
}

} // namespace mien::test
