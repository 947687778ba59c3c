#include "engine/snapshot.hpp"

#include <bit>
#include <stdexcept>
#include <string>

namespace gridrush::snapshot {
namespace {

// Each round is a bijection, so a change to any one word always changes the result.
uint32_t checksum(std::span<const uint32_t> words) {
  uint32_t sum = 0x9E3779B9;
  for (const uint32_t word : words) sum = std::rotl(sum ^ word, 13) * 0x85EBCA6BU;
  return sum;
}

template <class Word>
std::span<Word> body(std::span<Word> record) {
  return record.subspan(kHeaderWords, record.size() - kHeaderWords - 1);
}

}  // namespace

void Format::save(Rows& rows, size_t row, uint32_t* record) const {
  record[0] = kVersion;
  record[1] = static_cast<uint32_t>(fingerprint_);
  record[2] = static_cast<uint32_t>(fingerprint_ >> 32);
  kernel_.save(rows, row, body(std::span(record, words())));
  record[words() - 1] = checksum({record, words() - 1});
}

bool Format::load(Rows& rows, size_t row, std::span<const uint32_t> record) const {
  return kernel_.load(rows, row, body(record));
}

void Format::check_and_load(Rows& rows, size_t row, std::span<const uint32_t> record,
                            size_t number) const {
  const auto refuse = [&](const char* cause) {
    throw std::invalid_argument("row " + std::to_string(number) + " of the snapshot " + cause);
  };
  if (record.size() <= kHeaderWords || record.back() != checksum(record.first(record.size() - 1))) {
    refuse("is corrupt: its checksum does not match");
  }
  if (record[0] != kVersion)
    refuse("has a format that this release does not know; upgrade gridrush");
  if ((record[1] | uint64_t{record[2]} << 32) != fingerprint_ || record.size() != words()) {
    refuse("comes from another game, or from one with other options");
  }
  if (!load(rows, row, record)) refuse("is corrupt: it holds an impossible state");
}

}  // namespace gridrush::snapshot
