#!/bin/sh
# Gradescope runs this once, with a network, to build the image. Grading needs none.
set -eu

if ! command -v javac >/dev/null; then
    export DEBIAN_FRONTEND=noninteractive
    apt-get update
    for release in 25 21 17; do
        apt-get install -y --no-install-recommends "openjdk-$release-jdk-headless" && break
    done
    command -v javac
fi
