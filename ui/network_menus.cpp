#include "ui/network_menus.h"

#include "ui/common/file_dialogs.h"
#include "ui/common/messages.h"
#include "ui/common/text.h"

#include <QActionGroup>
#include <QMenu>

namespace mien {

NetworkMenus::NetworkMenus(Preferences& preferences, ViewSettings& view, SharedAnalyzer& analyzer,
                           const std::string& givenDetector, const std::filesystem::path& givenClassifier,
                           QWidget* window)
    : detector(new QMenu(tr("&Detector"), window)), classifier(new QMenu(tr("&Classifier"), window)) {
    view.setDetector(givenDetector.empty() ? preferences.detector.toStdString() : givenDetector);
    addDetectors(preferences, view);

    QAction* builtIn = classifier->addAction(tr("&Expressions"), this, [&analyzer] { analyzer.load({}); });
    QAction* own = classifier->addAction(tr("Your &Own Model…"), this, [&analyzer, window] {
        FileDialogs::open(window, tr("A Teachable Machine or Keras MobileNetV2"),
                          tr("TensorFlow.js models (model.json);;All files (*)"),
                          [&analyzer](const QString& file) { analyzer.load(file.toStdString()); });
    });
    builtIn->setObjectName("builtInClassifier");
    own->setObjectName("ownClassifier");
    builtIn->setCheckable(true);
    own->setCheckable(true);
    connect(classifier, &QMenu::aboutToShow, this, [&analyzer, builtIn, own] {
        builtIn->setChecked(analyzer.classifier().empty());
        own->setChecked(!analyzer.classifier().empty());
    });
    connect(&analyzer, &SharedAnalyzer::loaded, this, [&, givenClassifier] {
        if (givenClassifier.empty() || analyzer.classifier() != givenClassifier)
            preferences.classifier = QString::fromStdString(analyzer.classifier());
    });
    connect(&analyzer, &SharedAnalyzer::failed, this, [&analyzer, window](const Error& error, bool withOwnClassifier) {
        if (withOwnClassifier)
            showMessage(window, tr("That classifier can't be used.\n\n%1").arg(Text::of(error)));
        if (withOwnClassifier && !analyzer.get())
            analyzer.load({});
    });
    analyzer.load(givenClassifier.empty() ? std::filesystem::path(preferences.classifier.toStdString())
                                          : givenClassifier);
}

void NetworkMenus::addDetectors(Preferences& preferences, ViewSettings& view) {
    auto* group = new QActionGroup(detector);
    const auto add = [&](const QString& name, const QString& text, bool needsYuNet) {
        QAction* action = group->addAction(detector->addAction(text, this, [&preferences, &view, name] {
            view.setDetector((preferences.detector = name).toStdString());
        }));
        action->setObjectName(name);
        action->setCheckable(true);
        action->setChecked(name.toStdString() == view.analysis().detector);
        action->setEnabled(!needsYuNet || !warningOfMissingYuNet());
    };
    add({}, tr("&Automatic: MTCNN in video, both in photos"), false);
    add("mtcnn", tr("&MTCNN"), false);
    add("yunet", tr("&YuNet: finds more turned and masked faces"), true);
    add("both", tr("&Both: the most thorough, and the slowest"), true);
}

} // namespace mien
