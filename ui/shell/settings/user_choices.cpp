#include "ui/shell/settings/user_choices.h"

#include "ui/common/controls.h"
#include "ui/common/cover_pictures.h"
#include "ui/common/icons.h"
#include "ui/common/messages.h"
#include "ui/common/text.h"

#include <QMenu>
#include <QTimer>

namespace mien {

UserChoices::UserChoices(Preferences& preferences, SharedAnalyzer& analyzer, ViewSettings& settings,
                         const Launch& launch, QWidget* window)
    : layers(new QMenu(tr("&Layers"), window)),
      mirror(checkable(createAction(this, "mirror", tr("&Mirror Cameras"), {Qt::CTRL | Qt::Key_M}))),
      preferences_(preferences), view_(settings) {
    view_.setLayers(preferences.layers);
    view_.setMirrorsCameras(preferences.mirrorCameras);
    view_.setStrictness(launch.strictness.value_or(preferences.strictness));
    view_.setDetector(launch.detector.empty() ? preferences.detector.toStdString() : launch.detector);
    view_.setMinFace(launch.minFace);
    addLayers();
    rememberHiding();
    mirror->setChecked(preferences.mirrorCameras);
    connect(mirror, &QAction::toggled, this,
            [this](bool on) { view_.setMirrorsCameras(preferences_.mirrorCameras = on); });
    connect(&desktop_, &Desktop::colourSchemeChanged, this, [this] { setAppearance(preferences_.appearance); });
    setAppearance(preferences.appearance);
    loadClassifier(analyzer, launch.expressionModel, window);
}

void UserChoices::setAppearance(Appearance appearance) {
    applyAppearance(preferences_.appearance = appearance, desktop_.prefersDark());
}

void UserChoices::loadClassifier(SharedAnalyzer& analyzer, const std::filesystem::path& given, QWidget* window) {
    connect(&analyzer, &SharedAnalyzer::loaded, this, [this, &analyzer, given] {
        if (given.empty() || analyzer.classifier() != given)
            preferences_.classifier = QString::fromStdString(analyzer.classifier());
    });
    connect(&analyzer, &SharedAnalyzer::failed, this, [&analyzer, window](const Error& error, bool withOwnClassifier) {
        if (withOwnClassifier)
            showMessage(frontmost(window), tr("That classifier can't be used.\n\n%1").arg(Text::of(error)));
        if (withOwnClassifier && !analyzer.get())
            analyzer.load({});
    });
    analyzer.load(given.empty() ? std::filesystem::path(preferences_.classifier.toStdString()) : given);
}

/// Saved at once: after a crash, someone who is no longer kept must not be visible again.
void UserChoices::rememberHiding() {
    std::set<PersonId> chosen;
    for (const QString& id : std::as_const(preferences_.keptPeople))
        chosen.insert(id.toLongLong());
    view_.restoreChosenPeople(chosen);
    try {
        preferences_.coverStyle = withPictureLoaded(preferences_.coverStyle);
    } catch (const Error& error) {
        const QString text = tr("Faces are blurred instead of covered with your picture. %1").arg(Text::of(error));
        QTimer::singleShot(0, this, [this, text] { showMessage(frontmost(layers->parentWidget()), text); });
    }
    view_.setCoverStyle(preferences_.coverStyle);
    view_.setHidesFaces(preferences_.blurring);
    connect(&view_, &ViewSettings::changed, this, [this, hasFailed = false]() mutable {
        QStringList kept;
        for (const PersonId person : view_.chosenPeople())
            kept << QString::number(person);
        auto stored = std::tie(preferences_.keptPeople, preferences_.coverStyle, preferences_.blurring);
        if (const std::tuple now(kept, view_.visibility().style, view_.visibility().hidesFaces); now != stored) {
            stored = now;
            const std::optional<Error> failure = preferences_.save();
            if (!std::exchange(hasFailed, failure.has_value()) && failure)
                showMessage(frontmost(layers->parentWidget()), Text::of(*failure));
        }
    });
}

void UserChoices::addLayers() {
    layers->setIcon(iconOf("layers"));
    const auto add = [this](const char* name, const QString& text, bool Layers::*layer) {
        QAction* action = checkable(layers->addAction(text));
        action->setObjectName(name);
        action->setShortcut(Qt::CTRL | static_cast<Qt::Key>(Qt::Key_0 + layers->actions().size()));
        action->setChecked(preferences_.layers.*layer);
        connect(action, &QAction::toggled, this, [this, layer](bool on) {
            preferences_.layers.*layer = on;
            view_.setLayers(preferences_.layers);
        });
        return action;
    };
    add("boxes", tr("&Boxes"), &Layers::boxes);
    add("landmarks", tr("&Landmarks"), &Layers::landmarks);
    add("pose", tr("&Head Direction"), &Layers::pose);
    add("names", tr("&Names"), &Layers::names);
    add("ageGender", tr("&Age and Gender Estimates"), &Layers::ageGender);
    add("expression", tr("&Expression Estimates"), &Layers::expression);
    add("eyes", tr("E&yes and Blinks"), &Layers::eyes);
    mesh = add("mesh", tr("&Mesh and Movements"), &Layers::mesh);
    mesh->setIcon(iconOf("mesh"));
    mesh->setIconVisibleInMenu(false);
    mesh->setIconText(tr("Mesh"));
    mesh->setToolTip(tr("Draw 478 points on each face, and show its strongest movements in its card"));
    if (const std::optional<Error> notice = noticeOfBasicBuild()) {
        mesh->setChecked(false);
        mesh->setEnabled(false);
        mesh->setToolTip(Text::of(*notice));
    }
}

} // namespace mien
