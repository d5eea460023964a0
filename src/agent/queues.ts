import { createInterface } from 'node:readline';
import { proposed } from './daemon/layout-store';
import { makeProxyKey } from './daemon/proxy-key';
import { ChangeEvent } from './daemon/resource-manager';
import { callContainer } from './daemon/status';
import { readJson } from './files';
import { Failure, say } from './output';
import { ClusterInfo } from '../protocol/cluster-info';
import { Paths } from '../protocol/paths';
import { QueuesSpec } from '../protocol/specs';

/** Leaves a layout for the ResourceManager. If one is running, stays until it has taken or refused it. */
export async function proposeLayout(spec: QueuesSpec): Promise<void> {
  if (spec.makeProxyKey) await makeProxyKey();
  proposed.write(spec);
  const reply = await callContainer(spec.resourceManager, 'POST');
  if (!reply) return;
  const member = readJson<ClusterInfo>(Paths.clusterInfo)?.members.find((m) => m.hostname === spec.resourceManager);
  const logs = member && `docker logs ${member.containerName}`;
  for await (const line of createInterface({ input: reply })) {
    const { progress, done, failure }: ChangeEvent = JSON.parse(line);
    if (progress) say(progress);
    if (failure) throw new Failure({ ...failure, logs });
    if (done) return say('The queues are live.');
  }
  throw new Failure({ cause: 'The ResourceManager stopped during the change.', fix: 'Apply again.', logs });
}
