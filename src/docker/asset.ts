import { createHash, Hash } from 'node:crypto';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { ISynthesisSession, Lazy, TerraformStack } from 'cdktf';
import { addCustomSynthesis } from 'cdktf/lib/synthesize/synthesizer';
import { Construct } from 'constructs';

type Entry = { readonly executable: boolean } & ({ text: string } | { source: string } | { folder: true });

/**
 * A folder in the stack's output, gathered from files, folders and text.
 *
 * cdktf's own asset holds each file in memory, and misses a renamed file or a changed mode.
 */
export class Asset extends Construct {
  /** The folder, relative to the stack's. */
  public readonly path: string;
  /** Changes when a name, a content or an executable bit does. */
  public readonly hash = Lazy.stringValue({ produce: () => this.digest() });
  private readonly entries = new Map<string, Entry>();
  private knownDigest?: string;

  constructor(scope: Construct, id: string) {
    super(scope, id);
    this.path = `assets/${this.node.addr.slice(2, 14)}`;
    addCustomSynthesis(this, { onSynthesize: (session) => this.write(session) });
  }

  public addText(name: string, text: string): void {
    this.add(name, { text, executable: false });
  }

  /** Adds a file, or a folder with all that is in it. Links are followed. */
  public addPath(name: string, source: string): void {
    const stats = fs.statSync(source);
    if (stats.isFile()) return this.add(name, { source: path.resolve(source), executable: (stats.mode & 0o100) !== 0 });
    if (!stats.isDirectory()) throw new Error(`${this.node.path}: ${source} is neither a file nor a folder.`);
    this.add(name, { folder: true, executable: true });
    for (const child of fs.readdirSync(source)) {
      // Both are rewritten by merely running the project, and would run a job again.
      if (child === '__pycache__' || child === 'cdktf.out') continue;
      this.addPath(path.posix.join(name, child), path.join(source, child));
    }
  }

  public digest(): string {
    if (this.knownDigest) return this.knownDigest;
    const hash = createHash('sha256');
    for (const [name, entry] of [...this.entries].sort(([a], [b]) => (a < b ? -1 : 1))) {
      const content = createHash('sha256');
      if ('text' in entry) content.update(entry.text);
      if ('source' in entry) hashFile(content, entry.source);
      hash.update(JSON.stringify([name, 'folder' in entry, entry.executable, content.digest('hex')]));
    }
    return (this.knownDigest = hash.digest('hex').slice(0, 16));
  }

  private add(name: string, entry: Entry): void {
    this.entries.set(name, entry);
    this.knownDigest = undefined;
  }

  private write(session: ISynthesisSession): void {
    const stackFolder = session.manifest.forStack(TerraformStack.of(this)).workingDirectory;
    const root = path.join(session.outdir, stackFolder, this.path);
    const receipt = `${root}.digest`;
    if (fs.existsSync(root) && fs.existsSync(receipt) && fs.readFileSync(receipt, 'utf8') === this.digest()) return;
    for (const stale of [receipt, root]) fs.rmSync(stale, { recursive: true, force: true });
    // Modes are set outright: whatever the umask, the users in the containers must be able to read everything.
    const makeFolder = (folder: string) => {
      if (fs.existsSync(folder)) return;
      makeFolder(path.dirname(folder));
      fs.mkdirSync(folder);
      fs.chmodSync(folder, 0o755);
    };
    makeFolder(root);
    for (const [name, entry] of this.entries) {
      const target = path.join(root, name);
      makeFolder('folder' in entry ? target : path.dirname(target));
      if ('text' in entry) fs.writeFileSync(target, entry.text);
      if ('source' in entry) fs.copyFileSync(entry.source, target, fs.constants.COPYFILE_FICLONE);
      fs.chmodSync(target, entry.executable ? 0o755 : 0o644);
    }
    fs.writeFileSync(receipt, this.digest());
  }
}

const chunk = Buffer.allocUnsafe(1 << 20);

function hashFile(hash: Hash, file: string): void {
  const descriptor = fs.openSync(file, 'r');
  try {
    for (let length; (length = fs.readSync(descriptor, chunk)) > 0;) hash.update(chunk.subarray(0, length));
  } finally {
    fs.closeSync(descriptor);
  }
}
