#!/bin/bash
# The variants of a program or of launch files as a job array.
#   sbatch --array=1-16 emi.sbatch FOLDER [OPTIONS OF lockstep emi] -- PROGRAM ARGS...
#   lockstep emi --merge FOLDER/*.csv
#SBATCH --job-name=lockstep-emi
#SBATCH --signal=B:TERM@60

mkdir -p "$1"
exec lockstep emi --out "$1" --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" \
  --jobs "${SLURM_CPUS_PER_TASK:-1}" "${@:2}" >"$1/results-$SLURM_ARRAY_TASK_ID.csv"
