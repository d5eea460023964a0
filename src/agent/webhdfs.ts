import { Readable } from 'node:stream';
import { bodyOf, Reply, request } from './http';
import { withCleanUpOnSignal } from './signals';
import { HdfsDirectory } from '../protocol/specs';

export interface FileStatus {
  readonly type: 'FILE' | 'DIRECTORY' | 'SYMLINK';
  readonly childrenNum: number;
}

export interface FileOptions {
  /** In octal. */
  readonly mode: string;
  readonly owner?: string;
  readonly group?: string;
  readonly attribute?: [name: string, value: string];
}

/** HDFS as its superuser, over HTTP: a command would cost a JVM. */
export class WebHdfs {
  constructor(private readonly nameNode: string) {}

  public async status(path: string): Promise<FileStatus | undefined> {
    const reply = await this.call('GET', path, 'GETFILESTATUS');
    return reply.status === 404 ? undefined : JSON.parse(bodyOf(reply)).FileStatus;
  }

  public async makeDirectory(path: string, mode = '755'): Promise<void> {
    bodyOf(await this.call('PUT', path, 'MKDIRS', { permission: mode }));
  }

  /** Makes a directory that is missing. One that is there keeps whatever its users have made of it. */
  public async ensureDirectory({ path, owner, group, mode }: HdfsDirectory): Promise<void> {
    if (await this.status(path)) return;
    // It appears with its owner, or not at all. Made in one step, missing parents would get its mode.
    const parent = path.slice(0, path.lastIndexOf('/'));
    const draft = `${parent}/._${Math.random().toString(36).slice(2)}`;
    if (parent) await this.makeDirectory(parent);
    await this.makeDirectory(draft, mode);
    try {
      await this.setOwner(draft, owner, group);
      const renamed = await this.call('PUT', draft, 'RENAME', { destination: path, renameoptions: 'NONE' });
      // Another container may have made it in the meantime.
      if (renamed.status >= 400 && !(await this.status(path))) bodyOf(renamed);
    } finally {
      await this.delete(draft);
    }
  }

  /** Gives a directory this owner and mode, whether or not it is there. */
  public async imposeDirectory(directory: Omit<HdfsDirectory, 'group'> & { readonly group?: string }): Promise<void> {
    const { path, owner, group, mode } = directory;
    await this.makeDirectory(path);
    await this.setOwner(path, owner, group);
    await this.setMode(path, mode);
  }

  /** A file's text, if the file is there. */
  public async read(path: string): Promise<string | undefined> {
    const redirect = await this.call('GET', path, 'OPEN');
    if (redirect.status === 404) return undefined;
    bodyOf(redirect);
    return bodyOf(await request(redirect.location!, {}));
  }

  /** Writes a file as `draft` and renames it, so that it appears whole. A failure or a signal leaves no draft. */
  public async putWhole(path: string, draft: string, body: string | Readable, file: FileOptions): Promise<void> {
    const discard = () => this.delete(draft).catch(() => {});
    await withCleanUpOnSignal(discard, async () => {
      try {
        const redirect = await this.call('PUT', draft, 'CREATE', { overwrite: 'true', permission: file.mode });
        bodyOf(redirect);
        bodyOf(await request(redirect.location!, { method: 'PUT', body, contentType: 'application/octet-stream' }));
        if (file.owner) await this.setOwner(draft, file.owner, file.group);
        if (file.attribute) await this.setAttribute(draft, ...file.attribute);
        bodyOf(await this.call('PUT', draft, 'RENAME', { destination: path, renameoptions: 'OVERWRITE' }));
      } catch (error) {
        await discard();
        throw error;
      }
    });
  }

  public async setOwner(path: string, owner: string, group?: string): Promise<void> {
    bodyOf(await this.call('PUT', path, 'SETOWNER', { owner, ...(group && { group }) }));
  }

  public async setMode(path: string, mode: string): Promise<void> {
    bodyOf(await this.call('PUT', path, 'SETPERMISSION', { permission: mode }));
  }

  /** Removes a file or an empty directory, if it is there. */
  public async delete(path: string): Promise<void> {
    bodyOf(await this.call('DELETE', path, 'DELETE'));
  }

  public async attribute(path: string, name: string): Promise<string | undefined> {
    const reply = await this.call('GET', path, 'GETXATTRS', { encoding: 'text' });
    if (reply.status === 404) return undefined;
    const attributes: { name: string; value: string }[] = JSON.parse(bodyOf(reply)).XAttrs;
    return attributes.find((attribute) => attribute.name === name)?.value.slice(1, -1);
  }

  private async setAttribute(path: string, name: string, value: string): Promise<void> {
    const parameters = { 'xattr.name': name, 'xattr.value': `"${value}"`, flag: 'CREATE,REPLACE' };
    bodyOf(await this.call('PUT', path, 'SETXATTR', parameters));
  }

  private call(method: string, path: string, op: string, parameters: Record<string, string> = {}): Promise<Reply> {
    const address = `http://${this.nameNode}/webhdfs/v1${path.split('/').map(encodeURIComponent).join('/')}`;
    return request(address, { method, user: 'hdfs', query: { op, ...parameters } });
  }
}
