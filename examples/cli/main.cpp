#include "commands.hpp"

#include <rootnet/version.hpp>
#include <toolkit/text.hpp>

#include <exception>
#include <iostream>

namespace {

int run(int argc, char** argv) {
  CLI::App app("Proved roots of polynomials, and modes of differential equations", "rootnet");
  app.set_version_flag("--version", toolkit::join("rootnet ", ROOTNET_VERSION_MAJOR, '.',
                                                  ROOTNET_VERSION_MINOR, '.', ROOTNET_VERSION_PATCH));
  app.require_subcommand(1);
  cli::ExitCode code = cli::success;
  cli::add_solve(app, code);
  cli::add_train(app);
  cli::add_modes(app, code);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? cli::success : cli::bad_input;
  }
  return code;
}

}  // namespace

int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);  // lets std::cin read in blocks
  try {
    return run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return cli::bad_input;
  }
}
