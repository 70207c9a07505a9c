#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# slurm-array.sh FILE SHARDS [SBATCH-OPTION...]: runs a sweep as a Slurm job array, and merges the
# shards into FILE.db. The nodes must share this folder. Running it again measures what is missing.
set -euo pipefail

export SWEEP=${1:?name a sweep file} SHARDS=${2:?give the number of shards}
export PMCCTL_CACHE=${PMCCTL_CACHE:-$PWD/images}

pmcctl sweep "$SWEEP" --prepare
# shellcheck disable=SC2016 # for the job's shell
array=$(sbatch --parsable --array="1-$SHARDS" --exclusive "${@:3}" --wrap \
	'pmcctl sweep "$SWEEP" --shard "$SLURM_ARRAY_TASK_ID/$SHARDS" -o "$SWEEP.$SLURM_ARRAY_TASK_ID.db"')
# shellcheck disable=SC2016
sbatch --dependency="afterany:${array%%;*}" "${@:3}" --wrap 'pmcctl merge "$SWEEP".*.db -o "$SWEEP.db"'
