# Succeeds once no process has MARK=$1 in its environment. Waits $2 seconds for that.
for ((tries = 0; tries <= $2 * 10; ++tries)); do
  grep -qsFxz "MARK=$1" /proc/[0-9]*/environ || exit 0
  sleep 0.1
done
exit 1
