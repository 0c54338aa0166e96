#include "ui/photos/photo_view.h"

#include "ui/common/controls.h"
#include "ui/common/icons.h"
#include "ui/common/images.h"
#include "ui/common/messages.h"
#include "ui/common/text.h"
#include "vision/media/photos/photo.h"

#include <QDateTime>
#include <QKeyEvent>

namespace mien {

PhotoView::PhotoView(const AlbumService& album, AlbumEdits& edits)
    : back(createAction(this, "backToGroup", tr("Back"), {}, iconOf("grid"), tr("Back to the group (Esc)"))),
      previous(createAction(this, "previousPhoto", tr("Previous Photo"), {}, iconOf("previous"))),
      next(createAction(this, "nextPhoto", tr("Next Photo"), {}, iconOf("next"))),
      addFace(createAction(this, "addFace", tr("&Add a Missed Face"), {Qt::Key_Insert}, iconOf("add-box"),
                           tr("Arrow keys move the box, + and − size it, and Enter adds it. Or drag over the face"))),
      album_(album), edits_(edits), canvas_(new PhotoCanvas), position_(plainLabel()) {
    position_->setAlignment(Qt::AlignCenter);
    position_->setWordWrap(false);
    position_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    createColumn({{canvas_, 1},
                  createRow({flatButton(back, Qt::ToolButtonTextBesideIcon),
                             flatButton(previous),
                             flatButton(next),
                             {position_, 1},
                             flatButton(addFace, Qt::ToolButtonTextBesideIcon)})},
                 this)
        ->setContentsMargins({});
    setFocusProxy(canvas_);
    connect(previous, &QAction::triggered, this, [this] { goTo(place_ - 1); });
    connect(next, &QAction::triggered, this, [this] { goTo(place_ + 1); });
    connect(addFace, &QAction::triggered, canvas_, &PhotoCanvas::startDraft);
    connect(canvas_, &PhotoCanvas::drawn, this, &PhotoView::add);
    connect(&album, &AlbumService::groupsChanged, this, &PhotoView::showFaces);
}

void PhotoView::open(const FaceSet& set, std::size_t first) {
    const Album& album = *set.album;
    std::map<std::size_t, std::size_t> facesByPhoto{{album.faces[first].photo, first}};
    for (const std::size_t face : set.faces)
        if (!album.photos[album.faces[face].photo].isVideo)
            facesByPhoto.emplace(album.faces[face].photo, face);
    steps_.clear();
    for (const auto& [photo, face] : facesByPhoto)
        steps_.push_back({album.fileOf(face), album.faces[face].id});
    goTo(std::distance(facesByPhoto.begin(), facesByPhoto.find(album.faces[first].photo)));
}

void PhotoView::goTo(std::size_t place) {
    place_ = place;
    previous->setEnabled(place > 0);
    next->setEnabled(place + 1 < steps_.size());
    added_.reset();
    canvas_->setPicture({});
    showFaces();
    canvas_->select(steps_[place].face);
    jobs_.cancel();
    const auto load = [file = file(), stop = jobs_.token()] {
        constexpr int side = 3000;
        Progress{.stop = stop}.throwIfCancelled();
        const cv::Mat pixels =
            loadPhoto(file, [](cv::Size size) { return std::max(size.width, size.height) / double{side}; }).pixels;
        const QSize size(pixels.cols, pixels.rows);
        return toImage(pixels, size.scaled(size.boundedTo({2 * side, 2 * side}), Qt::KeepAspectRatio));
    };
    jobs_.run(
        load, [this](const QImage& picture) { canvas_->setPicture(picture); },
        [this](const Error& error) { canvas_->setPicture({}, Text::of(error)); });
}

std::optional<std::size_t> PhotoView::photo() const {
    if (steps_.empty())
        return std::nullopt;
    const std::vector<AlbumPhoto>& photos = album_.grouped()->album->photos;
    const auto found = std::ranges::find_if(photos, [&sought = steps_[place_].file.native()](const AlbumPhoto& one) {
        return std::ranges::count(one.files, sought, &std::filesystem::path::native) > 0;
    });
    return found == photos.end() ? std::nullopt : std::optional<std::size_t>(found - photos.begin());
}

void PhotoView::showFaces() {
    const GroupedAlbum& grouped = *album_.grouped();
    const std::optional<std::size_t> place = photo();
    if (!place)
        return canvas_->setBoxes({});
    const AlbumPhoto& shown = grouped.album->photos[*place];
    std::vector<PhotoCanvas::Box> boxes;
    const auto add = [&](const AlbumFace& face, const QString& label, bool isNamed) {
        boxes.push_back({face.id, toQt(fractionsOf(face.detection.box, shown.size)), label, isNamed});
    };
    for (const std::size_t index : grouped.album->facesIn(*place)) {
        const AlbumFace& face = grouped.album->faces[index];
        if (added_ && added_->faces[0].id == face.id)
            added_.reset();
        const FaceGroup* group = grouped.groupOf(index);
        if (!group || (group->isNoFace && face.id != steps_[place_].face))
            continue;
        const QString name = QString::fromStdString(group->name());
        add(face,
            group->isNoFace    ? tr("Not a face")
            : group->isIgnored ? tr("Ignored")
            : name.isEmpty()   ? tr("Unnamed")
                               : name,
            !name.isEmpty());
    }
    if (added_)
        add(added_->faces[0], tr("Unnamed"), false);
    canvas_->setBoxes(std::move(boxes));
    const QDateTime taken = QDateTime::fromString(QString::fromStdString(shown.taken), Qt::ISODate);
    position_->setText(
        tr("%L1 of %L2 · %3 · %4")
            .arg(place_ + 1)
            .arg(steps_.size())
            .arg(QLocale().toString(taken.date(), "d MMM yyyy"), QString::fromStdString(file().filename())));
}

FaceSet PhotoView::chosen() const {
    const PhotoCanvas::Box* box = canvas_->selected();
    const std::optional<std::size_t> place = box ? photo() : std::nullopt;
    if (box && added_ && added_->faces[0].id == box->face)
        return {FaceSet::Kind::Chosen, added_, {0}};
    const GroupedAlbum& grouped = *album_.grouped();
    std::vector<std::size_t> faces = place ? grouped.album->facesIn(*place) : std::vector<std::size_t>();
    std::erase_if(faces, [&](std::size_t face) { return grouped.album->faces[face].id != box->face; });
    return faceSetOf(grouped, std::move(faces));
}

void PhotoView::add(const QRectF& box) {
    const std::optional<std::size_t> place = photo();
    if (!place)
        return;
    const auto asBox = [](const QRectF& one) {
        return cv::Rect2f(cv::Rect2d(one.x(), one.y(), one.width(), one.height()));
    };
    for (const PhotoCanvas::Box& known : canvas_->boxes())
        if (markOneFace(asBox(known.place), asBox(box)))
            return canvas_->select(known.face);
    const AlbumPhoto shown = album_.grouped()->album->photos[*place];
    edits_.addFace(shown, asBox(box), [this, shown, file = file()](const AlbumFace& face) {
        if (file != this->file())
            return;
        added_ = std::make_shared<const Album>(std::vector<IndexedPhoto>{{shown, {face}}});
        showFaces();
        canvas_->select(face.id);
        Q_EMIT faceAdded();
    });
}

void PhotoView::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    QAction* step = key == Qt::Key_Left || key == Qt::Key_PageUp      ? previous
                    : key == Qt::Key_Right || key == Qt::Key_PageDown ? next
                                                                      : nullptr;
    if (!step)
        QWidget::keyPressEvent(event);
    else if (step->isEnabled())
        step->trigger();
}

} // namespace mien
