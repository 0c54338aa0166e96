#include "ui/common/text.h"
#include "ui/shell/settings/pages.h"

#include <QCheckBox>
#include <QSpinBox>

namespace mien {

ViewPage::ViewPage(UserChoices& choices, const Preferences& preferences, ViewSettings& view) {
    addChoice(tr("&Appearance:"), {tr("As the system"), tr("Light"), tr("Dark")},
              static_cast<int>(preferences.appearance),
              [&choices](int index) { choices.setAppearance(static_cast<Appearance>(index)); });
    auto* mirror = new QCheckBox(tr("&Mirror cameras"));
    mirror->setChecked(choices.mirror->isChecked());
    connect(mirror, &QCheckBox::toggled, choices.mirror, &QAction::setChecked);
    add({}, mirror, tr("Files and streams are never mirrored."));

    addChoice(tr("&Hide faces with:"), Text::coverFills(), static_cast<int>(view.visibility().style.fill),
              [&view](int index) {
                  view.setCoverStyle({static_cast<CoverStyle::Fill>(index), view.visibility().style.size});
              });
    auto* size = new QSpinBox;
    size->setRange(CoverStyle::leastSize, CoverStyle::mostSize);
    size->setSingleStep(10);
    size->setSuffix(QLocale().percent());
    size->setValue(view.visibility().style.size);
    connect(size, &QSpinBox::valueChanged, this, [&view](int percent) {
        view.setCoverStyle({view.visibility().style.fill, percent});
    });
    add(tr("Cover si&ze:"), size,
        tr("For Blur Faces, and for the editor to start with. A larger cover hides hair too."));
}

} // namespace mien
