#pragma once

#include "ui/common/messages.h"
#include "ui/common/text.h"
#include "ui/common/worker.h"
#include "vision/progress.h"

#include <QLabel>
#include <QProgressBar>
#include <QProgressDialog>

namespace mien {

/// Runs `work(progress)` behind a progress dialog that can cancel it, then passes its result to `done`.
/// A failure is shown to the user.
template <typename Work, typename Done>
void runLongTask(QWidget* parent, const QString& title, Work work, Done done) {
    class Task : public QProgressDialog {
    public:
        using QProgressDialog::QProgressDialog;
        ~Task() override { stop.request_stop(); }

        std::stop_source stop;
        Worker worker;
    };

    auto* task = new Task(parent);
    // The dialog's own setValue runs a nested event loop, so the bar is driven directly.
    auto* bar = new QProgressBar;
    task->setBar(bar);
    task->setLabel(plainLabel(title));
    task->setWindowTitle(Text::tr("Mien"));
    task->setMinimumWidth(380);
    QObject::connect(task, &QProgressDialog::canceled, task, [task] { task->stop.request_stop(); });
    QObject::connect(task, &QDialog::rejected, task, [task] { task->stop.request_stop(); });
    task->open();

    const Progress progress{[task, bar](double fraction) {
                                QMetaObject::invokeMethod(task, [=] { bar->setValue(qRound(100 * fraction)); });
                            },
                            task->stop.get_token()};
    const auto close = [task] {
        task->reset();
        task->deleteLater();
        return !task->stop.stop_requested();
    };
    task->worker.run(
        task, [work = std::move(work), progress] { return work(progress); },
        [close, done = std::move(done)](auto result) {
            if (close())
                done(std::move(result));
        },
        [close, parent](const Error& error) {
            if (close())
                showMessage(parent, Text::of(error));
        });
}

} // namespace mien
