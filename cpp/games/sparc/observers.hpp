// The three ways to show a path on its puzzle. Each works out once what no move changes.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include "engine/bytes.hpp"
#include "engine/fields.hpp"
#include "games/sparc/deck.hpp"

namespace gridrush::sparc {

struct Path {
  // The mark of the start. Every other place on the path has 1 + the action that led there.
  static constexpr uint8_t kStart = 5;

  uint32_t puzzle = 0;
  Place head = 0;
  uint8_t length = 0;  // In moves.
  std::array<uint8_t, kMaxPlaces> marks{};

  // The action that undoes the move to a place. At the start it is no action.
  uint32_t back_from(Place place) const { return opposite(marks[place] - 1U); }
};

// Calls `visit` with each place of the path but the start, from the head backwards.
template <class Visit>
void retrace(const Deck& deck, const Path& path, Visit visit) {
  for (Place place = path.head; path.marks[place] != Path::kStart;) {
    const Place previous = deck.neighbour(place, path.back_from(place));
    visit(place);
    place = previous;
  }
}

// The planes that both kinds of array observation begin with.
enum BasePlane : uint8_t {
  kVisited,
  kBarriers,
  kAgent,
  kTarget,
  kDots,
  kSquares,
  kStars,
  kTriangles,
  kPolys,
  kYlops,
  kBasePlanes
};

// Writes planes of one byte a place, `kRun` bytes at a time.
template <size_t kRun>
struct PlaneWriter {
  size_t places;

  template <class Map>
  void map(uint8_t* plane, const uint8_t* source, Map value_of) const {
    for_each_run<kRun>(places,
                       [=](size_t first) { map_run(plane + first, source + first, value_of); });
  }

  // `plane` tells where each `BasePlane` goes.
  template <class Plane>
  void write_base(const Path& path, const uint8_t* tiles, Plane plane) const {
    const auto write_kind = [&](BasePlane which, Kind kind) {
      map(plane(which), tiles, [=](uint8_t tile) { return is_kind(tile, kind); });
    };
    map(plane(kVisited), path.marks.data(), [](uint8_t mark) { return mark != 0; });
    map(plane(kBarriers), tiles, [](uint8_t tile) { return is_barrier(tile); });
    map(plane(kAgent), kPlaceNumbers.data(),
        [head = path.head](Place place) { return place == head; });
    write_kind(kTarget, Kind::kEnd);
    write_kind(kDots, Kind::kDot);
    write_kind(kSquares, Kind::kSquare);
    write_kind(kStars, Kind::kStar);
    write_kind(kTriangles, Kind::kTriangle);
    write_kind(kPolys, Kind::kPoly);
    write_kind(kYlops, Kind::kYlop);
  }

 private:
  // A few vector instructions.
  template <class Map>
  static void map_run(uint8_t* __restrict out, const uint8_t* __restrict in, Map value_of) {
    for (size_t i = 0; i < kRun; ++i) out[i] = static_cast<uint8_t>(value_of(in[i]));
  }

  static constexpr auto kPlaceNumbers = [] {
    std::array<Place, kMaxPlaces> numbers{};
    for (size_t place = 0; place < kMaxPlaces; ++place) numbers[place] = static_cast<Place>(place);
    return numbers;
  }();
};

// Calls `visit` with the widest writer that fits a plane. The smallest has nine places.
template <class Visit>
void with_plane_writer(size_t places, Visit visit) {
  if (places >= 32) return visit(PlaneWriter<32>{places});
  visit(PlaneWriter<8>{places});
}

class DictObserver : public Fields {
 public:
  explicit DictObserver(const Deck& deck);

  template <class Visit>
  void with_observer(Visit visit) const {
    with_plane_writer(deck_->places(), [&](auto writer) {
      visit([writer, base = base_, colours = colours_, numbers = numbers_, tiles = deck_->tiles(0),
             values = values_.data()](const Path& path, Output out) {
        const size_t places = writer.places;
        const size_t first = path.puzzle * places;
        writer.write_base(path, tiles + first, [&](BasePlane plane) { return out[base[plane]]; });
        writer.map(out[colours], tiles + first, [](uint8_t tile) { return tile >> 4; });
        copy_short(out[numbers], values + first, places * sizeof(int32_t));
      });
    });
  }

 private:
  const Deck* deck_;
  std::vector<int32_t> values_;
  std::array<Array<uint8_t>, kBasePlanes> base_;
  Array<uint8_t> colours_;
  Array<int32_t> numbers_;
};

// The base planes, then one for each colour, each triangle count and each block of a shape.
class TensorObserver : public Fields {
 public:
  TensorObserver(const Deck& deck, bool floats);

  template <class Visit>
  void with_observer(Visit visit) const {
    with_plane_writer(deck_->places(), [&](auto writer) {
      visit([=, this](const Path& path, Output out) {
        const size_t places = writer.places;
        std::array<uint8_t, kBasePlanes * kMaxPlaces> narrow;
        uint8_t* const base = floats_ ? narrow.data() : out[bytes_];
        writer.write_base(path, deck_->tiles(path.puzzle),
                          [=](BasePlane plane) { return base + plane * places; });
        const auto write_symbols = [&](auto* planes) {
          std::fill(planes + kFirstColour * places, planes + kChannels * places, 0);
          for (const uint16_t one : ones_[path.puzzle]) planes[one] = 1;
        };
        if (!floats_) return write_symbols(base);
        std::copy_n(base, kBasePlanes * places, out[*floats_]);
        write_symbols(out[*floats_]);
      });
    });
  }

 private:
  static constexpr size_t kFirstColour = kBasePlanes;
  static constexpr size_t kFirstCount = kFirstColour + kColours;
  static constexpr size_t kFirstBlock = kFirstCount + 4;
  static constexpr size_t kChannels = kFirstBlock + 16;

  const Deck* deck_;
  std::vector<std::vector<uint16_t>> ones_;  // Of each puzzle, beyond the base planes.
  Array<uint8_t> bytes_;
  std::optional<Array<float>> floats_;
};

// The rows of tokens as JSON. A path lies only on tokens of one letter, so it moves no other.
class TextObserver : public Fields {
 public:
  // `texts` are the puzzles as they are before the first move.
  TextObserver(const Deck& deck, std::vector<std::string> texts);

  template <class Visit>
  void with_observer(Visit visit) const {
    visit([this](const Path& path, Output out) {
      char* text = out[text_];
      const std::string& blank = texts_[path.puzzle];
      std::memcpy(text, blank.c_str(), blank.size() + 1);
      if (path.length == 0) return;
      const uint16_t* offsets = &offsets_[path.puzzle * deck_->places()];
      text[offsets[deck_->card(path.puzzle).start]] = 'V';
      retrace(*deck_, path, [&](Place place) { text[offsets[place]] = 'V'; });
      text[offsets[path.head]] = 'L';
    });
  }

 private:
  const Deck* deck_;
  std::vector<std::string> texts_;
  std::vector<uint16_t> offsets_;  // Where each place's token begins in its puzzle's text.
  Array<char> text_;
};

}  // namespace gridrush::sparc
