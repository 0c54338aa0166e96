#include "ui/viewer/source_button.h"

#include "ui/common/icons.h"
#include "ui/common/text.h"

#include <QFileInfo>

namespace mien {

SourceButton::SourceButton(const Feed& feed, QMenu* menu) : feed_(feed) {
    setMenu(menu);
    setIcon(iconOf("camera"));
    setAccessibleName(tr("Source"));
    setPopupMode(InstantPopup);
    setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    setFixedWidth(sourceNameWidth * fontMetrics().height() + 60);
    connect(&feed, &Feed::sourceChanged, this, &SourceButton::showSource);
    showSource();
}

void SourceButton::showSource() {
    QString name = tr("Source");
    if (feed_.leader()) {
        name = QString::fromStdString(feed_.cameraName());
    } else if (const std::optional<SourceInfo>& source = feed_.source()) {
        name = source->kind == SourceKind::Demo ? tr("Demo") : QString::fromStdString(source->name);
        if (!source->isLive())
            name = QFileInfo(name).fileName();
        else if (source->name == source->cameraId) // the camera is unplugged, so its name is unknown
            name = tr("Camera %1").arg(name);
    }
    setText(Text::literal(fontMetrics().elidedText(name, Qt::ElideMiddle, sourceNameWidth * fontMetrics().height())));
    setToolTip("<p>" + name.toHtmlEscaped());
}

} // namespace mien
