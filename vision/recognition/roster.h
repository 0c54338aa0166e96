#pragma once

#include "vision/recognition/likeness_table.h"

#include <deque>
#include <map>

namespace mien {

/// The enrolled people's faces, packed for a `Matcher`.
class Roster {
public:
    void addPerson(PersonId person, std::string name);
    /// The person must have been added.
    void addSample(PersonId person, const Descriptors& descriptors);
    /// Adds a face that is not this person. A face that is closer to it than to the person's samples isn't given the
    /// name.
    void addCorrection(PersonId person, const Descriptors& descriptors) {
        members_[places_.at(person)].corrections.push_back(descriptors);
    }

    /// Whether every sample has the descriptor of each of these models.
    bool isComplete(RecognitionModels models) const;

private:
    friend class Matcher;
    struct Member {
        PersonId id;
        std::string name;
        std::vector<int> samples = {};
        std::vector<Descriptors> corrections = {};
    };
    /// The samples that have one model's descriptor.
    struct Column {
        const RecognitionModel* model;
        LikenessTable table = {};
        std::vector<int> samples = {};         ///< of each row, ascending
        std::vector<Descriptors> pending = {}; ///< not yet in the table, since crowding is quicker in batches

        void pack();
    };

    std::vector<Member> members_;
    std::map<PersonId, int> places_;
    std::vector<Column> columns_;
    std::vector<int> owners_;         ///< each sample's place in `members_`
    std::deque<Descriptors> primary_; ///< each sample's descriptor by the primary model, for the reported distance
};

} // namespace mien
