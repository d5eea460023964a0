import { once } from 'node:events';
import * as net from 'node:net';
import * as path from 'node:path';
import { docker } from '../../src/client/docker';
import { complete } from '../../src/client/program';

/** A current Docker context of the test's own, as Colima makes one. It leads to the same engine, and notes each request. */
export async function relayedContext(folder: string) {
  const engine = (await docker('context', 'inspect', '--format', '{{.Endpoints.docker.Host}}')).replace('unix://', '');
  const socket = path.join(folder, 'relay.sock');
  const requests: string[] = [];
  const server = net.createServer({ allowHalfOpen: true }, (caller) => {
    const upstream = net.connect({ path: engine, allowHalfOpen: true });
    caller.on('data', (chunk) => requests.push(...(/^POST \S+/.exec(chunk.toString('latin1', 0, 200)) ?? [])));
    for (const [from, to] of [
      [caller, upstream],
      [upstream, caller],
    ]) {
      from.on('error', () => to.destroy()).pipe(to);
    }
  });
  await once(server.listen(socket), 'listening');

  const environment = { DOCKER_CONFIG: path.join(folder, 'docker'), DOCKER_HOST: undefined, DOCKER_CONTEXT: undefined };
  await complete(['docker', 'context', 'create', 'relayed', '--docker', `host=unix://${socket}`], { environment });
  await complete(['docker', 'context', 'use', 'relayed'], { environment });
  return { environment, requests, close: () => void server.close() };
}
