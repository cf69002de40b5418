# Registers copies of $1/sound.so that claim another class, another machine and an absent library.
set -e
cd "$1"
patch() { cp sound.so "$1.so" && printf "$3" | dd of="$1.so" bs=1 seek="$2" conv=notrunc status=none; }
patch narrow 4 '\001'
patch foreign 18 '\025'
LC_ALL=C sed 's/libc\.so\.6/libX.so.6/g' sound.so >needy.so
for name in narrow foreign needy; do
  echo "$1/$name.so" >"$name.icd"
done
