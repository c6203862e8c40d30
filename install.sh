#!/bin/sh
# Builds cursor-browser, installs it to ~/.local/bin, runs `setup`, then the command given, if any.
set -eu

root=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=.ci/packages.sh
. "$root/.ci/packages.sh"
has cargo || { echo 'Rust is needed to build cursor-browser; see https://rustup.rs' >&2; exit 1; }

built=$("$root/.ci/build-release")
bin=$HOME/.local/bin
mkdir -p "$bin"
for program in cursor-browser cursor-browser-mcp; do
  # A rename leaves a running copy of the old program unharmed.
  cp "$built/$program" "$bin/.$program.new"
  mv -f "$bin/.$program.new" "$bin/$program"
done
echo "Installed cursor-browser and cursor-browser-mcp to $bin." >&2
case ":$PATH:" in
  *":$bin:"*) ;;
  *) echo "Add $bin to your PATH." >&2 ;;
esac

[ "${CURSOR_BROWSER_SKIP_SETUP:-}" = 1 ] || "$bin/cursor-browser" setup >&2
[ $# -gt 0 ] || exit 0
[ "$1" = demo ] || exec "$bin/cursor-browser" "$@"

# The program itself knows best whether it has a browser.
errors=$(mktemp)
trap 'rm -f "$errors"' EXIT
status=0
"$bin/cursor-browser" "$@" 2>"$errors" || status=$?
if grep -q '^error (no_browser)' "$errors"; then
  echo 'Neither Cursor nor a Chromium-based browser was found.' >&2
  install_chromium
  "$bin/cursor-browser" "$@"
else
  cat "$errors" >&2
  exit "$status"
fi
