import { once } from 'node:events';
import * as fs from 'node:fs';
import * as net from 'node:net';
import * as os from 'node:os';

/** What a container can see of where it runs. */
export interface Surroundings {
  /** The addresses of its interfaces, loopback included, such as `172.18.0.5/16`. */
  readonly subnets: string[];
  readonly kernelRelease: string;
  /** The text of `/proc/self/uid_map`. */
  readonly userIdMap: string;
}

/**
 * Whether a caller is the host or a container on the same network. The host's connections to a published port arrive
 * from the network's gateway. A neighbour that routes to the container keeps its own address, or it would get no reply.
 */
export function isLocalPeer(address: string, surroundings: Surroundings): boolean {
  if (hasNoNeighbours(surroundings)) return true;
  const familyOf = (ip: string) => (net.isIPv6(ip) ? 'ipv6' : 'ipv4');
  const local = new net.BlockList();
  for (const [ip, prefix] of surroundings.subnets.map((subnet) => subnet.split('/'))) {
    local.addSubnet(ip, Number(prefix), familyOf(ip));
  }
  return local.check(address, familyOf(address));
}

/**
 * Docker Desktop's virtual machine and a rootless engine lie behind a network stack in user space, which nobody can
 * route through. Some of their forwarders call from an address of that stack, such as 192.168.65.1 or 10.0.2.2.
 */
function hasNoNeighbours({ kernelRelease, userIdMap }: Surroundings): boolean {
  // A rootless engine maps root alone to its owner. One with userns-remap, which has neighbours, maps a whole range.
  return kernelRelease.endsWith('-linuxkit') || /^\s*0\s+[1-9]\d*\s+1$/m.test(userIdMap);
}

function ownSurroundings(): Surroundings {
  const userIdMap = '/proc/self/uid_map';
  return {
    subnets: Object.values(os.networkInterfaces()).flatMap((addresses = []) => addresses.flatMap((a) => a.cidr ?? [])),
    kernelRelease: os.release(),
    userIdMap: fs.existsSync(userIdMap) ? fs.readFileSync(userIdMap, 'utf8') : '',
  };
}

/**
 * Listens on a port for the host and the cluster's network, and hangs up on everyone else. Before Docker 28, a machine
 * on the host's LAN can route to a port that is published on 127.0.0.1.
 */
export async function listenForLocalPeers(port: number, serve: (caller: net.Socket) => void): Promise<void> {
  // A container can be joined to another network while it runs, so its interfaces are read for each caller.
  const admit = (caller: net.Socket) =>
    isLocalPeer(caller.remoteAddress ?? '', ownSurroundings()) ? serve(caller) : caller.destroy();
  // image/native/local-listen.c would keep this port's replies from a forwarder that is behind a router.
  process.env.SPARK_YARN_PUBLISHED_PORT = `${port}`;
  await once(net.createServer({ allowHalfOpen: true, noDelay: true }, admit).listen(port), 'listening');
}
