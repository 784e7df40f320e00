#!/bin/sh
# Gradescope runs this once, with a network, to build the image. Grading needs none.
set -eu

if ! command -v javac >/dev/null; then
    export DEBIAN_FRONTEND=noninteractive
    apt-get update
    apt-get install -y --no-install-recommends openjdk-21-jdk-headless ||
        apt-get install -y --no-install-recommends openjdk-17-jdk-headless
fi
