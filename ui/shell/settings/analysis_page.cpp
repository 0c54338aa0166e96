#include "ui/common/file_dialogs.h"
#include "ui/common/text.h"
#include "ui/shell/settings/pages.h"

namespace mien {

AnalysisPage::AnalysisPage(UserChoices& choices, SharedAnalyzer& analyzer, ViewSettings& settings) {
    const AnalysisSettings now = settings.analysis();
    addChoice(
        tr("&Matching:"), {tr("Strict"), tr("Balanced"), tr("Lenient")}, static_cast<int>(now.strictness),
        [&choices](int index) { choices.setStrictness(static_cast<Strictness>(index)); },
        tr("Strict names fewer strangers by mistake. Lenient misses fewer friends."));

    const QStringList detectors{"", "mtcnn", "yunet", "both"};
    const std::optional<Error> missing = noticeOfBasicBuild();
    addChoice(
        tr("&Detector:"), {tr("Automatic"), tr("MTCNN"), tr("YuNet"), tr("Both")},
        static_cast<int>(detectors.indexOf(QString::fromStdString(now.detector))),
        [&choices, detectors](int index) { choices.setDetector(detectors[index]); },
        missing ? Text::of(*missing)
                : tr("Automatic is MTCNN in video, and both in photos. YuNet finds more turned and masked "
                     "faces. Both is the most thorough, and the slowest."))
        ->setEnabled(!missing);
    addClassifier(analyzer);
}

void AnalysisPage::addClassifier(SharedAnalyzer& analyzer) {
    QComboBox* choice = addChoice(
        tr("C&lassifier:"), {tr("Expressions"), tr("Your own model…")}, 0, [](int) {},
        tr("A MobileNetV2 that you trained, as with Teachable Machine, can take the expressions' place."));
    const auto showLoaded = [choice, &analyzer] { choice->setCurrentIndex(analyzer.classifier().empty() ? 0 : 1); };
    connect(&analyzer, &SharedAnalyzer::loaded, this, showLoaded);
    connect(choice, &QComboBox::activated, this, [this, showLoaded, &analyzer](int index) {
        if (index == 1)
            FileDialogs::open(this, tr("A Teachable Machine or Keras MobileNetV2"),
                              tr("TensorFlow.js models (model.json);;All files (*)"),
                              [&analyzer](const QString& file) { analyzer.load(file.toStdString()); });
        else if (!analyzer.classifier().empty())
            analyzer.load({});
        showLoaded();
    });
    showLoaded();
}

} // namespace mien
