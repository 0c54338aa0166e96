#pragma once

#include "tests/support/window.h"
#include "ui/common/images.h"
#include "ui/editor/editor_window.h"

#include <QFileDialog>
#include <QLineEdit>
#include <QPushButton>

namespace mien::test {

enum class Reply { Dismiss, Agree };

/// The editor that a desk's window has open, as its user works it.
class Editing {
public:
    explicit Editing(Desk& desk) : desk_(desk) {}

    /// Waits until it shows the picture as the plan has it.
    bool settles() {
        if (QTest::qWaitFor([this] { return desk_.dialog<EditorWindow>() != nullptr; }, 120'000))
            window().resize(1100, 700); // so that the picture is shown at full size
        return QTest::qWaitFor(
            [this] {
                return desk_.dialog<EditorWindow>() && !desk_.dialog<QDialog>() && !preview().shot().image.isNull() &&
                       !preview().isBusy();
            },
            120'000);
    }

    EditorWindow& window() { return *desk_.dialog<EditorWindow>(); }
    Preview& preview() { return window().preview(); }
    const CoverPlan& plan() { return preview().document()->plan(); }
    CoverCanvas& canvas() { return *window().findChild<CoverCanvas*>(); }
    QPoint inView(cv::Point2f point) { return canvas().pictureToView().map(toQt(point)).toPoint(); }

    void click(cv::Point2f point) { QTest::mouseClick(&canvas(), Qt::LeftButton, {}, inView(point)); }

    void drag(cv::Point2f from, cv::Point2f to, Qt::KeyboardModifiers modifiers = {}) {
        QTest::mousePress(&canvas(), Qt::LeftButton, modifiers, inView(from));
        QTest::mouseMove(&canvas(), inView(to));
        QTest::mouseRelease(&canvas(), Qt::LeftButton, modifiers, inView(to));
    }

    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}, int times = 1) {
        window().activateWindow();
        if (canvas().isVisible())
            canvas().setFocus();
        QVERIFY(QTest::qWaitForWindowActive(&window()));
        for (int time = 0; time < times; ++time)
            QTest::keyClick(window().focusWidget(), key, modifiers);
    }

    void choose(const std::filesystem::path& file) {
        MIEN_SOON(desk_.dialog<QFileDialog>());
        QFileDialog& dialog = *desk_.dialog<QFileDialog>();
        dialog.findChild<QLineEdit*>("fileNameEdit")->setText(toQString(file));
        static_cast<QDialog&>(dialog).accept();
    }

    /// The text of the next message, with its details.
    QString answer(Reply reply = Reply::Dismiss) {
        if (!QTest::qWaitFor([this] { return desk_.dialog<MessageDialog>() != nullptr; }, 120'000))
            return "no message came";
        MessageDialog& box = *desk_.dialog<MessageDialog>();
        QString text = box.text() + '\n' + box.details();
        reply == Reply::Agree ? box.answers().first()->click() : box.reject();
        return text;
    }

private:
    Desk& desk_;
};

inline void keepHopper(Desk& desk) {
    GalleryService& gallery = desk.window->gallery();
    gallery.watcher().use(Access::Write, [](Gallery& file) { file.add(std::array{enrolmentOf(Who::Hopper)}); });
    MIEN_SOON(!gallery.state().people.empty());
    desk.window->settings().setKept(gallery.state().people.begin()->first, true);
}

} // namespace mien::test
