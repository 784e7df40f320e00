#!/bin/sh
# Stands in for the compiler of its own name, and builds for the scheduler whatever it is asked.
here=${0%/*}
real=$(PATH=${PATH#*:} command -v "${0##*/}") || exit 127
link="-no-pie -pthread -Wl,--no-as-needed $here/libcardring.so"
for word do
    shift
    case $word in
    -fsanitize* | -fno-sanitize* | -static* | -flto* | -s | -pie) continue ;;
    -c | -S | -E | -M | -MM) link= ;;
    esac
    set -- "$@" "$word"
done
case $(readlink -f "$real") in
*clang*) calls="-fsanitize=thread -fno-sanitize-link-runtime
    -fsanitize-coverage=bb,no-prune,trace-pc -mllvm -tsan-instrument-read-before-write" ;;
# Given to the driver, this flag would link ThreadSanitizer's own runtime.
*) calls="-Wp,-fsanitize=thread -fsanitize-coverage=trace-pc" ;;
esac
exec "$real" $link "$@" $calls -w -g -O0 -fPIE \
    -fno-builtin -fno-omit-frame-pointer -U_FORTIFY_SOURCE
