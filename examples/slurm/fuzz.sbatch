#!/bin/bash
# One campaign as a job array, whose tasks share a folder. Submit it again to go on.
#   sbatch --array=1-16 fuzz.sbatch FOLDER [OPTIONS OF lockstep fuzz]
#SBATCH --job-name=lockstep-fuzz
#SBATCH --signal=B:TERM@60

exec lockstep fuzz --out "$1" --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" \
  --jobs "${SLURM_CPUS_PER_TASK:-1}" "${@:2}"
