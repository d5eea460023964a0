import { ClusterInfo } from '../../protocol/cluster-info';

const PREFIX = /^\/([a-z0-9-]+:\d+)(?=[/?#]|$)/;

/** Where a request goes, and what the pages that come back are shown under. */
export interface Route {
  /** `host:port` on the cluster's network. */
  readonly target: string;
  readonly path: string;
  /** `/host:port`, or nothing for a request that came without it. */
  readonly prefix: string;
}

/** The ResourceManager is at `/`, WebHDFS at `/webhdfs/v1`, and every daemon also under `/<host>:<port>/`. */
export class Routes {
  private readonly targets: Set<string>;

  constructor(
    private readonly cluster: ClusterInfo,
    /** `http://127.0.0.1:<port>`, as the caller sees the proxy. */
    private readonly origin: string,
  ) {
    this.targets = new Set(cluster.members.flatMap((member) => member.webPorts.map((p) => `${member.hostname}:${p}`)));
  }

  /** Only the cluster's own web ports can be reached. */
  public route(url: string): Route | undefined {
    const [prefix, target] = PREFIX.exec(url.replace(/^(\/[a-z0-9-]+)%3A/i, '$1:')) ?? [];
    if (prefix) {
      const path = url.replace(/^\/[^/?#]*\/?/, '/');
      return this.targets.has(target!) ? { target: target!, path, prefix } : undefined;
    }
    const { nameNode, resourceManager } = this.cluster;
    return { target: url.startsWith('/webhdfs/') ? nameNode : resourceManager, path: url, prefix: '' };
  }

  /** Where to send a request that a daemon's script made for a path of its own, which has lost the prefix. */
  public correction(url: string, referer = ''): string | undefined {
    if (PREFIX.test(url) || url.startsWith('/webhdfs/') || !referer.startsWith(`${this.origin}/`)) return undefined;
    const from = this.route(referer.slice(this.origin.length));
    return from?.prefix && from.target !== this.cluster.resourceManager ? from.prefix + url : undefined;
  }

  public location(location: string, route: Route): string {
    return /^\/(?!\/)/.test(location) ? this.prefixed(location, route) : this.addresses(location, route);
  }

  /** Turns the cluster's own addresses, plain or escaped for JSON, into the proxy's. */
  public addresses(text: string, route: Route): string {
    return text.replace(/(?:http:|(?<!:))(?:\\?\/){2}([a-z0-9-]+:\d+)\b/g, (address, target) => {
      if (!this.targets.has(target)) return address;
      return target === this.cluster.resourceManager && !route.prefix ? this.origin : `${this.origin}/${target}`;
    });
  }

  public page(html: string, route: Route): string {
    const links = /(\b(?:href|src|action)=\\?["']|\burl=)(\/(?!\/)[^"'\s>]*)/g;
    return this.addresses(
      html.replace(links, (_link, attribute, path) => attribute + this.prefixed(path, route)),
      route,
    );
  }

  /** The NameNode's page builds its links to DataNodes in the browser. */
  public nameNodeScript(script: string): string {
    return script.replace(/(dnWebAddress = )"http:\/\/"/g, '$1"/"');
  }

  private prefixed(path: string, { prefix }: Route): string {
    return PREFIX.test(path) ? path : prefix + path;
  }
}
