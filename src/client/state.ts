import { CONNECT_ROLE, GATEWAY_ROLE, Labels } from '../protocol/labels';

interface Attributes {
  readonly id?: string;
  readonly name?: string;
  readonly hostname?: string;
  readonly labels?: { label: string; value: string }[];
  readonly ports?: { external: number }[];
  readonly triggers_replace?: { value?: unknown[] };
}

interface StateFile {
  readonly outputs?: Record<string, { value: unknown; sensitive?: boolean }>;
  readonly resources?: { mode: string; type: string; name: string; instances: { attributes: Attributes }[] }[];
}

/** A cluster that an apply got as far as making a gateway for. */
export interface ClusterAddress {
  readonly id: string;
  /** What its host names begin with: `cluster` for the construct `Cluster`. */
  readonly label: string;
  readonly webUrl?: string;
  readonly connectUrl?: string;
}

/** A network or a volume that goes with its cluster. */
export interface DockerObject {
  readonly kind: 'network' | 'volume';
  readonly name: string;
  readonly address: string;
}

const labelOf = ({ labels }: Attributes, name: string) => labels?.find?.(({ label }) => label === name)?.value;

/** What a Terraform state says of its clusters. Reading the file is far quicker than asking Terraform. */
export class State {
  public readonly outputs: NonNullable<StateFile['outputs']>;
  private readonly resources: { type: string; name: string; attributes: Attributes }[];

  constructor(text: string) {
    const { outputs = {}, resources = [] }: StateFile = JSON.parse(text.trim() || '{}');
    this.outputs = outputs;
    this.resources = resources
      .filter(({ mode }) => mode === 'managed')
      .flatMap(({ type, name, instances }) => instances.map(({ attributes }) => ({ type, name, attributes })));
  }

  public get isEmpty(): boolean {
    return this.resources.length === 0;
  }

  /** An id is recorded before anything that carries it is made. */
  public get clusterIds(): string[] {
    return this.own(IDENTITY).map(({ attributes }) => attributes.id!.slice(0, 8));
  }

  public get clusters(): ClusterAddress[] {
    const withRole = (role: string) =>
      this.resources.map(({ attributes }) => attributes).filter((each) => labelOf(each, Labels.role) === role);
    const url = (scheme: string, container?: Attributes) =>
      container?.ports?.[0] && `${scheme}://127.0.0.1:${container.ports[0].external}`;
    return withRole(GATEWAY_ROLE).map((gateway) => {
      const id = labelOf(gateway, Labels.cluster)!;
      const connect = withRole(CONNECT_ROLE).find((each) => labelOf(each, Labels.cluster) === id);
      const label = gateway.hostname!.slice(0, -`-${GATEWAY_ROLE}`.length);
      return { id, label, webUrl: url('http', gateway), connectUrl: url('sc', connect) };
    });
  }

  /** The images that Terraform believes it has built, by the address of the build. */
  public get builds(): { address: string; image: string }[] {
    return this.own(IMAGE_BUILD).map(({ type, name, attributes }) => ({
      address: `${type}.${name}`,
      image: String(attributes.triggers_replace?.value?.[0]),
    }));
  }

  public get networksAndVolumes(): DockerObject[] {
    return (['network', 'volume'] as const).flatMap((kind) =>
      this.resources
        .filter(({ type, attributes }) => type === `docker_${kind}` && labelOf(attributes, Labels.cluster))
        .map(({ type, name, attributes }) => ({ kind, name: attributes.name!, address: `${type}.${name}` })),
    );
  }

  /** Whether it holds something that removing by label would leave behind. */
  public get hasOtherResources(): boolean {
    return this.resources.some(
      ({ type, attributes }) =>
        !['terraform_data', 'docker_image'].includes(type) && !labelOf(attributes, Labels.cluster),
    );
  }

  private own(pattern: RegExp) {
    return this.resources.filter(({ type, name }) => type === 'terraform_data' && pattern.test(name));
  }
}

/** The name of the resource that gives a cluster its id. */
export const IDENTITY = /_Identity_[\dA-F]{8}$/;
/** The name of the resource that builds a cluster's image. */
export const IMAGE_BUILD = /_Image_Build_[\dA-F]{8}$/;
