#pragma once

#include "ui/editor/editor_files.h"
#include "vision/hiding/blur_folder.h"

#include <QDialog>
#include <QPointer>

namespace mien {

/// Writes the editor's copies and plans, with the questions before and the summary after.
class EditorSaving : public QObject {
    Q_OBJECT

public:
    /// `folder` is the folder that the files came from, if any.
    EditorSaving(EditorFiles& files, std::filesystem::path folder, QWidget* window);

    void saveCopy();
    void saveAll();
    void savePlan();

    void keepSubtitles(bool keeps) { subtitles_ = keeps ? Subtitles::Kept : Subtitles::LeftOut; }
    bool isUnderWay() const { return task_ && task_->isVisible(); }

Q_SIGNALS:
    void announced(const QString& message);

private:
    struct SavedCopy;

    void afterConfirming(int unconfirmed, const std::function<void()>& proceed);
    void prepareAll(const std::filesystem::path& to);
    void writeAll(const FolderCopies& listed, const std::filesystem::path& to);
    void summarise(const FolderCopies& listed, const std::vector<SavedCopy>& saved, const std::filesystem::path& to);
    void showResult(const QString& text, const QString& details, bool isFailure, const QString& path,
                    const QString& verb);

    EditorFiles& files_;
    std::filesystem::path folder_;
    QWidget* window_;
    Subtitles subtitles_ = Subtitles::LeftOut;
    QPointer<QDialog> task_; ///< of the latest save
};

} // namespace mien
