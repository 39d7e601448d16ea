#!/bin/bash
# Usage: code.sh FIRST_SEED CLASSES
exec "$(dirname "$0")/../generated/compare" bytecode "$1" "$2"
