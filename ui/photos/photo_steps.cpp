#include "ui/photos/photo_steps.h"

#include "ui/common/controls.h"
#include "ui/common/desktop.h"
#include "ui/common/icons.h"

#include <QLabel>

namespace mien {

PhotoSteps::PhotoSteps(Feed& feed)
    : back(addAction(iconOf("photos"), tr("Back to Photos"))),
      previous(createAction(this, "previousPhoto", tr("Pre&vious Photo"), {Qt::Key_Left, Qt::Key_PageUp},
                            iconOf("previous"))),
      next(createAction(this, "nextPhoto", tr("&Next Photo"), {Qt::Key_Right, Qt::Key_PageDown}, iconOf("next"))),
      feed_(feed), position_(new QLabel) {
    setIconSize({18, 18});
    setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    back->setObjectName("backToPhotos");
    position_->setAlignment(Qt::AlignCenter);
    position_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    addSeparator();
    addActions({previous, next});
    addWidget(position_);
    addAction(iconOf("folder"), tr("Show in the File Manager"), this,
              [this] { Desktop::showInFileManager(photos_.at(place_)); });

    connect(previous, &QAction::triggered, this, [this] { feed_.open(photos_.at(--place_)); });
    connect(next, &QAction::triggered, this, [this] { feed_.open(photos_.at(++place_)); });
    connect(&feed, &Feed::sourceChanged, this, &PhotoSteps::showState);
    showState();
}

void PhotoSteps::open(const std::vector<std::filesystem::path>& photos, std::size_t first) {
    photos_ = photos;
    place_ = first;
    feed_.open(photos_.at(place_));
}

void PhotoSteps::showState() {
    if (isActive() && feed_.address() != photos_[place_])
        photos_.clear();
    previous->setEnabled(isActive() && place_ > 0);
    next->setEnabled(place_ + 1 < photos_.size());
    position_->setText(tr("%L1 of %L2").arg(place_ + 1).arg(photos_.size()));
    setVisible(isActive());
    Q_EMIT activeChanged(isActive());
}

} // namespace mien
