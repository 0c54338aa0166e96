#pragma once

#include "ui/common/background.h"
#include "ui/common/messages.h"
#include "ui/common/text.h"
#include "vision/base/progress.h"

#include <QProgressBar>
#include <QProgressDialog>

namespace mien {

/// Runs `work(progress)` behind a progress dialog that can cancel it, then passes its result to `done`.
/// A failure is shown to the user. If the user cancels, `stopped` is called once the work has ended.
/// Returns the dialog, which is visible while the work goes on.
template <typename Work, typename Done>
QDialog* runLongTask(QWidget* parent, const QString& title, Work work, Done done,
                     const std::function<void()>& stopped = {}) {
    using Result = std::invoke_result_t<Work, Progress>;
    struct Task : QProgressDialog {
        using QProgressDialog::QProgressDialog;
        ~Task() override { stop.request_stop(); }

        std::stop_source stop;
        SerialPool pool;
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

    const auto run = [work = std::move(work), stop = task->stop.get_token()](QPromise<Result>& promise) {
        promise.addResult(work(progressOf(promise, stop)));
    };
    const auto close = [task, stopped] {
        task->reset();
        task->deleteLater();
        if (task->stop.stop_requested() && stopped)
            stopped();
        return !task->stop.stop_requested();
    };
    const auto* watcher = whenFinished(
        QtConcurrent::run(static_cast<QThreadPool*>(&task->pool), run), task,
        [close, done = std::move(done)](Result result) {
            if (close())
                done(std::move(result));
        },
        [close, parent](const Error& error) {
            if (close())
                showMessage(parent, Text::of(error));
        });
    QObject::connect(watcher, &QFutureWatcherBase::progressValueChanged, bar, &QProgressBar::setValue);
    return task;
}

} // namespace mien
