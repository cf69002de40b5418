# Functions for the scripts that set up and build. They set `root` to the checkout first.

user_cache=${XDG_CACHE_HOME:-${HOME-}/.cache}
test_drivers=$user_cache/lockstep-drivers
environment=$root/.conda
# conda-forge's compiler does not work from a path with a space in it.
if [[ $root == *[[:space:]]* && ! -L $environment ]]; then
  environment=$user_cache/lockstep-environments/$(cksum <<<"$root" | tr ' ' -)
fi

# Succeeds if PREFIX needs no work. A link is somebody else's environment, and is used as it is.
environment_is_current() {
  local file=$1 prefix=$2
  [[ -L $prefix ]] ||
    [[ -f $prefix/made-from && $(<"$prefix/made-from") == "$prefix $(<"$file")" ]]
}

# Makes the conda environment PREFIX anew from FILE.
make_environment() {
  local file=$1 prefix=$2 tool
  if ! tool=$(type -P micromamba || type -P mamba || type -P conda); then
    echo "error: Lockstep gets its compiler and libraries from conda-forge. Install micromamba," \
      "mamba or conda (none needs root), put it on the PATH, and run this again." >&2
    exit 2
  fi
  echo "Setting up $prefix" >&2
  rm -rf "$prefix"
  # conda may add its default channels to those of the file.
  CONDA_DEFAULT_CHANNELS=conda-forge CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
    "$tool" env create --prefix "$prefix" --file "$file" >&2
  # An environment cannot be moved, so its place is part of the record.
  echo "$prefix $(<"$file")" >"$prefix/made-from"
}

# Waits until no other script holds FILE, and holds it until this shell ends.
lock() {
  exec 9>"$1"
  flock --nonblock 9 || { echo "Waiting for another build to finish" >&2 && flock 9; }
}

# Puts the project's environment on the PATH, after making it if need be.
enter_environment() {
  local prefix
  if ! environment_is_current "$root/environment.yml" "$environment"; then
    make_environment "$root/environment.yml" "$environment"
    rm -rf "$root"/build{,-sanitize,-threads,-fuzz,-coverage,-windows}
  fi
  prefix=$(cd "$environment" && pwd -P)
  export PATH=$prefix/bin:$PATH CMAKE_PREFIX_PATH=$prefix CC=gcc CXX=g++
  # Flags meant for another toolchain, as an active conda environment sets them.
  unset CFLAGS CPPFLAGS CXXFLAGS LDFLAGS
  # With these, clones share what ccache holds although each has its own copy of the compiler.
  export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1 CCACHE_COMPILERCHECK='%compiler% --version'
}

# As make_environment, if need be, for an environment that all checkouts share.
set_up_shared() (
  mkdir -p "$(dirname "$2")"
  lock "$2.lock"
  environment_is_current "$1" "$2" || make_environment "$1" "$2"
)

# Gives the tests a real OpenCL driver.
set_up_test_drivers() {
  set_up_shared "$root/tests/drivers/environment.yml" "$test_drivers"
  # The loader alone goes on the library path.
  mkdir -p "$test_drivers/loader"
  ln -sf ../lib/libOpenCL.so.1 "$test_drivers/loader/"
}

# Adds a compiler for Windows to the PATH.
enter_windows_environment() {
  set_up_shared "$root/scripts/windows.yml" "$user_cache/lockstep-windows"
  PATH=$user_cache/lockstep-windows/bin:$PATH
}
