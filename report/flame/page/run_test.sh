#!/bin/sh
# Node would follow Bazel's links out of the test's files.
exec node --preserve-symlinks --preserve-symlinks-main "$@"
