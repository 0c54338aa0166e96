#include "vision/media/pipewire_plugin/link.h"

#include <unistd.h>

#include <algorithm>
#include <list>
#include <mutex>

namespace mien::pipewire {
namespace {

std::string propertyOf(const spa_dict* properties, std::initializer_list<const char*> keys) {
    for (const char* key : keys)
        if (const char* value = properties ? spa_dict_lookup(properties, key) : nullptr)
            return value;
    return {};
}

/// A node while its properties and formats arrive.
struct NodeQuery {
    void start(pw_registry* registry, std::uint32_t id) {
        node.target = std::to_string(id);
        proxy = static_cast<pw_node*>(pw_registry_bind(registry, id, PW_TYPE_INTERFACE_Node, PW_VERSION_NODE, 0));
        if (!proxy)
            return;
        events.version = PW_VERSION_NODE_EVENTS;
        events.info = [](void* self, const pw_node_info* info) {
            if ((info->change_mask & PW_NODE_CHANGE_MASK_PROPS) != 0)
                static_cast<NodeQuery*>(self)->describe(info->props);
        };
        events.param = [](void* self, int /*sequence*/, std::uint32_t /*id*/, std::uint32_t /*index*/,
                          std::uint32_t /*next*/, const spa_pod* format) {
            std::vector<CameraMode>& modes = static_cast<NodeQuery*>(self)->node.modes;
            for (CameraMode& mode : modesIn(*format))
                if (std::ranges::find(modes, mode) == modes.end())
                    modes.push_back(std::move(mode));
        };
        pw_node_add_listener(proxy, &hook, &events, this);
        pw_node_enum_params(proxy, 0, SPA_PARAM_EnumFormat, 0, UINT32_MAX, nullptr);
    }

    void describe(const spa_dict* properties) {
        node.name = propertyOf(properties, {PW_KEY_NODE_NAME, "object.serial"});
        node.description = propertyOf(properties, {PW_KEY_NODE_DESCRIPTION, PW_KEY_NODE_NICK, PW_KEY_NODE_NAME});
        node.target = propertyOf(properties, {"object.serial", PW_KEY_NODE_NAME});
        node.origin = propertyOf(properties, {PW_KEY_OBJECT_PATH});
        node.isOwn = propertyOf(properties, {"mien.process"}) == std::to_string(getpid());
        // A shared screen can be a video source too.
        const std::string role = propertyOf(properties, {PW_KEY_MEDIA_ROLE});
        isCamera = role.empty() || role == "Camera";
    }

    PipeWireNode node = {};
    bool isCamera = false;
    pw_node* proxy = nullptr;
    pw_node_events events = {};
    spa_hook hook = {};
};

} // namespace

std::vector<PipeWireNode> listNodes() {
    Link link;
    const std::lock_guard lock(link);
    struct Listing {
        pw_registry* registry;
        std::list<NodeQuery> queries;
    } listing{link.isLost() ? nullptr : pw_core_get_registry(link.core(), PW_VERSION_REGISTRY, 0), {}};
    if (!listing.registry)
        return {};
    pw_registry_events events{};
    events.version = PW_VERSION_REGISTRY_EVENTS;
    events.global = [](void* data, std::uint32_t id, std::uint32_t /*permissions*/, const char* type,
                       std::uint32_t /*version*/, const spa_dict* properties) {
        auto& [registry, queries] = *static_cast<Listing*>(data);
        if (std::string_view(type) == PW_TYPE_INTERFACE_Node &&
            propertyOf(properties, {PW_KEY_MEDIA_CLASS}) == "Video/Source")
            queries.emplace_back().start(registry, id);
    };
    spa_hook hook{};
    pw_registry_add_listener(listing.registry, &hook, &events, &listing);
    // The first answer brings the nodes, and the second what was asked about them.
    if (link.sync())
        link.sync();

    std::vector<PipeWireNode> nodes;
    for (NodeQuery& query : listing.queries) {
        if (query.isCamera && !query.node.modes.empty())
            nodes.push_back(std::move(query.node));
        if (query.proxy)
            pw_proxy_destroy(reinterpret_cast<pw_proxy*>(query.proxy));
    }
    pw_proxy_destroy(reinterpret_cast<pw_proxy*>(listing.registry));
    return nodes;
}

} // namespace mien::pipewire
