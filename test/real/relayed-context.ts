import { once } from 'node:events';
import * as net from 'node:net';
import * as path from 'node:path';
import { docker } from '../../src/client/docker';
import { complete } from '../../src/client/program';

/** Requests that the relay answers itself, with a 403. */
interface Refusal {
  readonly request: RegExp;
  readonly message: string;
}

function forbidden({ message }: Refusal): string {
  const body = JSON.stringify({ message });
  return ['HTTP/1.1 403 Forbidden', 'Content-Type: application/json', `Content-Length: ${body.length}`, '', body].join(
    '\r\n',
  );
}

/** A current Docker context of the test's own, as Colima makes one. It leads to the same engine, and notes each request. */
export async function relayedContext(folder: string, refusal?: Refusal) {
  const engine = (await docker('context', 'inspect', '--format', '{{.Endpoints.docker.Host}}')).replace('unix://', '');
  const socket = path.join(folder, 'relay.sock');
  const requests: string[] = [];
  const server = net.createServer({ allowHalfOpen: true }, (caller) => {
    const upstream = net.connect({ path: engine, allowHalfOpen: true });
    caller.on('data', (chunk) => {
      const head = chunk.toString('latin1', 0, 200);
      requests.push(...(/^POST \S+/.exec(head) ?? []));
      if (refusal?.request.test(head)) caller.write(forbidden(refusal));
      else upstream.write(chunk);
    });
    caller.on('end', () => upstream.end()).on('error', () => upstream.destroy());
    upstream.on('error', () => caller.destroy()).pipe(caller);
  });
  await once(server.listen(socket), 'listening');

  const host = `unix://${socket}`;
  const environment = { DOCKER_CONFIG: path.join(folder, 'docker'), DOCKER_HOST: undefined, DOCKER_CONTEXT: undefined };
  await complete(['docker', 'context', 'create', 'relayed', '--docker', `host=${host}`], { environment });
  await complete(['docker', 'context', 'use', 'relayed'], { environment });
  return { host, environment, requests, close: () => void server.close() };
}
