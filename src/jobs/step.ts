import { TerraformResource, TerraformStack, Token } from 'cdktf';
import { Construct, IConstruct } from 'constructs';
import { YarnCluster } from '../cluster';
import { labelOf } from '../cluster/names';
import { PropsCheck } from '../cluster/props-check';
import { Asset } from '../docker/asset';
import { Task } from '../docker/task';
import { DEFAULT_USER } from '../protocol/cluster-info';
import { AgentSpec } from '../protocol/specs';

export interface StepProps {
  readonly cluster: YarnCluster;
  readonly kind: string;
  readonly spec: (role: string) => AgentSpec;
  /** Local paths, by their name in the container's input folder. */
  readonly sources: Map<string, string>;
  readonly dependsOn?: IConstruct[];
  readonly triggers?: string[];
  readonly outlivesApply?: boolean;
  /** The HDFS path or `s3://` address that the step writes. */
  readonly provides?: string;
  /** Texts that may name a path which another step provides. */
  readonly mentions?: string[];
}

const stepsByOwner = new WeakMap<IConstruct, Step>();
const providersByCluster = new WeakMap<YarnCluster, Step[]>();

/** Something that runs once on a ready cluster, after the steps that it depends on, and again when one of them has. */
export class Step {
  public readonly role: string;
  public readonly task: Task;

  constructor(
    private readonly owner: Construct,
    private readonly props: StepProps,
  ) {
    const { cluster, sources } = props;
    const check = new PropsCheck(owner);
    if (!cluster?._context) check.fail('cluster', undefined, 'Give it a YarnCluster.');
    if (TerraformStack.of(cluster) !== TerraformStack.of(owner)) {
      check.fail('cluster', cluster.node.path, 'That is in another stack. Declare both in the same one.');
    }
    const input = sources.size > 0 ? new Asset(owner, 'Input') : undefined;
    for (const [name, source] of sources) check.attempt(() => input!.addPath(name, source));

    this.role = `${props.kind}-${labelOf(owner)}`;
    this.task = new Task(owner, 'Default', {
      ...cluster._context.containerProps(this.role, DEFAULT_USER),
      input,
      outlivesApply: props.outlivesApply,
      graceSeconds: 15,
      spec: () => props.spec(this.role),
      after: () => [...this.prerequisites(), ...this.dependencies().filter(TerraformResource.isTerraformResource)],
      triggers: () => [...(props.triggers ?? []), ...this.earlierSteps().map((step) => step.task.id)],
    });
    owner.node.defaultChild = this.task.resource;

    cluster._context.seeds.push(() => (this.isSeed() ? [this.task.resource] : []));
    stepsByOwner.set(owner, this);
    if (!providersByCluster.has(cluster)) providersByCluster.set(cluster, []);
    if (props.provides) providersByCluster.get(cluster)!.push(this);
  }

  /** An upload that cannot be waiting for a job, not even through a Terraform value. */
  private isSeed(): boolean {
    const { provides, spec } = this.props;
    return !!provides && this.dependencies().length === 0 && !Token.isUnresolved(JSON.stringify(spec(this.role)));
  }

  private prerequisites(): TerraformResource[] {
    const { ready, _context: context } = this.props.cluster;
    return this.isSeed() ? ready.filter((resource) => !context.afterSeeds.includes(resource)) : ready;
  }

  private dependencies(): IConstruct[] {
    const declared = [...(this.props.dependsOn ?? []), ...this.owner.node.dependencies];
    return declared.flatMap((construct) => construct.node.findAll());
  }

  private earlierSteps(): Step[] {
    const mentioned = providersByCluster.get(this.props.cluster)!.filter((step) => this.mentions(step.props.provides!));
    return [
      ...new Set([...this.dependencies().flatMap((construct) => stepsByOwner.get(construct) ?? []), ...mentioned]),
    ];
  }

  /** Whether a text holds this path, one inside it, or the folder that it is in. */
  private mentions(provided: string): boolean {
    const paths = (this.props.mentions ?? []).flatMap((text) => [text, ...text.split(/[,=#]/)]);
    return paths.some((text) => {
      const path = text
        .replace(/^hdfs:(\/\/[^/]*)?/, '')
        .replace(/^s3a:/, 's3:')
        .replace(/\/[^/]*[*?{].*|\/$/, '');
      return /^(s3:)?\//.test(path) && (`${path}/`.startsWith(`${provided}/`) || provided.startsWith(`${path}/`));
    });
  }
}
