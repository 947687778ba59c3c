#include "engine/snapshot.hpp"

#include <stdexcept>
#include <string>

#include "engine/thread_pool.hpp"

namespace gridrush::snapshot {
namespace {

constexpr size_t kRowsBetweenInterruptChecks = 4096;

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

const char* fault(AnyBatch& batch, std::span<const uint32_t> record) {
  if (record.size() <= kHeaderWords || record.back() != checksum(record.first(record.size() - 1))) {
    return "is corrupt: its checksum does not match";
  }
  if (record[0] != kVersion)
    return "has a format that this release does not know; upgrade gridrush";
  if ((record[1] | uint64_t{record[2]} << 32) != batch.settings().fingerprint ||
      record.size() != record_words(batch)) {
    return "comes from another game, or from one with other options";
  }
  return batch.can_load(body(record)) ? nullptr : "is corrupt: it holds an impossible state";
}

}  // namespace

size_t record_words(const AnyBatch& batch) {
  return kHeaderWords + AnyBatch::kRowWords + batch.traits().saved_words + 1;
}

void save(AnyBatch& batch, std::span<const int64_t> rows, uint32_t* records) {
  const size_t width = record_words(batch);
  for (size_t index = 0; index < rows.size(); ++index) {
    if ((index + 1) % kRowsBetweenInterruptChecks == 0) check_interrupt();
    const std::span record(records + index * width, width);
    record[0] = kVersion;
    record[1] = static_cast<uint32_t>(batch.settings().fingerprint);
    record[2] = static_cast<uint32_t>(batch.settings().fingerprint >> 32);
    batch.save(static_cast<size_t>(rows[index]), body(record));
    record.back() = checksum(record.first(width - 1));
  }
}

void load(AnyBatch& batch, std::span<const int64_t> rows, std::span<const uint32_t> records,
          size_t width) {
  require(width > 0, "the snapshot is corrupt: its rows are empty");
  const size_t count = records.size() / width;
  if (count != 1 && count != rows.size()) {
    throw std::invalid_argument("the snapshot has " + std::to_string(count) +
                                " rows; it needs 1, or one for each of the " +
                                std::to_string(rows.size()) + " environments to set");
  }
  const auto record = [&](size_t index) { return records.subspan(index * width, width); };
  for (size_t index = 0; index < count; ++index) {
    if ((index + 1) % kRowsBetweenInterruptChecks == 0) check_interrupt();
    if (const char* cause = fault(batch, record(index))) {
      throw std::invalid_argument("row " + std::to_string(index) + " of the snapshot " + cause);
    }
  }
  if (count > 0) batch.load(rows, body(record(0)), count == 1 ? 0 : width);
}

}  // namespace gridrush::snapshot
