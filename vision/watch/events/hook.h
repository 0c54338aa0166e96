#pragma once

#include "vision/watch/events/event_queue.h"

#include <filesystem>

namespace mien {

/// Runs the program for each event in turn, without a shell or arguments, and with the event's line on its standard
/// input. What it prints goes to standard error. After `patience` it is killed, with what it has started.
Recipient hookRecipient(const std::filesystem::path& program, std::chrono::seconds patience = std::chrono::seconds(30));

} // namespace mien
