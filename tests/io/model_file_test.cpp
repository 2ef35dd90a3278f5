#include <rootnet/io.hpp>
#include <rootnet/neural/pretrained_seeds.hpp>
#include <rootnet/roots/textbook_durand_kerner.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <functional>
#include <limits>
#include <random>
#include <set>

#if __has_include(<sys/resource.h>)
#include <sys/resource.h>

#include <csignal>
#endif

using namespace rootnet;
namespace fs = std::filesystem;

namespace {

struct Folder {
  fs::path path = fs::temp_directory_path() / ("rootnet-test-" + std::to_string(std::random_device{}()));

  Folder() { fs::create_directory(path); }
  ~Folder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }
  [[nodiscard]] auto files() const { return std::distance(fs::directory_iterator(path), {}); }
};

Network small_network() {
  return {2,
          {{3, Activation::tanh}, {2, Activation::logistic}, {4, Activation::relu}, {1, Activation::linear}}};
}

bool same_bits(const Network& a, const Network& b) {
  return a.inputs() == b.inputs() && a.layers() == b.layers() &&
         std::memcmp(a.parameters().data(), b.parameters().data(),
                     static_cast<std::size_t>(a.parameter_count()) * sizeof(double)) == 0;
}

}  // namespace

TEST_CASE("a round trip keeps every bit") {
  const Folder folder;
  const fs::path file = folder.path / "a model.json";
  Network network = small_network();
  network.parameters().head(4) << -0.0, std::numeric_limits<double>::denorm_min(),
      std::numeric_limits<double>::max(), 1.0 / 3;
  save_model(network, file);
  CHECK(same_bits(load_model<Network>(file), network));

  const ScaledNetwork scaled{network,
                             {Eigen::Vector2d(0.1, 1e300), Eigen::Vector2d(0, 0.7)},
                             {Eigen::VectorXd{{-3.3}}, Eigen::VectorXd{{2.2}}}};
  save_model(scaled, file);
  const auto loaded = load_model<ScaledNetwork>(file);
  CHECK(same_bits(loaded.network, network));
  CHECK(loaded.input_scaling.centers == scaled.input_scaling.centers);
  CHECK(loaded.input_scaling.half_ranges == scaled.input_scaling.half_ranges);
  CHECK(loaded.target_scaling.centers == scaled.target_scaling.centers);
  CHECK(loaded.target_scaling.half_ranges == scaled.target_scaling.half_ranges);

  SeedModel model = pretrained_seeds(7).model();
  model.report = {1, 2, 3, 4.4, 5.5, 0.1, true};
  save_model(NeuralSeeds(model), file);
  const auto seeds = load_model<NeuralSeeds>(file);
  CHECK(seeds.degree() == 7);
  CHECK(!model.factor_network.empty());
  CHECK(seeds.model() == model);
  CHECK(model_from_json<NeuralSeeds>(model_to_json(pretrained_seeds(3))).model() ==
        pretrained_seeds(3).model());
  CHECK(folder.files() == 1);
}

TEST_CASE("seeds saved as version 1 still start next to the roots") {
  // They were trained on cubics whose roots lie within 0.2 of -1, 1/2 + i and 1/2 - i.
  const auto seeds = load_model<NeuralSeeds>(SAVED_MODELS "/seeds_version_1.json");
  const std::vector<std::complex<double>> roots{-0.85, {0.62, 1.1}, {0.62, -1.1}};
  const auto points = starting_points(Polynomial<double>::from_roots(roots), seeds);
  for (const auto& root : roots) {
    CHECK(std::ranges::count_if(points, [&](const auto& z) { return std::abs(z - root) < 0.02; }) == 1);
  }
}

TEST_CASE("seeds saved as version 2 still stand for the closed formulas") {
  const auto seeds = load_model<NeuralSeeds>(SAVED_MODELS "/seeds_version_2.json");
  const std::vector<std::complex<double>> roots{-3, 0.5, {1, 2}, {1, -2}};
  const auto points = starting_points(Polynomial<double>::from_roots(roots), seeds);
  for (const auto& root : roots) {
    CHECK(std::ranges::count_if(points, [&](const auto& z) { return std::abs(z - root) < 1e-3; }) == 1);
  }
}

TEST_CASE("a network typed by hand has one row of weights per unit") {
  const auto network = model_from_json<Network>(
      "\xEF\xBB\xBF"
      R"({"kind": "network", "version": 1, "format": "rootnet",
      "note": "ignored", "model": {"inputs": 2, "layers": [
      {"activation": "linear", "weights": [[1, 2], [3, 4.5]], "biases": [10, 20]}]}})"
      "\r\n");
  CHECK(network(Eigen::Vector2d(1, 100)) == Eigen::Vector2d(211, 473));
}

TEST_CASE("a file that is cut short anywhere is refused") {
  const std::string text = model_to_json(small_network());
  for (std::size_t length = 0; length + 1 < text.size(); ++length) {
    CHECK_THROWS_WITH_AS(model_from_json<Network>(text.substr(0, length)), doctest::Contains("cut short"),
                         std::invalid_argument);
  }
}

TEST_CASE("a mis-shaped or newer file is refused, with the place and the value") {
  const auto refused = [](const char* place, const char* value, const char* message) {
    auto document = nlohmann::json::parse(std::ifstream(SAVED_MODELS "/seeds_version_1.json"));
    document[nlohmann::json::json_pointer(place)] = nlohmann::json::parse(value);
    CHECK_THROWS_WITH_AS(model_from_json<NeuralSeeds>(document.dump()), doctest::Contains(message),
                         std::invalid_argument);
  };
  refused("", "[1]", "the document is a list of 1");
  refused("/format", "\"other\"", "/format is \"other\"");
  refused("/version", "3", "/version is 3, but must be at most 2; a newer rootnet");
  refused("/version", "0", "/version is 0");
  refused("/kind", "\"network\"", "/kind is \"network\", but must be \"seeds\"");
  refused("/model", "{}", "/model/degree is missing");
  refused("/model/degree", "-3", "/model/degree is -3");
  refused("/model/degree", "3.5", "/model/degree is 3.5");
  refused("/model/degree", "4", "the number of inputs");
  refused("/model/degree", "1000000000000", "degree is 1000000000000");
  refused("/model/complex_family", "0", "true or false");
  refused("/model/factor_network", "{}", "/model/factor_network/inputs is missing");
  refused("/model/ranges/0", "[2, 1]", "the low end of a range is 2");
  refused("/model/network/inputs", "99999999999", "weights/0 is a list of 10");
  refused("/model/network/layers", "[]", "layers is a list of 0");
  refused("/model/network/layers/1/activation", "\"gelu\"", "activation is \"gelu\"");
  refused("/model/network/layers/1/weights/2/3", "null", "layers/1/weights/2/3 is null");
  refused("/model/network/layers/1/weights/2/3", "1e300", "finite in float");
  refused("/model/network/layers/1/biases", "[1, 2]", "biases is a list of 2, but must be a list of 6");
}

TEST_CASE("a text that would take gigabytes to parse is refused first") {
  const auto refused = [](const std::string& piece, std::size_t count, const char* message) {
    std::string text = "[";
    for (std::size_t k = 0; k < count; ++k) text += piece;
    CHECK_THROWS_WITH_AS(model_from_json<Network>(text), doctest::Contains(message), std::invalid_argument);
  };
  refused("[", 100, "64 nested levels");
  refused("{},", 2'000'000, "lists, objects and strings");
  refused("0,", 17'000'000, "numbers");
}

#if defined(__linux__)
namespace {
std::function<int()> on_sync;
}

// Takes the place of the system's function in this program.
extern "C" int fsync(int) { return on_sync ? on_sync() : 0; }

TEST_CASE("a save is synced before it replaces the old file, and fails if it cannot be") {
  const Folder folder;
  const fs::path file = folder.path / "model.json";
  save_model(small_network(), file);
  const std::uintmax_t old_size = fs::file_size(file), new_size = model_to_json(pretrained_seeds(3)).size();
  std::set<std::uintmax_t> sizes_at_sync;
  on_sync = [&] {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.path))
      sizes_at_sync.insert(entry.file_size());
    errno = EIO;
    return -1;
  };
  CHECK_THROWS_AS(save_model(pretrained_seeds(3), file), std::system_error);
  on_sync = nullptr;
  CHECK(sizes_at_sync == std::set{old_size, new_size});
  CHECK(fs::file_size(file) == old_size);
  CHECK(folder.files() == 1);
}
#endif

TEST_CASE("a missing, unreadable or oversized file is refused by name") {
  const Folder folder;
  const fs::path file = folder.path / "model.json";
  CHECK_THROWS_WITH_AS(load_model<Network>(file), doctest::Contains("model.json"), std::invalid_argument);
  CHECK_THROWS_AS(load_model<Network>(folder.path), std::invalid_argument);
  save_model(small_network(), file);
  fs::resize_file(file, max_model_bytes + 1);
  CHECK_THROWS_WITH_AS(load_model<Network>(file), doctest::Contains("larger than the limit"),
                       std::invalid_argument);
}

TEST_CASE("a failed save leaves the old file whole, and no other") {
  const Folder folder;
  const fs::path file = folder.path / "model.json";
  save_model(small_network(), file);

  Network broken = small_network();
  broken.parameters()[2] = std::numeric_limits<double>::quiet_NaN();
  CHECK_THROWS_WITH_AS(save_model(broken, file), doctest::Contains("nan"), std::invalid_argument);
  CHECK_THROWS_WITH_AS(save_model(small_network(), folder.path / "absent" / "model.json"),
                       doctest::Contains("absent"), std::system_error);
  CHECK_THROWS_AS(save_model(small_network(), folder.path), std::system_error);

#if __has_include(<sys/resource.h>)
  // As on a full disk, the write fails half way.
  rlimit limit{};
  REQUIRE(getrlimit(RLIMIT_FSIZE, &limit) == 0);
  const rlimit small{1000, limit.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  REQUIRE(setrlimit(RLIMIT_FSIZE, &small) == 0);
  CHECK_THROWS_AS(save_model(pretrained_seeds(10), file), std::system_error);
  setrlimit(RLIMIT_FSIZE, &limit);
  std::signal(SIGXFSZ, handler);
#endif

  CHECK(same_bits(load_model<Network>(file), small_network()));
  CHECK(folder.files() == 1);
}

TEST_CASE("saving over a link keeps the link and the file's permissions") {
  const Folder folder;
  const fs::path file = folder.path / "model.json";
  const fs::path link = folder.path / "latest.json";
  constexpr fs::perms owner_only = fs::perms::owner_read | fs::perms::owner_write;
  save_model(pretrained_seeds(3), file);
  fs::permissions(file, owner_only);
  fs::create_symlink(file, link);
  save_model(small_network(), link);
  CHECK(fs::is_symlink(link));
  CHECK(fs::status(file).permissions() == owner_only);
  CHECK(same_bits(load_model<Network>(file), small_network()));

  fs::remove(file);
  save_model(small_network(), link);
  CHECK(fs::is_symlink(link));
  CHECK(same_bits(load_model<Network>(file), small_network()));
}
