import { once } from 'node:events';
import * as net from 'node:net';
import { pipeline } from 'node:stream';
import { OnDemand } from '../../protocol/specs';
import { until } from '../waiting';

export function connect(port: number, host: string): Promise<net.Socket | undefined> {
  return new Promise((resolve) => {
    const socket: net.Socket = net.connect(port, host, () => resolve(socket)).on('error', () => resolve(undefined));
  });
}

/** Listens in a daemon's place. The first caller makes it start, and is put through when it is up. */
export async function startOnDemand({ ports, atLatestMs }: OnDemand, start: () => Promise<void>): Promise<void> {
  let started: Promise<void> | undefined;
  const wake = () => {
    for (const server of servers) server.close();
    return (started ??= start());
  };
  const putThrough = async (caller: net.Socket, port: number) => {
    caller.on('error', () => caller.destroy());
    await wake();
    await until(async () => {
      const daemon = await connect(port, '127.0.0.1');
      return daemon && pipeline(caller, daemon, caller, () => {});
    });
  };
  const servers = ports.map((port) => net.createServer((caller) => void putThrough(caller, port)).listen(port));
  setTimeout(wake, atLatestMs);
  await Promise.all(servers.map((server) => once(server, 'listening')));
}
