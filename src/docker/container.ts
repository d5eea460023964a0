import { Container as ContainerResource, ContainerConfig } from '@cdktf/provider-docker/lib/container';
import { Lazy, TerraformResource } from 'cdktf';
import { Construct } from 'constructs';
import { Engine } from './engine';
import { Image } from './image';
import { Namespace } from './namespace';
import { addressOf } from './terraform-data';
import { terraformJson, terraformLiteral } from './terraform-text';
import { Labels } from '../protocol/labels';
import { Paths } from '../protocol/paths';
import { AgentSpec } from '../protocol/specs';

export interface ContainerProps {
  readonly namespace: Namespace;
  /** A legal part of a name, unique in the namespace. */
  readonly role: string;
  readonly image: Image;
  readonly user: string;
  /** Called at synthesis, when every part of the cluster has had its say. */
  readonly spec: () => AgentSpec;
  /** Without it, the container has no network at all. */
  readonly network?: { readonly name: string; readonly hostname: string };
  /** Volume names by mount point. */
  readonly volumes: Record<string, string>;
  /** Read at synthesis. */
  readonly environment?: Record<string, string>;
  /** Resources that come first. A change in them does not replace this container. */
  readonly after?: () => TerraformResource[];
  /** Values whose change replaces this container. */
  readonly triggers?: () => string[];
  /** How long the agent gets to clean up before it is killed. */
  readonly graceSeconds?: number;
}

/** A container that runs the agent on a spec. */
export abstract class Container extends Construct {
  public readonly name: string;
  /** The container's id: a new one each time that it is replaced. */
  public readonly id: string;
  public readonly resource: TerraformResource;

  protected constructor(
    scope: Construct,
    id: string,
    props: ContainerProps,
    kind: 'service' | 'task',
    config: Partial<ContainerConfig>,
  ) {
    super(scope, id);
    const { namespace, role, network } = props;
    const { agent } = Engine.of(this);
    const environment = () => Object.entries(props.environment ?? {}).map(([name, value]) => `${name}=${value}`);
    this.name = namespace.nameOf(role);
    const resource = new ContainerResource(this, 'Resource', {
      name: this.name,
      image: props.image.id,
      user: props.user,
      command: ['node', Paths.agent],
      env: Lazy.listValue({ produce: () => environment().map(terraformLiteral) }),
      labels: [...namespace.labelsOf(role), { label: Labels.kind, value: kind }],
      hostname: network?.hostname,
      networkMode: network ? undefined : 'none',
      networksAdvanced: network && [{ name: network.name, aliases: [network.hostname] }],
      volumes: Object.entries(props.volumes).map(([containerPath, volumeName]) => ({ containerPath, volumeName })),
      upload: [
        { file: Paths.agent, source: `${agent.path}/agent.js`, sourceHash: agent.hash },
        { file: Paths.spec, content: terraformJson(() => ({ ...props.spec(), triggers: props.triggers?.() })) },
      ],
      destroyGraceSeconds: props.graceSeconds,
      // Engines fill these in with their own defaults, which the provider would then plan to undo.
      lifecycle: { ignoreChanges: ['log_opts', 'log_driver', 'memory_swap', 'ulimit', 'pid_mode'] },
      ...config,
    });
    if (props.after) {
      resource.addOverride('depends_on', Lazy.anyValue({ produce: () => props.after!().map(addressOf) }));
    }
    this.resource = resource;
    this.id = resource.id;
  }
}
