#pragma once

#include "ui/photos/album_edits.h"
#include "ui/photos/photo_canvas.h"

class QLabel;

namespace mien {

/// One photo of a set at a time, with the library's names on its faces.
class PhotoView : public QWidget {
    Q_OBJECT

public:
    PhotoView(const AlbumService& album, AlbumEdits& edits);

    /// Steps through the photos of these faces, from the one that has `first`. Videos are left out.
    void open(const FaceSet& set, std::size_t first);
    /// Has no faces if none is selected.
    FaceSet chosen() const;
    std::filesystem::path file() const { return steps_.at(place_).file; }
    PhotoCanvas& canvas() const { return *canvas_; }

    QAction* const back;
    QAction* const previous;
    QAction* const next;
    QAction* const addFace;

Q_SIGNALS:
    void faceAdded();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Step {
        std::filesystem::path file;
        std::int64_t face;
    };

    void goTo(std::size_t place);
    /// In the current album. Nothing if the photo has left it.
    std::optional<std::size_t> photo() const;
    void showFaces();
    void add(const QRectF& box);

    const AlbumService& album_;
    AlbumEdits& edits_;
    PhotoCanvas* canvas_;
    QLabel* position_;
    std::vector<Step> steps_;
    std::size_t place_ = 0;
    std::shared_ptr<const Album> added_; ///< a face that was just drawn, until the album has it
    Jobs jobs_;
};

} // namespace mien
