#include "ui/photos/folder_actions.h"

#include "ui/common/controls.h"
#include "ui/common/file_dialogs.h"
#include "ui/common/icons.h"
#include "ui/common/messages.h"
#include "ui/common/text.h"

namespace mien {

FolderActions::FolderActions(AlbumService& album, AlbumEdits& edits, QWidget* window)
    : choose(
          createAction(this, "openFolder", tr("Open a Fol&der of Photos…"), {Qt::CTRL | Qt::Key_D}, iconOf("folder"))),
      scan(createAction(this, "scan", tr("&Scan Again"), {Qt::Key_F5}, iconOf("refresh"))),
      stop(createAction(this, "stopScan", tr("Stop Scanning"), {}, iconOf("stop"))),
      remember(createAction(this, "remember", {})), reopen(new QMenu(tr("Open a R&emembered Folder"), window)),
      forget(new QMenu(tr("F&orget a Folder"), window)), leaveOut(new QMenu(tr("&Leave Out"), window)), album_(album),
      edits_(edits), window_(window) {
    choose->setIconText(tr("Open Folder"));
    connect(choose, &QAction::triggered, this, [this] {
        FileDialogs::openFolder(window_, tr("Find the People in a Folder"),
                                [this](const QString& folder) { open(folder.toStdString()); });
    });
    connect(scan, &QAction::triggered, this, [this] { album_.open(std::filesystem::path(album_.folder())); });
    connect(stop, &QAction::triggered, &album, &AlbumService::stopScanning);
    connect(remember, &QAction::triggered, this,
            [this] { album_.rememberedAsOpen() ? askToForget(*album_.rememberedAsOpen()) : askToRemember(); });
    connect(&album, &AlbumService::statusChanged, this, &FolderActions::showState);
    connect(&album, &AlbumService::rememberedChanged, this, &FolderActions::listFolders);
    listFolders();
}

void FolderActions::showState() {
    scan->setEnabled(!album_.folder().empty());
    stop->setEnabled(album_.status().isScanning);
    leaveOut->setEnabled(album_.index() != nullptr);
    remember->setEnabled(album_.index() || album_.rememberedAsOpen());
}

void FolderActions::listFolders() {
    for (QMenu* menu : {reopen, forget}) {
        menu->clear();
        menu->setEnabled(!album_.remembered().empty());
    }
    for (const RememberedFolder& one : album_.remembered()) {
        const QString text =
            Text::literal(window_->fontMetrics().elidedText(QString::fromStdString(one.folder), Qt::ElideLeft, 500));
        if (!one.trouble)
            reopen->addAction(iconOf("folder"), text, this, [this, one] { open(one.folder); });
        forget->addAction(text, this, [this, one] { askToForget(one); });
    }
    leaveOut->clear();
    leaveOut->addAction(iconOf("folder"), tr("A &Folder…"), this, &FolderActions::askToLeaveOut)
        ->setObjectName("leaveOut");
    for (const std::string& path : album_.leftOut()) {
        QAction* entry = checkable(leaveOut->addAction(Text::literal(QString::fromStdString(path)), this,
                                                       [this, path] { edits_.setLeftOut(path, false); }));
        entry->setChecked(true);
    }
    remember->setText(album_.rememberedAsOpen() ? tr("Fo&rget This Folder…") : tr("&Remember This Folder…"));
    remember->setIcon(iconOf(album_.rememberedAsOpen() ? "erase" : "save"));
    showState();
}

void FolderActions::open(const std::filesystem::path& folder) {
    const auto go = [this, folder] {
        album_.open(folder);
        Q_EMIT opened();
    };
    if (std::error_code error; std::filesystem::equivalent(folder, album_.folder(), error) || !wouldLoseCorrections())
        return go();
    ask(window_,
        tr("%1 isn't remembered, so your corrections of its groups will be lost. Names stay.")
            .arg(QString::fromStdString(album_.folder())),
        tr("&Discard Corrections"), go);
}

void FolderActions::askToLeaveOut() {
    FileDialogs::openFolder(
        window_, tr("Leave Out a Folder"),
        [this](const QString& chosen) {
            const std::filesystem::path folder = resolvedPath(chosen.toStdString());
            if (const std::filesystem::path open = resolvedPath(album_.folder());
                folder != open && isWithin(folder, open))
                edits_.setLeftOut(folder.lexically_relative(open), true);
            else
                showMessage(window_, tr("Choose a folder within %1.").arg(QString::fromStdString(open)));
        },
        QString::fromStdString(album_.folder()));
}

void FolderActions::askToRemember() {
    offer(window_,
          tr("Mien will keep your corrections, and analyse only new photos the next time. For that it stores a small "
             "picture of every face in this folder, strangers' too, with numbers that describe it. Only your account "
             "can read them."),
          tr("&Remember"), [this] { album_.remember(); });
}

void FolderActions::askToForget(const RememberedFolder& folder) {
    ask(window_,
        tr("Erase the faces and corrections that Mien has stored for %1? The photos and the enrolled people stay.")
            .arg(QString::fromStdString(folder.folder)),
        tr("&Forget"), [this, folder] { album_.forget(folder); });
}

} // namespace mien
