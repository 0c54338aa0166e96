#include "vision/media/tags/sidecar.h"

#include "vision/base/private_file.h"
#include "vision/media/tags/xmp.h"

#include <charconv>
#include <regex>
#include <set>

namespace mien {
namespace {

namespace fs = std::filesystem;

struct KeywordList {
    const char* key;
    const char* parent; ///< what precedes a person's name
    Exiv2::TypeId type;
};

const std::array<KeywordList, 4> keywordLists{{{"Xmp.dc.subject", "", Exiv2::xmpBag},
                                               {"Xmp.lr.hierarchicalSubject", "People|", Exiv2::xmpBag},
                                               {"Xmp.digiKam.TagsList", "People/", Exiv2::xmpSeq},
                                               {"Xmp.iptcExt.PersonInImage", "", Exiv2::xmpBag}}};
/// The keywords that Mien has added, as "KEY=KEYWORD". It takes back no others.
const KeywordList addedKeywords{"Xmp.mien.AddedKeywords", "", Exiv2::xmpBag};

std::vector<std::string> keywordsIn(const Exiv2::XmpData& data, const KeywordList& list) {
    std::vector<std::string> words;
    const auto found = data.findKey(Exiv2::XmpKey(list.key));
    if (found != data.end() && found->typeId() == Exiv2::xmpText && !found->toString().empty())
        return {found->toString()};
    if (found != data.end() && found->typeId() != Exiv2::xmpText)
        for (decltype(found->count()) i = 0; i < found->count(); ++i)
            words.push_back(found->toString(i));
    return words;
}

std::set<std::pair<std::string, std::string>> contentOfXmp(const Exiv2::XmpData& data) {
    std::set<std::pair<std::string, std::string>> content;
    for (const Exiv2::Xmpdatum& datum : data)
        if (const std::string text = datum.toString(); !text.empty() && !text.starts_with("type=\""))
            content.emplace(datum.key(), text);
    return content;
}

std::string decimalOf(float fraction) {
    std::array<char, 64> text{};
    return {text.data(), std::to_chars(text.begin(), text.end(), fraction, std::chars_format::fixed, 5).ptr};
}

/// A sidecar in memory.
class SidecarEdit {
    fs::path file_;
    FileStamp stamp_ = stampOf(file_);
    std::error_code error_;
    bool exists_ = fs::exists(fs::symlink_status(file_, error_));

public:
    explicit SidecarEdit(fs::path file) : file_(std::move(file)) {}

    Exiv2::XmpData data = exists_ ? xmp::readFile(file_) : Exiv2::XmpData();

    void set(const std::string& key, const std::string& text) {
        const Exiv2::XmpTextValue value(text);
        data.add(Exiv2::XmpKey(key), &value);
    }

    void eraseKeys(const std::function<bool(const std::string&)>& isMeant) {
        for (auto datum = data.begin(); datum != data.end();)
            datum = isMeant(datum->key()) ? data.erase(datum) : datum + 1;
    }

    void setKeywords(const KeywordList& list, const std::vector<std::string>& words) {
        if (words == keywordsIn(data, list))
            return;
        eraseKeys([&](const std::string& key) { return key == list.key; });
        Exiv2::XmpArrayValue value(list.type);
        for (const std::string& word : words)
            value.read(word);
        if (!words.empty())
            data.add(Exiv2::XmpKey(list.key), &value);
    }

    void setItems(const std::string& list, const std::vector<xmp::Item>& items) {
        eraseKeys([&](const std::string& key) { return key == list || key.starts_with(list + '['); });
        Exiv2::XmpTextValue bag;
        bag.setXmpArrayType(Exiv2::XmpValue::xaBag);
        data.add(Exiv2::XmpKey(list), &bag);
        for (int number = 0; const xmp::Item& item : items) {
            const std::string place = list + '[' + std::to_string(++number) + ']';
            for (const auto& [path, datum] : item.fields)
                data.add(Exiv2::XmpKey(place + path), &datum.value());
        }
    }

    bool isChanged() const { return contentOfXmp(data) != before_; }

    void save() const {
        std::string packet;
        // Reading it back shows whether the toolkit would lose anything.
        if (Exiv2::XmpParser::encode(packet, data) != 0 ||
            contentOfXmp(xmp::parse(packet, file_)) != contentOfXmp(data))
            throw Error("%1 holds something that Mien can't write back, so it was left as it is.", {file_});
        std::error_code error;
        const fs::perms allowed = fs::status(file_, error).permissions();
        if (exists_ && (allowed & fs::perms::owner_write) == fs::perms::none)
            throw Error("%1 is read-only, so it was left as it is.", {file_});
        PendingFile pending({file_, exists_});
        pending.write([&](std::ostream& stream) { stream << packet; });
        if (exists_) // another account, such as a photo server's, may be reading it
            fs::permissions(pending.temporary(), allowed, error);
        if (stampOf(file_) != stamp_)
            throw Error("Another program has just changed %1, so it was left as it is.", {file_});
        pending.commit();
    }

private:
    std::set<std::pair<std::string, std::string>> before_ = contentOfXmp(data);
};

void addField(xmp::Item& item, const std::string& path, const std::string& text) {
    const Exiv2::XmpTextValue value(text);
    item.fields.emplace_back(path, Exiv2::Xmpdatum(Exiv2::XmpKey(xmp::mwgList), &value));
}

/// The sidecar's regions. Other tools let its list hide those of the `fallbacks`, so unless another tool has written to
/// it, it starts with a fresh copy of theirs.
std::vector<xmp::Item> itemsWithCopies(const Exiv2::XmpData& data, std::span<const Exiv2::XmpData> fallbacks,
                                       bool hasFaces) {
    std::vector<xmp::Item> own = xmp::itemsOf(data, xmp::mwgList);
    const bool hadCopies = std::erase_if(own, xmp::isCopied) > 0;
    const bool hasOthers =
        std::ranges::any_of(own, [](const xmp::Item& item) { return item["/mwg-rs:Extensions/mien:Person"].empty(); });
    std::vector<xmp::Item> items;
    for (const Exiv2::XmpData& fallback : fallbacks)
        if (items.empty() && (hadCopies || (hasFaces && !hasOthers)))
            items = xmp::itemsOf(fallback, xmp::mwgList);
    for (xmp::Item& item : items)
        addField(item, "/mwg-rs:Extensions/mien:CopyOf", '=' + item["/mwg-rs:Name"]);
    items.insert(items.end(), own.begin(), own.end());
    return items;
}

xmp::Item itemFor(const NameTag& tag, const cv::Rect2f& box) {
    xmp::Item item;
    const auto add = [&](const std::string& path, const std::string& text) { addField(item, path, text); };
    add("/mwg-rs:Name", tag.name);
    add("/mwg-rs:Type", "Face");
    add("/mwg-rs:Area/stArea:x", decimalOf(box.x + box.width / 2));
    add("/mwg-rs:Area/stArea:y", decimalOf(box.y + box.height / 2));
    add("/mwg-rs:Area/stArea:w", decimalOf(box.width));
    add("/mwg-rs:Area/stArea:h", decimalOf(box.height));
    add("/mwg-rs:Area/stArea:unit", "normalized");
    if (tag.person != 0) {
        add("/mwg-rs:Extensions/mien:Name", tag.name);
        add("/mwg-rs:Extensions/mien:Person", std::to_string(tag.person));
        add("/mwg-rs:Extensions/mien:By", tag.isMatch ? "match" : "user");
    }
    return item;
}

/// Makes `names` the people whom Mien adds to the keywords. A list that the sidecar lacks starts as in `fallbacks`.
void setPeopleKeywords(SidecarEdit& sidecar, const std::set<std::string>& names,
                       std::span<const Exiv2::XmpData> fallbacks) {
    const std::vector<std::string> addedBefore = keywordsIn(sidecar.data, addedKeywords);
    std::vector<std::string> added;
    for (const KeywordList& list : keywordLists) {
        std::vector<std::string> words = keywordsIn(sidecar.data, list);
        for (const Exiv2::XmpData& fallback : fallbacks)
            if (words.empty() && !names.empty())
                words = keywordsIn(fallback, list);
        const auto entryOf = [&](const std::string& word) { return list.key + ('=' + word); };
        const auto wasAdded = [&](const std::string& word) {
            return std::ranges::count(addedBefore, entryOf(word)) > 0;
        };
        const std::string parent = list.parent;
        std::set<std::string> wanted;
        for (std::string name : names) {
            if (!parent.empty()) // the separator would make a name two levels
                std::ranges::replace(name, parent.back(), '-');
            wanted.insert(parent + name);
        }
        std::erase_if(words, [&](const std::string& word) { return wasAdded(word) && !wanted.contains(word); });
        for (const std::string& word : wanted) {
            const bool isNew = std::ranges::count(words, word) == 0;
            if (isNew)
                words.push_back(word);
            if (isNew || wasAdded(word))
                added.push_back(entryOf(word));
        }
        sidecar.setKeywords(list, words);
    }
    sidecar.setKeywords(addedKeywords, added);
}

bool writeRegions(const fs::path& photo, cv::Size size, std::span<const FaceRegion> faces,
                  const std::vector<FaceRegion>& tagged, const std::function<bool(std::int64_t)>& isOwn) {
    const xmp::Embedded embedded = xmp::embeddedIn(photo);
    const std::vector<fs::path> sidecars = sidecarsOf(photo);
    const bool hasOwn = !sidecars.empty() && sidecars.front().stem() == photo.filename();
    SidecarEdit sidecar(hasOwn ? sidecars.front() : fs::path(photo.native() + ".xmp"));
    std::vector<Exiv2::XmpData> fallbacks;
    for (const fs::path& other : std::span(sidecars).subspan(hasOwn ? 1 : 0))
        if (Exiv2::XmpData data = xmp::readFile(other); xmp::describes(data, other, photo, embedded.size))
            fallbacks.push_back(std::move(data));
    fallbacks.push_back(embedded.data);

    std::vector<xmp::Item> items = itemsWithCopies(sidecar.data, fallbacks, !faces.empty());
    std::vector<FaceRegion> due;
    std::set<std::string> names;
    for (const FaceRegion& face : faces) {
        const auto other = std::ranges::find_if(tagged, [&](const FaceRegion& one) {
            return !isOwn(one.tag.person) &&
                   (markOneFace(one.box, face.box) || markOneFace(one.otherBox.value_or(one.box), face.box));
        });
        if (other != tagged.end() && other->tag.name != face.tag.name && face.tag.isMatch)
            continue;
        names.insert(face.tag.name);
        due.push_back({face.tag, xmp::storedBox(face.box & cv::Rect2f(0, 0, 1, 1), embedded.orientation)});
    }
    std::erase_if(items, [&](const xmp::Item& item) {
        const std::optional<FaceRegion> old = xmp::faceIn(item, sidecar.data);
        if (!old)
            return false;
        const bool isOurs = isOwn(old->tag.person);
        const std::size_t met = std::erase_if(due, [&](const FaceRegion& face) {
            if (isOurs)
                return face.tag == old->tag && markOneFace(face.box, old->box);
            return face.tag.name == old->tag.name &&
                   (markOneFace(face.box, old->box) ||
                    markOneFace(xmp::uprightBox(face.box, embedded.orientation), old->box));
        });
        if (!isOurs && old->tag.person != 0)
            names.insert(old->tag.name);
        return isOurs && met == 0;
    });
    for (const FaceRegion& face : due)
        items.push_back(itemFor(face.tag, face.box));

    const std::string dimensions = xmp::mwgRegions + "/mwg-rs:AppliedToDimensions/stDim:";
    if (items.empty() && !xmp::itemsOf(sidecar.data, xmp::mwgList).empty()) {
        sidecar.eraseKeys([](const std::string& key) { return key.starts_with(xmp::mwgRegions); });
    } else if (!items.empty() && (!faces.empty() || items.size() != xmp::itemsOf(sidecar.data, xmp::mwgList).size())) {
        if (xmp::textAt(sidecar.data, dimensions + 'w').empty()) {
            const cv::Size stored = embedded.orientation >= 5 ? cv::Size(size.height, size.width) : size;
            sidecar.set(dimensions + 'w', std::to_string(stored.width));
            sidecar.set(dimensions + 'h', std::to_string(stored.height));
            sidecar.set(dimensions + "unit", "pixel");
        }
        sidecar.setItems(xmp::mwgList, items);
    }
    setPeopleKeywords(sidecar, names, fallbacks);
    if (!sidecar.isChanged())
        return false;
    sidecar.save();
    return true;
}

using IsName = std::function<bool(const std::string&)>;

/// Returns the name as the erased regions spelt it.
std::set<std::string> eraseRegions(SidecarEdit& sidecar, const IsName& isName) {
    std::set<std::string> spellings;
    for (const auto& list : {std::pair(xmp::mwgList, "/mwg-rs:Name"),
                             {xmp::microsoftList, "/MPReg:PersonDisplayName"},
                             {"Xmp.acdsee-rs.Regions/acdsee-rs:RegionList", "/acdsee-rs:Name"}}) {
        std::vector<xmp::Item> items = xmp::itemsOf(sidecar.data, list.first);
        const auto isTheirs = [&](const xmp::Item& item) {
            const bool isMeant = isName(item[list.second]);
            if (isMeant)
                spellings.insert(item[list.second]);
            return isMeant;
        };
        if (std::erase_if(items, isTheirs) > 0)
            sidecar.setItems(list.first, items);
    }
    return spellings;
}

/// A place or a thing may have the same name, so a keyword goes only if something shows that it means the person.
void eraseKeywords(SidecarEdit& sidecar, const IsName& isName, const std::set<std::string>& spellings) {
    static const std::set<std::string> peopleRoots{"People",    "Persons",  "Person", "Personen",
                                                   "Personnes", "Personas", "Persone"};
    const auto erase = [&](const KeywordList& list, const IsName& isMeant) {
        std::vector<std::string> words = keywordsIn(sidecar.data, list);
        const bool hadAny = std::erase_if(words, isMeant) > 0;
        sidecar.setKeywords(list, words);
        return hadAny;
    };
    const auto endsInName = [&](const std::string& word, char separator) {
        const std::string leaf = word.substr(word.rfind(separator) + 1);
        return isName(leaf) || std::ranges::any_of(spellings, [&](std::string name) {
                   std::ranges::replace(name, separator, '-');
                   return name == leaf;
               });
    };
    bool isPerson = erase(keywordLists[3], isName) || !spellings.empty();
    bool hasNamesake = false;
    for (const KeywordList& list : {keywordLists[1],
                                    keywordLists[2],
                                    {"Xmp.MicrosoftPhoto.LastKeywordXMP", "/", Exiv2::xmpBag},
                                    {"Xmp.mediapro.CatalogSets", "|", Exiv2::xmpBag}}) {
        const char separator = std::string_view(list.parent).back();
        const auto isUnderPeople = [&](const std::string& word) {
            return endsInName(word, separator) && peopleRoots.contains(word.substr(0, word.find(separator)));
        };
        const auto isAnywhere = [&](const std::string& word) { return endsInName(word, separator); };
        isPerson = erase(list, isUnderPeople) || (!spellings.empty() && erase(list, isAnywhere)) || isPerson;
        hasNamesake = hasNamesake || std::ranges::any_of(keywordsIn(sidecar.data, list), isAnywhere);
    }
    if (isPerson && !hasNamesake) {
        erase(keywordLists[0], isName);
        // digiKam repeats its keywords there, as XML.
        static const std::regex leaf(R"(<Category Assigned="\d">([^<]{1,800})</Category>)");
        const std::string all = xmp::textAt(sidecar.data, "Xmp.acdsee.categories");
        for (std::sregex_iterator one(all.begin(), all.end(), leaf), end; one != end; ++one)
            if (isName(one->str(1)))
                sidecar.data["Xmp.acdsee.categories"] = all.substr(0, one->position()) + one->suffix().str();
    }
    erase(addedKeywords, [&](const std::string& entry) {
        const std::string word = entry.substr(entry.find('=') + 1);
        return isName(word) || endsInName(word, '|') || endsInName(word, '/');
    });
}

} // namespace

bool writeSidecar(const fs::path& photo, cv::Size size, std::span<const FaceRegion> faces,
                  const std::function<bool(std::int64_t)>& isOwn) {
    if (faces.empty() && sidecarsOf(photo).empty())
        return false;
    const std::vector<FaceRegion> tagged = readPhotoNotes(photo).regions;
    const auto lock = lockExiv2();
    try {
        return writeRegions(photo, size, faces, tagged, isOwn);
    } catch (const Error&) {
        throw;
    } catch (const std::exception& exception) {
        throw Error::naming(photo.native() + ".xmp", exception);
    }
}

bool findNameInSidecar(const fs::path& sidecar, const std::function<bool(const std::string&)>& isName, bool removes) {
    const auto lock = lockExiv2();
    try {
        SidecarEdit edit(sidecar);
        eraseKeywords(edit, isName, eraseRegions(edit, isName));
        if (edit.isChanged() && removes)
            edit.save();
        return edit.isChanged();
    } catch (const std::exception& exception) {
        throw Error::naming(sidecar, exception);
    }
}

} // namespace mien
