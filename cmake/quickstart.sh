#!/usr/bin/env bash
# Installs what is missing, builds, and runs the demo or the tests. Further arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."
source cmake/packages.sh

library=(g++ cmake make libeigen3-dev libboost-dev)
programs=(nlohmann-json3-dev libcli11-dev libcsv-dev libmuparser-dev libcpp-httplib-dev pkg-config gnuplot-nox fonts-dejavu-core)
jobs=$(getconf _NPROCESSORS_ONLN)

case ${1:-} in
  demo)
    require_packages "${library[@]}"
    cmake -S . -B build/demo -DBUILD_TESTING=OFF -DROOTNET_BUILD_EXAMPLES=ON --log-level=WARNING "${@:2}"
    cmake --build build/demo --target demo
    build/demo/bin/demo
    ;;
  test)
    require_packages "${library[@]}" "${programs[@]}" doctest-dev python3 git
    cmake --preset default "${@:2}"
    cmake --build --preset default --parallel "$jobs"
    ctest --preset default --parallel "$jobs"
    ;;
  *)
    echo "usage: $0 demo|test [CMake options]" >&2
    exit 2
    ;;
esac
