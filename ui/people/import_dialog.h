#pragma once

#include "vision/gallery/enrolment/transfer.h"

#include <QDialog>

namespace mien {

class ThumbnailStrip;

/// Shows whom an import would enrol, with their faces, and lets the user pick where a photo has several.
class ImportDialog : public QDialog {
    Q_OBJECT

public:
    ImportDialog(std::shared_ptr<const Import> found, QWidget* parent);

    /// The people of the import, and the faces that were picked.
    std::vector<Enrolment> chosen() const;

private:
    std::shared_ptr<const Import> found_;
    std::vector<ThumbnailStrip*> choices_; ///< one for each unclear photo, up to a limit
};

} // namespace mien
