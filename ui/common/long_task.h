#pragma once

#include "ui/common/jobs.h"
#include "ui/common/messages.h"
#include "ui/common/text.h"

#include <QProgressBar>
#include <QProgressDialog>

namespace mien {

/// Runs `work(progress)` behind a progress dialog that can cancel it, then passes any result to `done`.
/// A failure is shown to the user. If the user cancels, `stopped` is called once the work has ended.
/// Returns the dialog, which is visible while the work goes on.
template <typename Work, typename Done>
QDialog* runLongTask(QWidget* parent, const QString& title, Work work, Done done,
                     const std::function<void()>& stopped = {}) {
    struct Task : QProgressDialog {
        using QProgressDialog::QProgressDialog;
        Jobs jobs;
    };
    auto* task = new Task(parent);
    // The dialog's own setValue runs a nested event loop, so the bar is driven directly.
    auto* bar = new QProgressBar;
    task->setBar(bar);
    task->setLabel(plainLabel(title));
    task->setWindowTitle(Text::tr("Mien"));
    task->setMinimumWidth(380);
    const auto close = [task] {
        task->reset();
        task->deleteLater();
    };
    const auto cancel = [=] {
        task->jobs.cancel();
        const auto conclude = [=] {
            close();
            if (stopped)
                stopped();
        };
        task->jobs.run([] {}, conclude); // queued behind the work
    };
    QObject::connect(task, &QProgressDialog::canceled, task, cancel);
    QObject::connect(task, &QDialog::rejected, task, cancel);
    task->open();

    const Progress progress = task->jobs.progress([bar](int percent) { bar->setValue(percent); });
    task->jobs.run([work = std::move(work), progress] { return work(progress); },
                   [close, done = std::move(done)](auto... result) {
                       close();
                       done(std::move(result)...);
                   },
                   [close, parent](const Error& error) {
                       close();
                       showMessage(parent, Text::of(error));
                   });
    return task;
}

} // namespace mien
