import { docker, linesOf, listContainers, ofCluster } from './docker';
import { complete } from './program';
import { State } from './state';
import { Terraform } from './terraform';

/** The arguments that make an apply redo what the state counts as done, and the engine does not. */
export async function repairArguments(terraform: Terraform, state: State): Promise<string[]> {
  const addresses = await Promise.all([removedImages(state), unfinishedTasks(terraform, state)]);
  return addresses.flat().map((address) => `-replace=${address}`);
}

async function removedImages({ builds }: State): Promise<string[]> {
  const missing = builds.map(async ({ address, image }) => {
    const { status } = await complete(['docker', 'image', 'inspect', '--format', '.', image]);
    return status === 0 ? [] : [address];
  });
  return (await Promise.all(missing)).flat();
}

/** Terraform records a container before its provisioner has run it, and taints it only if it lives to see a failure. */
async function unfinishedTasks(terraform: Terraform, state: State): Promise<string[]> {
  const declared = terraform.configuration.resource?.docker_container ?? {};
  const inEngine = new Map((await containersOf(state)).map((container) => [container.id, container]));
  const unfinished = state.containers.filter(({ id, address, isTainted }) => {
    const [container, provisioners] = [
      inEngine.get(id),
      declared[address.replace('docker_container.', '')]?.provisioner,
    ];
    if (isTainted || !container || !provisioners) return false;
    // A job that the apply does not wait for may run on, and may end as it likes.
    return JSON.stringify(provisioners).includes('"--attach"') ? !container.hasSucceeded : !container.wasStarted;
  });
  return unfinished.map(({ address }) => address);
}

/**
 * Removes the containers and networks that a killed apply made and never recorded, whose names the next one needs.
 * Volumes stay: making one again takes it over with its data. No other apply may be running.
 */
export async function removeStrays(state: State): Promise<void> {
  const known = new Set([...state.containers.map(({ id }) => id), ...state.networksAndVolumes.map(({ name }) => name)]);
  const listNetworks = (id: string) => docker('network', 'ls', '--format', '{{.Name}}', ...ofCluster(id));
  const [containers, networks] = await Promise.all([
    containersOf(state),
    Promise.all(state.clusterIds.map(listNetworks)),
  ]);
  const strays = containers.map(({ id }) => id).filter((id) => !known.has(id));
  if (strays.length > 0) await docker('rm', '--force', ...strays);
  // One that is still in use is the apply's to complain of.
  const strayNetworks = networks.flatMap(linesOf).filter((name) => !known.has(name));
  if (strayNetworks.length > 0) await complete(['docker', 'network', 'rm', ...strayNetworks]);
}

async function containersOf({ clusterIds }: State) {
  return (await Promise.all(clusterIds.map((id) => listContainers(id)))).flat();
}
