import { Readable } from 'node:stream';
import { bodyOf, Reply, request } from './http';
import { HdfsDirectory } from '../protocol/specs';

export interface FileStatus {
  readonly type: 'FILE' | 'DIRECTORY' | 'SYMLINK';
  readonly childrenNum: number;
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
    await this.setOwner(draft, owner, group);
    await this.call('PUT', draft, 'RENAME', { destination: path, renameoptions: 'NONE' });
    await this.delete(draft);
  }

  /** Gives a directory this owner and mode, whether or not it is there. */
  public async imposeDirectory(directory: Omit<HdfsDirectory, 'group'> & { readonly group?: string }): Promise<void> {
    const { path, owner, group, mode } = directory;
    await this.makeDirectory(path);
    await this.setOwner(path, owner, group);
    await this.setMode(path, mode);
  }

  public async create(path: string, body: string | Readable, parameters: Record<string, string>): Promise<void> {
    const redirect = await this.call('PUT', path, 'CREATE', { overwrite: 'true', ...parameters });
    bodyOf(redirect);
    bodyOf(await request(redirect.location!, { method: 'PUT', body, contentType: 'application/octet-stream' }));
  }

  public async setOwner(path: string, owner: string, group?: string): Promise<void> {
    bodyOf(await this.call('PUT', path, 'SETOWNER', { owner, ...(group && { group }) }));
  }

  public async setMode(path: string, mode: string): Promise<void> {
    bodyOf(await this.call('PUT', path, 'SETPERMISSION', { permission: mode }));
  }

  /** Puts a file in another's place in one step. */
  public async replace(path: string, destination: string): Promise<void> {
    bodyOf(await this.call('PUT', path, 'RENAME', { destination, renameoptions: 'OVERWRITE' }));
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

  public async setAttribute(path: string, name: string, value: string): Promise<void> {
    const parameters = { 'xattr.name': name, 'xattr.value': `"${value}"`, flag: 'CREATE,REPLACE' };
    bodyOf(await this.call('PUT', path, 'SETXATTR', parameters));
  }

  private call(method: string, path: string, op: string, parameters: Record<string, string> = {}): Promise<Reply> {
    const address = `http://${this.nameNode}/webhdfs/v1${path.split('/').map(encodeURIComponent).join('/')}`;
    return request(address, { method, user: 'hdfs', query: { op, ...parameters } });
  }
}
