#include "ui/watch/cameras/cameras_page.h"

#include "ui/common/controls.h"
#include "ui/common/icons.h"
#include "ui/common/messages.h"
#include "ui/common/text.h"
#include "ui/playback/stream_dialogs.h"
#include "ui/watch/cameras/framing_bar.h"
#include "ui/watch/cameras/zone_view.h"
#include "vision/media/cameras/camera_devices.h"

#include <QComboBox>
#include <QFormLayout>
#include <QListWidget>
#include <QPushButton>
#include <QShowEvent>
#include <QTimer>

namespace mien {

CamerasPage::CamerasPage(CameraWall& wall, WatchService& watch, const SharedAnalyzer& analyzer,
                         const ViewSettings& settings)
    : add(createAction(this, "newCamera", tr("Add a Camera"), {}, iconOf("camera"))),
      forget(createAction(this, "forgetCamera", tr("Forget…"), {}, iconOf("erase"))), wall_(wall),
      trial_(watch, analyzer, settings), list_(new QListWidget), view_(new ZoneView),
      framing_(new FramingBar(wall, *view_)), name_(new QLineEdit), address_(new QComboBox),
      save_(new QPushButton(tr("Sa&ve"))), problem_(plainLabel()), note_(hintLabel()) {
    trial_.setLogsVisits(false);
    list_->setObjectName("cameraList");
    list_->setAccessibleName(tr("Saved cameras"));
    list_->setIconSize({20, 20});
    list_->setFixedWidth(13 * fontMetrics().height());
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    problem_->setObjectName("cameraProblem");
    problem_->setFont(bolder(font()));
    problem_->hide();
    auto* side = new QWidget;
    createColumn({createForm(), problem_, {view_, 1}, framing_, note_}, side)->setContentsMargins({});
    createRow({list_, {side, 1}}, this);
    setFocusProxy(list_);

    connect(add, &QAction::triggered, this, [this] {
        edit({});
        name_->setFocus();
    });
    connect(forget, &QAction::triggered, this, [this] { Q_EMIT forgetRequested(std::string(edited_)); });
    connect(list_, &QListWidget::itemSelectionChanged, this, [this] {
        if (!list_->selectedItems().isEmpty())
            edit(list_->selectedItems().front()->data(Qt::UserRole).toString().toStdString());
    });
    connect(framing_, &FramingBar::failed, this, &CamerasPage::showProblem);
    connect(&trial_, &Feed::failed, this, [this](const Error& error) {
        StreamDialogs::askForCredentials(
            this, trial_.address(), error, [this](const std::string& whole) { trial_.open(whole); }, true);
    });
    connect(&wall, &CameraWall::changed, this, &CamerasPage::listCameras);
    auto* status = new QTimer(this);
    connect(status, &QTimer::timeout, this, &CamerasPage::showStatus);
    status->start(300);
}

QList<QAction*> CamerasPage::zoneActions() const {
    return framing_->zoneActions();
}

QLayout* CamerasPage::createForm() {
    name_->setAccessibleName(tr("Name"));
    address_->setEditable(true);
    address_->lineEdit()->setAccessibleName(tr("Address"));
    name_->setObjectName("cameraName");
    name_->setPlaceholderText(tr("Front door"));
    address_->setObjectName("cameraAddress");
    address_->setAccessibleName(tr("Address"));
    address_->setCompleter(nullptr);
    address_->setInsertPolicy(QComboBox::NoInsert);
    address_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    address_->lineEdit()->setPlaceholderText(tr("rtsp://camera.local/live, or choose a webcam"));
    auto* test = new QPushButton(tr("T&est"));
    test->setObjectName("testCamera");
    save_->setObjectName("storeCamera");
    connect(test, &QPushButton::clicked, this, &CamerasPage::test);
    connect(address_->lineEdit(), &QLineEdit::returnPressed, this, &CamerasPage::test);
    connect(save_, &QPushButton::clicked, this, &CamerasPage::save);
    auto* form = new QFormLayout;
    form->addRow(tr("&Name:"), name_);
    form->addRow(tr("Address:"), createRow({{address_, 1}, test, save_}));
    return form;
}

void CamerasPage::listCameras() {
    if (!isVisible())
        return;
    const QSignalBlocker quiet(list_);
    list_->clear();
    for (const std::string& name : wall_.names())
        (new QListWidgetItem(list_))->setData(Qt::UserRole, QString::fromStdString(name));
    // What is being typed for a new camera stays.
    if (!edited_.empty() || (name_->text().isEmpty() && address_->currentText().isEmpty()))
        edit(wall_.find(edited_) || wall_.cameras().empty() ? edited_ : wall_.names().front());
    else
        showStatus();
}

void CamerasPage::listDevices() {
    jobs_.run([] { return mien::listCameras(); },
              [this](const std::vector<CameraDevice>& devices) {
                  const QString typed = address_->currentText();
                  address_->clear();
                  for (const CameraDevice& device : devices)
                      address_->addItem(QString::fromStdString(device.name + " (" + device.path + ')'),
                                        QString::fromStdString(device.id));
                  address_->setCurrentIndex(-1);
                  address_->setEditText(typed);
              });
}

void CamerasPage::edit(const std::string& name) {
    CameraWall::Camera* camera = wall_.find(name);
    edited_ = camera ? camera->saved.name : "";
    tried_.clear();
    trial_.close();
    const QSignalBlocker quiet(list_);
    list_->clearSelection();
    for (int row = 0; row < list_->count(); ++row)
        if (list_->item(row)->data(Qt::UserRole) == QString::fromStdString(edited_))
            list_->setCurrentRow(row, QItemSelectionModel::ClearAndSelect);
    name_->setText(QString::fromStdString(edited_));
    address_->setEditText(camera ? QString::fromStdString(camera->saved.address) : QString());
    problem_->hide();
    framing_->setCamera(edited_);
    forget->setEnabled(camera != nullptr);
    preview(camera ? &camera->feed : nullptr);
    showStatus();
}

void CamerasPage::preview(Feed* feed) {
    previewing_ = std::make_unique<QObject>();
    view_->setFrame(feed ? feed->presenter().frame() : nullptr);
    view_->setTrouble(feed ? feed->trouble() : QString());
    view_->setNotice(feed ? QString() : tr("Give a name and an address, and choose Test."));
    if (!feed)
        return;
    connect(&feed->presenter(), &Presenter::frameChanged, previewing_.get(),
            [this](const ViewFramePtr& frame) { view_->setFrame(frame); });
    connect(feed, &Feed::troubleChanged, previewing_.get(),
            [this](const QString& trouble) { view_->setTrouble(trouble); });
}

void CamerasPage::showStatus() {
    if (!isVisible())
        return;
    for (int row = 0; row < list_->count(); ++row) {
        QListWidgetItem* item = list_->item(row);
        const QString name = item->data(Qt::UserRole).toString();
        const CameraWall::Camera* camera = wall_.find(name.toStdString());
        if (!camera)
            continue;
        const bool isDead = camera->feed.isInTrouble() && !camera->isWatchedElsewhere();
        const QString text = name + '\n' +
                             (camera->isWatchedElsewhere()          ? tr("Watched by another Mien")
                              : isDead                              ? tr("No picture")
                              : camera->feed.presenter().hasFrame() ? tr("Watching")
                                                                    : tr("Opening…"));
        if (item->text() != text) {
            item->setText(text);
            item->setIcon(iconOf(isDead ? "no-camera" : "camera"));
            item->setSizeHint({0, 2 * fontMetrics().height() + 14});
        }
    }
    const CameraWall::Camera* camera = wall_.find(edited_);
    save_->setEnabled(!typedAddress().empty() && (!isAddressAsSaved() || name_->text().toStdString() != edited_));
    note_->setText(
        !camera ? tr("A saved camera opens at every start. A password or token is kept in the desktop's keyring.")
        : camera->saved.framing.zones.empty()
            ? tr("Faces count anywhere in the picture. Draw a zone to leave out a street or a neighbour's door.")
            : tr("Only faces within a zone are searched for and logged. Drag a corner, double-click an edge "
                 "to add one, or click a zone and press Delete."));
}

void CamerasPage::showProblem(const Error& error) {
    problem_->setText(Text::wrappable(Text::of(error)));
    problem_->show();
}

std::string CamerasPage::typedAddress() const {
    const QString text = address_->currentText().trimmed();
    if (const int device = address_->findText(text); device >= 0)
        return address_->itemData(device).toString().toStdString();
    return text.isEmpty() || isCameraAddress(text.toStdString()) ? text.toStdString()
                                                                 : StreamDialogs::addressFrom(text);
}

bool CamerasPage::isAddressAsSaved() const {
    const CameraWall::Camera* camera = wall_.find(edited_);
    return camera && camera->saved.address == typedAddress();
}

void CamerasPage::test() {
    problem_->hide();
    if (typedAddress().empty())
        return address_->setFocus();
    if (!isAddressAsSaved()) {
        trial_.open(tried_ = typedAddress());
        return preview(&trial_);
    }
    CameraWall::Camera& camera = *wall_.find(edited_);
    trial_.close();
    preview(&camera.feed);
    if (camera.feed.isInTrouble()) // one that works is left alone, or its visitors would seem to leave
        wall_.open(camera);
}

void CamerasPage::save() {
    const CameraWall::Camera* camera = wall_.find(edited_);
    const bool isAsSaved = camera && isAddressAsSaved();
    const std::string typed = typedAddress();
    const QString mode = isAsSaved ? QString::fromStdString(camera->saved.mode) : QString();
    const std::string former = edited_;
    try {
        std::string address = isAsSaved ? camera->feed.address() : typed == tried_ ? trial_.address() : typed;
        if (!isAsSaved && isCameraAddress(address)) // a device's number may change, unlike its id
            address = findCamera(address).id;
        const std::string name = name_->text().toStdString();
        edited_ = SavedCamera::checked(name, address, {}).name;
        trial_.close();
        tried_.clear();
        wall_.save(name, address, mode, former);
        edit(std::string(edited_));
    } catch (const Error& error) {
        edited_ = former;
        showProblem(error);
    }
}

void CamerasPage::showEvent(QShowEvent* event) {
    if (event->spontaneous())
        return;
    wall_.start();
    listCameras();
    listDevices();
}

void CamerasPage::hideEvent(QHideEvent* event) {
    if (event->spontaneous())
        return;
    tried_.clear();
    trial_.close();
    preview(nullptr);
}

} // namespace mien
