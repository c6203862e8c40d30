# Installing system packages, for install.sh and tests/run. Sourced, not run.

has() { command -v "$1" >/dev/null 2>&1; }

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# install_packages WHAT APT DNF PACMAN APK BREW: each of the last five is a list of arguments.
# shellcheck disable=SC2086
install_packages() {
  echo "Installing $1 with the system's package manager." >&2
  if has apt-get; then
    as_root apt-get update -qq &&
      as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $2
  elif has dnf; then
    as_root dnf install -y $3
  elif has pacman; then
    as_root pacman -S --needed --noconfirm $4
  elif has apk; then
    as_root apk add $5
  elif has brew; then
    brew install $6
  else
    echo "No known package manager was found. Install $1, then run this again." >&2
    return 1
  fi >&2
}

install_chromium() {
  install_packages Chromium 'chromium fonts-liberation' chromium chromium chromium '--cask chromium'
}
