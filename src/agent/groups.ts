import * as fs from 'node:fs';
import { replaceFile } from './files';
import { sleep } from './waiting';
import { Paths } from '../protocol/paths';
import { GROUPS_CACHE_SECONDS } from '../protocol/specs';

/** A user and that user's groups on each line. */
const GROUPS = `${Paths.shared}/groups`;
const COMMANDS = `${Paths.daemonConfiguration}/bin`;

/**
 * Hadoop runs `id -gn USER` and then `id -Gn USER`, and drops repeated groups. Jobs can write to the shared volume, so
 * the file counts only if it is the superuser's own, and no link to another of that user's files.
 */
const ID_COMMAND = `#!/bin/bash
[[ $1 == -[gG]n && $# == 2 ]] || exec /usr/bin/id "$@"
[[ $1 == -Gn && -f ${GROUPS} ]] || exit 0
exec <${GROUPS}
[[ $(stat --format=%U:%a -) == hdfs:644 && $(readlink /proc/self/fd/0) == ${GROUPS}* ]] || exit 0
while read -r user groups; do [[ $user != "$2" ]] || echo "$groups"; done
`;

/** Writes the `id` command that knows the cluster's users, and returns a `PATH` that finds it first. */
export function pathWithIdCommand(): string {
  replaceFile(`${COMMANDS}/id`, ID_COMMAND, 0o755);
  return `${COMMANDS}:${process.env.PATH}`;
}

/** Returns once the daemons have forgotten the groups that these replace. */
export async function publishGroups(groupsByUser: Record<string, string[]>): Promise<void> {
  const text = Object.entries(groupsByUser)
    .map(([user, groups]) => `${[user, ...groups].join(' ')}\n`)
    .join('');
  const earlier = fs.existsSync(GROUPS) ? fs.readFileSync(GROUPS, 'utf8') : text;
  replaceFile(GROUPS, text, 0o644);
  if (earlier !== text) await sleep(GROUPS_CACHE_SECONDS * 1000);
}
