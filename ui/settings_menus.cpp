#include "ui/settings_menus.h"

#include "ui/common/icons.h"
#include "ui/common/text.h"

#include <QActionGroup>
#include <QMenu>

namespace mien {
namespace {

/// One action for each value of an enum, in its order.
template <typename Value, typename Chosen>
void addChoices(QMenu& menu, const QStringList& texts, Value current, Chosen chosen) {
    auto* group = new QActionGroup(&menu);
    for (int index = 0; index < texts.size(); ++index) {
        const auto value = static_cast<Value>(index);
        QAction* action = group->addAction(menu.addAction(texts[index], &menu, [=] { chosen(value); }));
        action->setCheckable(true);
        action->setChecked(value == current);
    }
}

} // namespace

SettingsMenus::SettingsMenus(Preferences& preferences, ViewSettings& view, std::optional<Strictness> strictness,
                             QWidget* window)
    : layers(new QMenu(tr("&Layers"), window)), matching(new QMenu(tr("&Matching"), window)),
      appearance(new QMenu(tr("&Appearance"), window)), covers(new QMenu(tr("C&overs"), window)),
      mirror(new QAction(tr("&Mirror Cameras"), this)), preferences_(preferences), view_(view) {
    view.setLayers(preferences.layers);
    view.setMirrorsCameras(preferences.mirrorCameras);
    view.setStrictness(strictness.value_or(preferences.strictness));
    addLayers();
    addCovers();
    rememberHiding();
    mirror->setObjectName("mirror");
    mirror->setCheckable(true);
    mirror->setChecked(preferences.mirrorCameras);
    mirror->setShortcut(Qt::CTRL | Qt::Key_M);
    connect(mirror, &QAction::toggled, this,
            [this](bool on) { view_.setMirrorsCameras(preferences_.mirrorCameras = on); });
    addChoices(*matching,
               {tr("&Strict: rarely names a stranger"), tr("&Balanced"), tr("&Lenient: rarely misses a friend")},
               view.analysis().strictness,
               [this](Strictness chosen) { view_.setStrictness(preferences_.strictness = chosen); });

    const auto restyle = [this] { applyAppearance(preferences_.appearance, desktop_.prefersDark()); };
    addChoices(*appearance, {tr("As the &System"), tr("&Light"), tr("&Dark")}, preferences.appearance,
               [this, restyle](Appearance chosen) {
                   preferences_.appearance = chosen;
                   restyle();
               });
    connect(&desktop_, &Desktop::colourSchemeChanged, this, restyle);
    restyle();
}

void SettingsMenus::addCovers() {
    addChoices(*covers, Text::coverFills(), preferences_.coverStyle.fill, [this](CoverStyle::Fill fill) {
        view_.setCoverStyle({fill, view_.visibility().style.size});
    });
    covers->addSeparator();
    auto* sizes = new QActionGroup(covers);
    sizes->setExclusionPolicy(QActionGroup::ExclusionPolicy::ExclusiveOptional);
    for (const int size : {CoverStyle::leastSize, 100, 120, 150, CoverStyle::mostSize}) {
        QAction* action = sizes->addAction(covers->addAction(tr("Size %1%").arg(size), this, [this, size] {
            view_.setCoverStyle({view_.visibility().style.fill, size});
        }));
        action->setCheckable(true);
        action->setData(size);
    }
    // The editor sets the style too.
    connect(covers, &QMenu::aboutToShow, this, [this, sizes] {
        const CoverStyle& style = view_.visibility().style;
        covers->actions().at(static_cast<int>(style.fill))->setChecked(true);
        for (QAction* action : sizes->actions())
            action->setChecked(action->data() == style.size);
    });
}

/// Saved at once: after a crash, someone who is no longer kept must not be visible again.
void SettingsMenus::rememberHiding() {
    std::set<PersonId> chosen;
    for (const QString& id : std::as_const(preferences_.keptPeople))
        chosen.insert(id.toLongLong());
    view_.restoreChosenPeople(chosen);
    view_.setCoverStyle(preferences_.coverStyle);
    view_.setHidesFaces(preferences_.blurring);
    connect(&view_, &ViewSettings::changed, this, [this] {
        QStringList kept;
        for (const PersonId person : view_.chosenPeople())
            kept << QString::number(person);
        auto stored = std::tie(preferences_.keptPeople, preferences_.coverStyle, preferences_.blurring);
        if (const std::tuple now(kept, view_.visibility().style, view_.visibility().hidesFaces); now != stored) {
            stored = now;
            preferences_.save();
        }
    });
}

void SettingsMenus::addLayers() {
    layers->setIcon(iconOf("layers"));
    const auto add = [this](const char* name, const QString& text, bool Layers::*layer) {
        QAction* action = layers->addAction(text);
        action->setObjectName(name);
        action->setShortcut(Qt::CTRL | static_cast<Qt::Key>(Qt::Key_0 + layers->actions().size()));
        action->setCheckable(true);
        action->setChecked(preferences_.layers.*layer);
        connect(action, &QAction::toggled, this, [this, layer](bool on) {
            preferences_.layers.*layer = on;
            view_.setLayers(preferences_.layers);
        });
    };
    add("boxes", tr("&Boxes"), &Layers::boxes);
    add("landmarks", tr("&Landmarks"), &Layers::landmarks);
    add("pose", tr("&Head Direction"), &Layers::pose);
    add("names", tr("&Names"), &Layers::names);
    add("ageGender", tr("&Age and Gender Estimates"), &Layers::ageGender);
    add("expression", tr("&Expression Estimates"), &Layers::expression);
}

} // namespace mien
