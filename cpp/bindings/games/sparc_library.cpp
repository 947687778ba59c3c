#include "bindings/games/sparc_library.hpp"

#include <pybind11/stl.h>

#include <algorithm>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "bindings/gil.hpp"
#include "engine/rng.hpp"
#include "engine/thread_pool.hpp"
#include "games/sparc/canonical.hpp"
#include "games/sparc/generator.hpp"
#include "games/sparc/rules.hpp"
#include "games/sparc/solver.hpp"

namespace gridrush::sparc {
namespace {

// What C++ needs of a Python `Puzzle`, copied so that the GIL can be released.
struct Source {
  explicit Source(py::handle puzzle)
      : id(puzzle.attr("shown_id").cast<std::string>()),
        board(Board::unpack(puzzle.attr("board").cast<std::string>())) {}

  Solutions solutions(std::optional<size_t> limit) const {
    Budget budget(kSolveBudget);
    return naming(id, [&] { return solve(board, limit.value_or(SIZE_MAX), budget); });
  }

  std::string id;
  Board board;
};

std::vector<Source> sources_of(const py::sequence& puzzles) {
  std::vector<Source> sources;
  sources.reserve(puzzles.size());
  for (const auto& puzzle : puzzles) {
    check_interrupt();
    sources.emplace_back(py::object(puzzle));
  }
  return sources;
}

auto check(py::handle puzzle, const std::vector<std::pair<int, int>>& points) {
  const Source source(puzzle);
  std::vector<Position> path;
  path.reserve(points.size());
  for (const auto& [x, y] : points) path.push_back({x, y});
  std::vector<std::tuple<std::string_view, int, int>> found;
  for (const auto& [rule, at] : naming(source.id, [&] { return violations(source.board, path); })) {
    found.emplace_back(rule, at.x, at.y);
  }
  return found;
}

std::vector<Solutions> solve_moves(const py::sequence& puzzles, std::optional<size_t> limit,
                                   size_t threads) {
  const std::vector<Source> sources = sources_of(puzzles);
  std::vector<Solutions> found(sources.size());
  const WithoutGil no_gil;
  parallel_for(sources.size(), threads, [&](size_t i) {
    check_interrupt();
    found[i] = sources[i].solutions(limit);
  });
  return found;
}

// A million solutions hold fifty million positions, so equal positions share one tuple.
py::list solve_paths(py::handle puzzle, std::optional<size_t> limit) {
  const Solutions solutions = solve_moves(py::make_tuple(puzzle), limit, 1).front();
  const Position start = Source(puzzle).board.start;
  std::array<std::array<py::object, 2 * kRow>, 2 * kRow> tuples;
  const auto tuple_of = [&](Position at) -> const py::object& {
    py::object& tuple = tuples[at.y][at.x];
    if (!tuple) tuple = py::make_tuple(at.x, at.y);
    return tuple;
  };
  py::list paths;
  for (const std::string& moves : solutions) {
    check_interrupt();
    py::list path(moves.size() + 1);
    Position head = start;
    path[0] = tuple_of(head);
    for (size_t i = 0; i < moves.size(); ++i) {
      head = moved(head, moves[i]);
      path[i + 1] = tuple_of(head);
    }
    paths.append(path);
  }
  return paths;
}

py::list generate_range(const Recipe& recipe, uint64_t seed, uint64_t first, size_t count,
                        size_t threads) {
  std::vector<std::optional<Generated>> made(count);
  {
    const WithoutGil no_gil;
    parallel_for(count, threads,
                 [&](size_t i) { made[i] = generate(recipe, scramble(seed) + first + i); });
  }
  py::list results;
  for (const auto& puzzle : made) {
    if (puzzle) {
      results.append(py::make_tuple(py::bytes(puzzle->board.pack()), puzzle->solutions));
    } else {
      results.append(py::none());
    }
  }
  return results;
}

py::bytes canonical(std::string_view board) { return canonical_form(Board::unpack(board)); }

void bind(py::module_& module) {
  using py::literals::operator""_a;
  py::register_exception<SearchLimit>(module, "SearchLimitError", PyExc_ValueError);
  module.def("check", &check, "puzzle"_a, "path"_a);
  module.def("solve_moves", &solve_moves, "puzzles"_a, "limit"_a, "threads"_a);
  module.def("solve_paths", &solve_paths, "puzzle"_a, "limit"_a);
  module.def("canonical_form", &canonical, "board"_a);
  module.def("generate", &generate_range, "recipe"_a, "seed"_a, "first"_a, "count"_a, "threads"_a);

  py::class_<Recipe>(module, "Recipe")
      .def(py::init<int, int, int, decltype(Recipe::percent), decltype(Recipe::levels)>(),
           "width"_a, "height"_a, "level"_a, "percent"_a, "levels"_a);
}

const Submodule kSubmodule("sparc", bind);

}  // namespace

std::vector<Puzzle> prepare(const py::sequence& puzzles, size_t threads) {
  const std::vector<Source> sources = sources_of(puzzles);
  std::vector<Solutions> stored;
  stored.reserve(sources.size());
  for (const auto& puzzle : puzzles) stored.push_back(puzzle.attr("solutions").cast<Solutions>());
  stored.resize(sources.size());

  const WithoutGil no_gil;
  std::vector<std::optional<Puzzle>> slots(sources.size());
  parallel_for(sources.size(), threads, [&](size_t i) {
    check_interrupt();
    slots[i] =
        naming(sources[i].id, [&] { return Puzzle(sources[i].board, std::move(stored[i])); });
  });
  std::vector<Puzzle> prepared;
  prepared.reserve(slots.size());
  for (auto& slot : slots) {
    if (slot) prepared.push_back(std::move(*slot));
  }
  return prepared;
}

}  // namespace gridrush::sparc
