#!/bin/sh
# Gradescope runs this once, with a network, to build the image. Grading needs none.
set -eu
export DEBIAN_FRONTEND=noninteractive
add() { apt-get install -y --no-install-recommends "$@"; }

apt-get update
if ! command -v javac >/dev/null; then
    for release in 25 21 17; do
        add "openjdk-$release-jdk-headless" && break
    done
    command -v javac
fi
add g++ make binutils junit4 junit5
