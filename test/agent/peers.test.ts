import { isLocalPeer, Surroundings } from '../../src/agent/proxy/peers';

const linux: Surroundings = {
  subnets: ['127.0.0.1/8', '::1/128', '172.18.0.6/16', 'fd12:3456::6/64'],
  kernelRelease: '6.1.0-25-amd64',
  userIdMap: '         0          0 4294967295\n',
};
const desktop = { ...linux, kernelRelease: '6.10.14-linuxkit' };
const rootless = { ...linux, userIdMap: '         0       1000          1\n         1     100000      65536\n' };
const remapped = { ...linux, userIdMap: '         0     165536      65536\n' };

test.each<[string, string, Surroundings]>([
  ["docker-proxy, the kernel's forwarding, Colima and RootlessKit's own forwarder", '::ffff:172.18.0.1', linux],
  ["a container on the cluster's network", '172.18.3.4', linux],
  ['the same over IPv6', 'fd12:3456::9', linux],
  ['the container itself', '::1', linux],
  ["Docker Desktop's network stack", '::ffff:192.168.65.1', desktop],
  ["slirp4netns's forwarder", '::ffff:10.0.2.2', rootless],
])('%s is let in', (_who, address, surroundings) => {
  expect(isLocalPeer(address, surroundings)).toBe(true);
});

test.each<[string, string, Surroundings]>([
  ['a neighbour', '::ffff:192.168.1.20', linux],
  ['a neighbour over IPv6', '2001:db8::20', linux],
  ["a neighbour that takes Docker Desktop's address", '::ffff:192.168.65.1', linux],
  ["a neighbour that takes slirp4netns's address, of an engine with userns-remap", '::ffff:10.0.2.2', remapped],
  ['a container on another network', '::ffff:172.17.0.2', linux],
  ['a caller that is already gone', '', linux],
])('%s is refused', (_who, address, surroundings) => {
  expect(isLocalPeer(address, surroundings)).toBe(false);
});
