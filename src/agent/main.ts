import * as fs from 'node:fs';
import { superviseResourceManager } from './daemon/resource-manager';
import { superviseDaemon } from './daemon/supervisor';
import { follow } from './job/follower';
import { printResult } from './job/result';
import { runJob } from './job/run';
import { makeKeytabs } from './kerberos/keytabs';
import { superviseMetastore } from './metastore/server';
import { runSqlFiles } from './metastore/sql';
import { Failure, hideSecrets, say } from './output';
import { serveWebProxy } from './proxy/server';
import { proposeLayout } from './queues';
import { awaitReadiness } from './ready';
import { makeBuckets, uploadObjects } from './s3/objects';
import { superviseS3 } from './s3/server';
import { endWhenAbandoned } from './session/lease';
import { serveSession } from './session/serve';
import { awaitSparkConnect, serveSparkConnect } from './spark-connect';
import { prepareStorage } from './storage/prepare';
import { upload } from './upload';
import { parseSpec } from '../protocol/late-text';
import { Paths } from '../protocol/paths';
import { AgentSpec } from '../protocol/specs';

type Handlers = { [Spec in AgentSpec as Spec['command']]: (spec: Spec) => Promise<void> };

const HANDLERS: Handlers = {
  daemon: superviseDaemon,
  resourcemanager: superviseResourceManager,
  'web-proxy': serveWebProxy,
  storage: prepareStorage,
  queues: proposeLayout,
  ready: awaitReadiness,
  job: runJob,
  result: printResult,
  upload,
  'spark-connect': serveSparkConnect,
  'await-spark-connect': awaitSparkConnect,
  s3: superviseS3,
  buckets: makeBuckets,
  's3-upload': uploadObjects,
  metastore: superviseMetastore,
  sql: runSqlFiles,
  keytabs: makeKeytabs,
};

/** Usage: agent.js [SPEC_FILE | follow | session] */
async function main(argument: string = Paths.spec): Promise<void> {
  if (argument === 'follow') return follow();
  // The containers' users share one group, and through it the shared volume.
  process.umask(0o002);
  if (argument === 'session') return serveSession();
  endWhenAbandoned();
  const { spec, secrets } = parseSpec<AgentSpec>(fs.readFileSync(argument, 'utf8'));
  hideSecrets(secrets);
  await (HANDLERS[spec.command] as (spec: AgentSpec) => Promise<void>)(spec);
}

const exit = (status: number) => process.stdout.write('', () => process.stderr.write('', () => process.exit(status)));

main(process.argv[2]).then(
  () => exit(0),
  (error: Error) => {
    say(Failure.from(error).message);
    exit(error instanceof Failure ? error.status : 1);
  },
);
