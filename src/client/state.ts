import { GATEWAY_ROLE, Labels } from '../protocol/labels';

interface Attributes {
  readonly id?: string;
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
    return this.own(/(^|_)Identity_[\dA-F]{8}$/).map(({ attributes }) => attributes.id!.slice(0, 8));
  }

  public get clusters(): ClusterAddress[] {
    const gateways = this.resources.filter(({ attributes }) => labelOf(attributes, Labels.role) === GATEWAY_ROLE);
    return gateways.map(({ attributes }) => ({
      id: labelOf(attributes, Labels.cluster)!,
      label: attributes.hostname!.slice(0, -`-${GATEWAY_ROLE}`.length),
      webUrl: attributes.ports?.[0] && `http://127.0.0.1:${attributes.ports[0].external}`,
    }));
  }

  /** The images that Terraform believes it has built, by the address of the build. */
  public get builds(): { address: string; image: string }[] {
    return this.own(IMAGE_BUILD).map(({ type, name, attributes }) => ({
      address: `${type}.${name}`,
      image: String(attributes.triggers_replace?.value?.[0]),
    }));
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

/** The name of the resource that builds a cluster's image. */
export const IMAGE_BUILD = /(^|_)Image_Build_[\dA-F]{8}$/;
