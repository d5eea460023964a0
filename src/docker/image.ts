import { Image as ImageResource } from '@cdktf/provider-docker/lib/image';
import { Fn, Lazy } from 'cdktf';
import { Construct } from 'constructs';
import { Asset } from './asset';
import { Engine } from './engine';
import { addressOf, TerraformData } from './terraform-data';
import { terraformExpression, terraformLiteral } from './terraform-text';

export interface ImageBuild {
  readonly repository: string;
  readonly context: Asset;
  /** Build arguments that do not change what is built, and so are not part of the tag. */
  readonly arguments: Record<string, string>;
  /** A new value makes sure again that the image is there. */
  readonly checkAgainOn: string;
}

/** An image in the engine, which stays there after a destroy. */
export class Image extends Construct {
  public readonly name: string;
  public readonly id: string;
  public readonly isBuilt: boolean;

  /** @param source - the name of an image to pull if it is absent, or how to build one */
  constructor(scope: Construct, id: string, source: string | ImageBuild) {
    super(scope, id);
    this.isBuilt = typeof source !== 'string';
    this.name = typeof source === 'string' ? source : `${source.repository}:${source.context.hash}`;
    const dependsOn = typeof source === 'string' ? [] : [this.addBuild(source)];
    this.id = new ImageResource(this, 'Resource', {
      name: terraformLiteral(this.name),
      keepLocally: true,
      dependsOn,
    }).imageId;
  }

  // The provider's own build shows no progress, gives up after 20 minutes, and runs even when the tag exists.
  private addBuild(build: ImageBuild): TerraformData {
    const engine = Engine.of(this);
    const flags = Object.keys(build.arguments).map((name) => `--build-arg ${name}`);
    // A sensitive value would hide the whole output of the build.
    const visible = (value: string) => Fn.nonsensitive(Fn.sensitive(terraformExpression(value)));
    const values = Object.entries(build.arguments).map(([name, value]) => [name, visible(value)]);
    const resource = new TerraformData(this, 'Build', {
      triggers_replace: [this.name, build.checkAgainOn],
      provisioner: [
        {
          'local-exec': {
            command:
              `docker image inspect ${this.name} >/dev/null 2>&1 || ` +
              `docker build --force-rm --tag ${this.name} ${flags.join(' ')} ${build.context.path}`,
            quiet: true,
            environment: Lazy.anyValue({
              produce: (context) => ({ ...context.resolve(engine.commandEnvironment), ...Object.fromEntries(values) }),
            }),
          },
        },
      ],
    });

    const tag = () => build.context.digest();
    const twins = () => engine.builds.filter((other) => other.tag() === tag()).map((other) => other.resource);
    const earlierTwins = () => twins().slice(0, twins().indexOf(resource));
    resource.addOverride('depends_on', Lazy.anyValue({ produce: () => earlierTwins().map(addressOf) }));
    engine.builds.push({ tag, resource });
    return resource;
  }
}
