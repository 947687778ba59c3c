#include "games/sparc/observers.hpp"

#include <bit>
#include <utility>

#include "engine/game.hpp"

namespace gridrush::sparc {
namespace {

template <class Visit>
void for_each_symbol(const Deck& deck, size_t puzzle, Visit visit) {
  const Board& board = deck.puzzle(puzzle).board();
  for (Mask cells = board.occupied(); cells != 0; cells &= cells - 1) {
    const Position at = cell_at(std::countr_zero(cells));
    visit(deck.place(at), board.token(at));
  }
}

// A shape's blocks, moved to the top left of their frame.
uint32_t cornered_blocks(uint32_t id) {
  uint32_t blocks = id & 0xFFFF;
  while ((blocks & 0x000F) == 0) blocks >>= 4;
  while ((blocks & 0x1111) == 0) blocks >>= 1;
  return blocks;
}

}  // namespace

DictObserver::DictObserver(const Deck& deck) : deck_(&deck), values_(deck.size() * deck.places()) {
  for (size_t puzzle = 0; puzzle < deck.size(); ++puzzle) {
    for_each_symbol(deck, puzzle, [&](Place place, Token token) {
      values_[puzzle * deck.places() + place] = static_cast<int32_t>(token.value());
    });
  }
  constexpr std::array<const char*, kBasePlanes> kNames = {
      "visited", "gaps", "agent_location", "target_location", "dot", "square", "star", "triangle",
      "poly",    "ylop"};
  const std::vector<size_t> shape = {deck.rows(), deck.columns()};
  for (size_t plane = 0; plane < kBasePlanes; ++plane) {
    base_[plane] = array<uint8_t>(std::string("base/") + kNames[plane], shape);
  }
  colours_ = array<uint8_t>("color", shape);
  numbers_ = array<int32_t>("additional_info", shape);
}

TensorObserver::TensorObserver(const Deck& deck, bool floats) : deck_(&deck), ones_(deck.size()) {
  const std::vector<size_t> shape = {kChannels, deck.rows(), deck.columns()};
  if (floats) {
    floats_ = array<float>("", shape);
  } else {
    bytes_ = array<uint8_t>("", shape);
  }
  for (size_t puzzle = 0; puzzle < deck.size(); ++puzzle) {
    for_each_symbol(deck, puzzle, [&](Place place, Token token) {
      const auto set = [&](size_t channel) {
        ones_[puzzle].push_back(static_cast<uint16_t>(channel * deck.places() + place));
      };
      set(kFirstColour + token.colour() - 1);
      if (token.kind() == Kind::kTriangle) set(kFirstCount + token.value() - 1);
      if (token.kind() < Kind::kPoly) return;
      for (uint32_t blocks = cornered_blocks(token.value()); blocks != 0; blocks &= blocks - 1) {
        set(kFirstBlock + std::countr_zero(blocks));
      }
    });
  }
}

TextObserver::TextObserver(const Deck& deck, std::vector<std::string> texts)
    : deck_(&deck), texts_(std::move(texts)), offsets_(deck.size() * deck.places()) {
  require(texts_.size() == deck.size(), "each puzzle needs a text");
  text_ = array<char>(
      "",
      {std::ranges::max_element(texts_, {}, [](auto& text) { return text.size(); })->size() + 1});
  for (size_t puzzle = 0; puzzle < deck.size(); ++puzzle) {
    const std::string& text = texts_[puzzle];
    size_t next = 0;
    const auto pass_quote = [&] {
      next = text.find('"', next) + 1;
      require(next > 0 && next <= UINT16_MAX, "a text must quote each of its puzzle's tokens");
      return static_cast<uint16_t>(next);
    };
    for (int y = 0; y < deck.card(puzzle).rows; ++y) {
      for (int x = 0; x < deck.card(puzzle).columns; ++x) {
        offsets_[puzzle * deck.places() + deck.place({x, y})] = pass_quote();
        pass_quote();
      }
    }
  }
}

}  // namespace gridrush::sparc
