#include "ui/common/style_controls.h"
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

    auto* style = new StyleControls(view.visibility().style, this);
    connect(style, &StyleControls::changed, &view, &ViewSettings::setCoverStyle);
    add(tr("&Hide faces with:"), style->fill);
    add(tr("Cover si&ze:"), style->size);
    add({}, style->heads, tr("For Blur Faces, and for the editor to start with."));
}

} // namespace mien
