#include "ui/cameras/keyring.h"

#include "ui/common/desktop.h"
#include "vision/sources/streams/stream_address.h"
#include "vision/sources/urls.h"

#include <qt6keychain/keychain.h>

namespace mien::keyring {
namespace {

template <typename Job>
Job* jobFor(const std::string& key) {
    auto* job = new Job("Mien");
    job->setKey(QString::fromStdString(key));
    return job;
}

void startWriting(QKeychain::Job* job, QObject* context, const Stored& done) {
    QObject::connect(job, &QKeychain::Job::finished, context, [job, done] {
        if (job->error() == QKeychain::NoError || job->error() == QKeychain::EntryNotFound)
            done(std::nullopt);
        else
            done(Error("The keyring can't be used: %1.", {job->errorString().toStdString()}));
    });
    job->start();
}

Error absentKeyring() {
    return Error("There is no desktop with a keyring.");
}

} // namespace

std::string withoutSecrets(const std::string& address) {
    if (!isUrl(address))
        return address;
    StreamAddress parts(address);
    parts.location = StreamAddress(withoutPassword(parts.url())).location;
    parts.password.clear();
    return parts.text();
}

bool hasSecrets(const std::string& address) {
    return isUrl(address) && StreamAddress(address).text() != withoutSecrets(address);
}

void store(const std::string& key, const std::string& address, QObject* context, const Stored& done) {
    if (!Desktop::isReachable())
        return done(absentKeyring());
    auto* job = jobFor<QKeychain::WritePasswordJob>(key);
    job->setTextData(QString::fromStdString(address));
    startWriting(job, context, done);
}

void erase(const std::string& key, QObject* context, const Stored& done) {
    if (!Desktop::isReachable())
        return done(absentKeyring());
    startWriting(jobFor<QKeychain::DeletePasswordJob>(key), context, done);
}

std::optional<std::string> withPasswordFrom(const std::string& variable, const std::string& address) {
    if (!isUrl(address) || !qEnvironmentVariableIsSet(variable.c_str()))
        return std::nullopt;
    StreamAddress parts(address);
    parts.setSecret(qgetenv(variable.c_str()).toStdString());
    return parts.text();
}

void complete(const std::string& address, const std::string& key, const std::string& variable, QObject* context,
              const std::function<void(const std::optional<std::string>&)>& done) {
    if (const std::optional<std::string> given = withPasswordFrom(variable, address); given || !Desktop::isReachable())
        return done(given);
    auto* job = jobFor<QKeychain::ReadPasswordJob>(key);
    QObject::connect(job, &QKeychain::Job::finished, context, [=] {
        // One that was stored for another address must not be used in its place.
        const std::string stored = job->textData().toStdString();
        done(withoutSecrets(stored) == withoutSecrets(address) ? std::optional(stored) : std::nullopt);
    });
    job->start();
}

} // namespace mien::keyring
