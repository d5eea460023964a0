import { ChildProcessWithoutNullStreams, execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { createInterface } from 'node:readline';

/** The releases whose ResourceManagers the model is compared with. */
export const HADOOP_RELEASES = ['3.3.6', '3.4.3', '3.5.0'];

export interface OracleNodes {
  readonly count: number;
  readonly memoryMb: number;
  readonly vcores: number;
  readonly label?: string;
  readonly exclusive?: boolean;
}

export interface OracleContainer {
  readonly memoryMb: number;
  readonly vcores: number;
  readonly label?: string;
}

export interface OracleJob {
  readonly user: string;
  readonly groups: string[];
  readonly name: string;
  readonly queue: string;
  readonly tags?: string[];
  readonly priority?: number;
  readonly am: OracleContainer;
  /** Whether the ApplicationMaster runs in the client. Spark still checks its size. */
  readonly unmanaged?: boolean;
  readonly executor: OracleContainer;
  readonly executors: number;
  /** Also submit this many copies together. */
  readonly copies?: number;
}

export interface Question {
  readonly scheduler: 'capacity' | 'fair';
  /** The text of capacity-scheduler.xml or fair-scheduler.xml. */
  readonly file: string;
  readonly yarnSite?: Record<string, string>;
  readonly nodes: OracleNodes[];
  readonly job?: OracleJob;
  /** The text of a second queue file, for `refreshQueues`. */
  readonly refresh?: string;
}

export interface Run {
  readonly outcome: 'runs' | 'rejected' | 'stuck' | 'no-executors';
  readonly queue?: string;
  readonly am?: OracleContainer;
  readonly executor?: OracleContainer;
  readonly executors?: number;
  readonly diagnostics?: string;
}

export interface Answer {
  readonly starts: boolean;
  readonly error?: string;
  readonly admittedNodes?: number;
  readonly queues?: Record<string, Record<string, number>>;
  /** One run for each group of nodes, with that group first in line for the ApplicationMaster. */
  readonly runs?: Run[];
  readonly startedCopies?: number;
  readonly refresh?: { readonly accepted: boolean; readonly error?: string };
  /** An exception that would have ended a started ResourceManager. */
  readonly crash?: string;
}

const SOURCES = path.join(__dirname, 'oracle');
const CACHE = path.join(__dirname, '..', '..', '.cache', 'oracle');

/** A JVM that answers questions from Hadoop's own ResourceManager. It needs `mvn` and a JDK of 17 or later. */
export class Oracle {
  private readonly confDir = fs.mkdtempSync(path.join(os.tmpdir(), 'oracle-'));
  private readonly jvm: ChildProcessWithoutNullStreams;
  private readonly answers: AsyncIterator<string>;
  private errors = '';

  constructor(release: string) {
    const classPath = [this.confDir, ...build(release)].join(path.delimiter);
    const options = ['-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1', '-Xmx1g', '-Dfile.encoding=UTF-8'];
    this.jvm = spawn('java', [...options, '-cp', classPath, 'Oracle', this.confDir]);
    this.jvm.stderr.on('data', (text) => (this.errors = (this.errors + text).slice(-4000)));
    this.answers = createInterface({ input: this.jvm.stdout })[Symbol.asyncIterator]();
  }

  public async ask(question: Question): Promise<Answer> {
    this.jvm.stdin.write(`${JSON.stringify(question)}\n`);
    const line = await this.answers.next();
    if (line.done) throw new Error(`The ResourceManager's JVM ended:\n${this.errors}`);
    return JSON.parse(line.value);
  }

  public async close(): Promise<void> {
    this.jvm.stdin.end();
    await this.answers.next();
    fs.rmSync(this.confDir, { recursive: true });
  }
}

/** Fetches the release's jars and compiles the oracle against them, each once. Returns the class path. */
function build(release: string): string[] {
  const pom = path.join(SOURCES, 'pom.xml');
  const jars = cached(`jars-${release}`, [pom], (folder) => {
    const settings = [`-Dhadoop.version=${release}`, '-DincludeScope=runtime', `-DoutputDirectory=${folder}`];
    execFileSync('mvn', ['-q', '-B', '-f', pom, 'dependency:copy-dependencies', ...settings], { encoding: 'utf8' });
  });
  const libraries = path.join(jars, '*');
  const sources = fs
    .readdirSync(SOURCES)
    .filter((name) => name.endsWith('.java'))
    .map((name) => path.join(SOURCES, name));
  const classes = cached(`classes-${release}`, [pom, ...sources], (folder) =>
    execFileSync('javac', ['-nowarn', '-proc:none', '-cp', libraries, '-d', folder, ...sources], { stdio: 'pipe' }),
  );
  return [classes, libraries];
}

/** A folder named after its inputs, which appears only once it is complete. */
function cached(name: string, inputs: string[], fill: (folder: string) => void): string {
  const hash = createHash('sha256');
  inputs.forEach((file) => hash.update(fs.readFileSync(file)));
  const folder = path.join(CACHE, `${name}-${hash.digest('hex').slice(0, 12)}`);
  if (!fs.existsSync(folder)) {
    fs.mkdirSync(CACHE, { recursive: true });
    const partial = fs.mkdtempSync(`${folder}.partial-`);
    fill(partial);
    fs.renameSync(partial, folder);
  }
  return folder;
}
